"""Accuracy, CPU time and memory of each OCR engine on a folder of labelled photos.

python -m tools.benchmark PHOTOS LABELS [--engines ppocr tesseract] [--every N]
"""

import argparse
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from math import sqrt
from pathlib import Path
from threading import Thread

import psutil
import pytesseract
from PIL import Image

from extraction.errors import BadFileError
from extraction.ocr.engines import ENGINES
from extraction.pipeline import extract
from extraction.schema import unread_receipt
from tools.samples import as_jpeg
from tools.scoring import Label, Scores, load_labels

FIGURES = (
    "posted_wrong", "posted", "total", "date", "business_number", "vat_krw", "payment_method", "category",
    "merchant", "item_amounts_f1", "items_f1", "needless_retake",
)  # fmt: skip


def _cpu_seconds() -> float:
    """Includes finished child processes, except on Windows."""
    return sum(os.times()[:4])


def _run_engine(engine: str, samples: list[tuple[Path, Label]]) -> tuple[Scores, float]:
    """The scores and the CPU time, model loading included."""
    scores, started = Scores(), _cpu_seconds()
    for photo, label in samples:
        try:
            result = extract(photo.read_bytes(), engine=engine)
        except BadFileError:
            scores.add(label, unread_receipt(), None)
        else:
            scores.add(label, result.reading.receipt, result.decision)
    return scores, _cpu_seconds() - started


def _whole_photo_tesseract(photos: list[Path]) -> float:
    os.environ["OMP_THREAD_LIMIT"] = "1"
    started = _cpu_seconds()
    for photo in photos:
        pytesseract.image_to_string(str(photo), "kor+eng", "--psm 6")
    return _cpu_seconds() - started


def _peak_megabytes(engine: str, data: bytes) -> float:
    process, peak = psutil.Process(), 0
    reading = Thread(target=extract, args=(data,), kwargs={"engine": engine})
    reading.start()
    while reading.is_alive():
        peak = max(peak, process.memory_info().rss)
        reading.join(0.002)
    return peak / 1e6


def _fifty_megapixels(photo: Path) -> bytes:
    with Image.open(photo) as image:
        scale = sqrt(50e6 / (image.width * image.height))
        return as_jpeg(image.convert("RGB").resize((int(image.width * scale), int(image.height * scale))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    parser.add_argument("--jobs", type=int, default=1, help="measurements to run at once")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth photo")
    args = parser.parse_args()
    samples = load_labels(args.labels, args.photos)[:: args.every]
    large = _fifty_megapixels(samples[0][0])

    # A fresh process for each measurement, so that none pays for another's models.
    with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        baseline = pool.submit(_whole_photo_tesseract, [photo for photo, _ in samples])
        runs = [pool.submit(_run_engine, engine, samples) for engine in args.engines]
        peaks = [pool.submit(_peak_megabytes, engine, large) for engine in args.engines]

    columns = []
    for engine, run, peak in zip(args.engines, runs, peaks, strict=True):
        scores, seconds = run.result()
        cost = [f"{seconds / len(samples):.2f}", f"{seconds / baseline.result():.2f}", f"{peak.result():.0f}"]
        columns.append([engine, *map(scores.describe, FIGURES), *cost])
    names = [f"{len(samples)} photos", *FIGURES, "CPU s a photo", "CPU / whole-photo Tesseract", "MB for 50 megapixels"]
    rows = list(zip(names, *columns, strict=True))
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        sys.stdout.write(f"| {' | '.join(row)} |\n")


if __name__ == "__main__":
    main()
