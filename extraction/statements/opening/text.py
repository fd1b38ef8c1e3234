"""Bytes as text."""

import charset_normalizer

_ENCODINGS = ["utf_8", "cp949", "utf_16"]
_BROKEN = "\ufffd\x01\x02\x03\x04\x05\x06\x07\x08"
_MOST_BROKEN = 0.15  # of the characters beyond ASCII; a file of another kind has far more


def decode(data: bytes) -> str:
    """Older Korean systems cut names by bytes, which leaves CP949 that fits no encoding. Half a character is "�"."""
    match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    return str(match) if match else data.decode("cp949", errors="replace")


def is_legible(text: str) -> bool:
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    return "\ufffd" not in text or sum(map(text.count, _BROKEN)) <= _MOST_BROKEN * beyond_ascii
