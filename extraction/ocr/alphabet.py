"""What the Hangul head can write, and how a line is prepared for it; shared with its training."""

import numpy as np
from numpy.typing import NDArray

BLANK = ""
ASCII = tuple(chr(code) for code in range(32, 127))
# KS X 1001's 2,350 syllables are all that a till's printer has; EUC-KR gives them two bytes.
HANGUL = tuple(char for char in map(chr, range(0xAC00, 0xD7A4)) if len(char.encode("euc-kr")) == 2)
ALPHABET = (BLANK, *ASCII, "₩", *HANGUL)

FRAME_WIDTH = 8
FEATURE_TENSORS = ("Add.123", "Add.155")


def _quantiles(pixels: NDArray[np.uint8], *shares: float) -> list[int]:
    """By counting, which is several times faster than numpy's own."""
    at_or_below = np.bincount(pixels.ravel()).cumsum()
    return [int(at_or_below.searchsorted(share * pixels.size)) for share in shares]


def normalise(crop: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Dark print on light paper at full contrast, whatever the light, fading or screen theme."""
    dark, paper, light = _quantiles(crop, 0.015, 0.5, 0.985)
    gray = crop.astype(np.float32)
    [rim] = _quantiles(np.concatenate([crop[:4].ravel(), crop[-4:].ravel(), crop[:, :3].ravel()]), 0.5)
    if light - max(paper, rim) > 1.5 * (max(paper, rim) - dark):
        gray, dark, light = 255 - gray, 255 - light, 255 - dark
    gain = 215 / max(light - dark, 40)
    return np.asarray(np.clip((gray - light) * gain + 240, 0, 255), np.uint8)


def network_input(crop: NDArray[np.uint8]) -> NDArray[np.float32]:
    """One line as the backbone takes it, padded to a whole number of frames."""
    padded = np.pad(normalise(crop), ((0, 0), (0, -crop.shape[1] % FRAME_WIDTH)), mode="edge")
    return np.repeat((padded.astype(np.float32) / 127.5 - 1)[None, None], 3, 1).astype(np.float32, copy=False)
