"""The peak memory of reading a picture at the pixel limit, and of drawing its preview, in each format (Linux).

python -m tools.picture_benchmark [--keep FOLDER] [NAME...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PIL import ExifTags, Image

from extraction.imaging import MAX_PIXELS
from tools.rig.installation import ROOT

TARGET_MB = 1000
WIDTH = 9_000
SAMPLE = ROOT / "static" / "samples" / "clean.jpg"
_PREVIEW = "import sys, extraction.imaging as i; i.render_page(open(sys.argv[1], 'rb').read(), rotation=90)"


def photo(mode: str) -> Image.Image:
    with Image.open(SAMPLE) as sample:
        small = sample.convert(mode)
    if mode in ("RGBA", "LA"):
        small.putalpha(250)  # an encoder drops a channel that is wholly opaque
    return small.resize((WIDTH, MAX_PIXELS // WIDTH), Image.Resampling.NEAREST)


def turned() -> bytes:
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    return exif.tobytes()


PICTURES: dict[str, Callable[[Path], None]] = {
    "rgb.png": lambda path: photo("RGB").save(path),
    "rgba.png": lambda path: photo("RGBA").save(path),
    "rgba-turned.png": lambda path: photo("RGBA").save(path, exif=turned()),
    "gray-alpha.png": lambda path: photo("LA").save(path),
    "palette-clear.png": lambda path: photo("P").save(path, transparency=1),
    "16-bit.png": lambda path: photo("L").convert("I;16").save(path),
    "cmyk.jpg": lambda path: photo("CMYK").save(path),
    "progressive.jpg": lambda path: photo("RGB").save(path, progressive=True, subsampling=0),
    "cmyk.tiff": lambda path: photo("CMYK").save(path, compression="tiff_adobe_deflate"),
    "float.tiff": lambda path: photo("F").save(path, compression="tiff_adobe_deflate"),
    "rgba-turned.tiff": lambda path: photo("RGBA").save(path, compression="tiff_adobe_deflate", exif=turned()),
    "one-strip.tiff": lambda path: photo("RGBA").save(path, compression="tiff_adobe_deflate", strip_size=2**30),
    "rgb.webp": lambda path: photo("RGB").save(path, method=0),
    "rgba-lossless.webp": lambda path: photo("RGBA").save(path, lossless=True, method=0, quality=0),
    "rgb.heic": lambda path: photo("RGB").save(path, tile_size=512, enc_params={"preset": "ultrafast"}),
    "rgb.avif": lambda path: photo("RGB").save(path, speed=10),
}


def make(path: Path) -> None:
    PICTURES[path.name](path)


def peak_mb(*arguments: str) -> int:
    process = subprocess.Popen([sys.executable, *arguments], cwd=ROOT, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments[-1]} could not be read")
    return usage.ru_maxrss * 1024 // 10**6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(PICTURES), help=", ".join(PICTURES))
    parser.add_argument("--keep", type=Path, help="a folder for the pictures, which take minutes to make")
    args = parser.parse_args()
    missed = False
    # A child's peak starts at its parent's, so the pictures are made in another process.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as maker:
        for name in args.names:
            path = Path(args.keep or scratch, name).resolve()
            if not path.exists():
                maker.submit(make, path).result()
            reading = peak_mb("-m", "bookkeeping", "extract", str(path))
            preview = peak_mb("-c", _PREVIEW, str(path))
            missed |= max(reading, preview) >= TARGET_MB
            print(f"{name:20} reading {reading:5} MB, preview {preview:5} MB", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
