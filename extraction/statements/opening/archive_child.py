"""A child of ``watched``: a zip and the places of some members in, each one's bytes or a refusal's code out."""

import io
import pickle
import sys
import zlib

import pyzipper


def unpack(data: bytes, places: list[int], password: str) -> list[bytes | str]:
    with pyzipper.AESZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        return [_content(archive, members[place], password) for place in places]


def _content(archive: pyzipper.AESZipFile, member: pyzipper.ZipInfo, password: str) -> bytes | str:
    is_locked = member.flag_bits & 1
    if is_locked and not password:
        return "locked"
    # A zip does not say how its password was encoded, and Korean Windows uses CP949.
    for spelling in dict.fromkeys([password.encode(), password.encode("cp949", "replace")]):
        try:
            with archive.open(member, pwd=spelling) as file:
                content: bytes = file.read(member.file_size + 1)
            return content
        except NotImplementedError:
            return "unsupported"
        except (RuntimeError, pyzipper.BadZipFile, zlib.error, EOFError):
            continue  # one wrong password in 256 passes the first check, and fails as damage
    return "wrong_password" if is_locked else "damaged"


if __name__ == "__main__":
    pickle.dump(unpack(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
