"""A child of ``watched``: a locked xls or xlsx in, the same workbook without its lock out."""

import io
import pickle
import sys

import msoffcrypto
from msoffcrypto.exceptions import InvalidKeyError

# Excel encrypts a workbook that is only protected against changes with this password, and opens it unasked.
_DEFAULT_PASSWORD = "VelvetSweatshop"


def unlock(data: bytes, password: str) -> bytes | str:
    workbook = msoffcrypto.OfficeFile(io.BytesIO(data))
    if not workbook.is_encrypted():
        return "damaged"
    # An xls always verifies the password, and an xlsx only on request.
    options = {"verify_password": True} if workbook.format == "ooxml" else {}
    for candidate in filter(None, [password, _DEFAULT_PASSWORD]):
        try:
            workbook.load_key(password=candidate, **options)
        except InvalidKeyError:
            continue
        unlocked = io.BytesIO()
        workbook.decrypt(unlocked)
        return unlocked.getvalue()
    return "wrong_password" if password else "locked"


if __name__ == "__main__":
    pickle.dump(unlock(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
