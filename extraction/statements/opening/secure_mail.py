"""The invoice in Hometax's secure mail, ``NTS_eTaxInvoice.html``.

The page holds its data in hidden inputs, so it is never shown and its script is never run: fake sign-in pages go
round under the same name. One input is a header of ``name:value`` lines, which names the cipher. The others are the
attachments: Base64, encrypted in CBC with a zero IV under the MD5 of the buyer's business number, and Base64 again.
"""

import hashlib
import re
import unicodedata
from base64 import b64decode

from cryptography.hazmat.decrepit.ciphers.algorithms import SEED
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7

from extraction.statements.limits import refusal
from extraction.statements.opening import html_tables
from extraction.statements.opening.text import decode

_HEADER = "idcriheader"
_ATTACHMENT = "idcriattachcontents"
_HEADER_INPUT = re.compile(rb"<input\s[^<>]{0,200}idCriHeader|\sid\s*=\s*[\"']?idCriHeader", re.IGNORECASE)
_HEADER_MASK = 0x6B
_CIPHERS: dict[str, type[algorithms.AES | SEED]] = {
    "1": algorithms.AES,
    "2": SEED,
}  # 3 is ARIA, which cryptography lacks
_BLOCK_BYTES = 16


def is_secure_mail(data: bytes) -> bool:
    markup = data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # so that UTF-16 reads as ASCII
    return markup.startswith(b"<") and _HEADER.encode() in markup.lower() and bool(_HEADER_INPUT.search(markup))


def attachments_of(data: bytes, password: str) -> list[bytes]:
    page = html_tables.parse(decode(data))
    inputs = {each.get("id", "").lower(): each.get("value", "") for each in page.iter("input")}
    header = _header(inputs.get(_HEADER, ""))
    sealed = [_base64(value) for name, value in inputs.items() if name.startswith(_ATTACHMENT)]
    if not sealed or any(len(each) % _BLOCK_BYTES for each in sealed) or "ContentEncryptionAlgorithm" not in header:
        raise refusal("damaged")
    if (cipher := _CIPHERS.get(header["ContentEncryptionAlgorithm"])) is None:
        raise refusal("unsupported_cipher")
    if not password:
        raise refusal("locked")
    number = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", password))
    key = hashlib.md5(number.encode(), usedforsecurity=False).digest()
    try:
        return [_unseal(each, cipher(key)) for each in sealed]
    except ValueError:  # under another key, the padding or the Base64 inside it is noise
        raise refusal("wrong_password") from None


def _header(value: str) -> dict[str, str]:
    lines = bytes(byte ^ _HEADER_MASK for byte in _base64(value)).decode("ascii", errors="ignore").splitlines()
    return {name.strip(): text.strip() for name, _colon, text in (line.partition(":") for line in lines)}


def _base64(value: str) -> bytes:
    try:
        return b64decode(value)
    except ValueError:
        raise refusal("damaged") from None


def _unseal(sealed: bytes, algorithm: algorithms.AES | SEED) -> bytes:
    decryptor = Cipher(algorithm, modes.CBC(bytes(_BLOCK_BYTES))).decryptor()
    unpadder = PKCS7(8 * _BLOCK_BYTES).unpadder()
    encoded = unpadder.update(decryptor.update(sealed) + decryptor.finalize()) + unpadder.finalize()
    return b64decode(b"".join(encoded.split()), validate=True)
