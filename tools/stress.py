"""Degrade labelled photos step by step. Posting may fall; wrong postings may not rise.

python -m tools.stress PHOTOS LABELS [--every N] [--jobs N] [--keep FOLDER]
"""

import argparse
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from extraction.findings import Decision
from extraction.imaging import render_page
from extraction.pipeline import Extraction, extract
from extraction.validation import amount_to_book
from tools.samples import as_jpeg
from tools.scoring import Label, date_is_right, load_labels

Degrade = Callable[[Image.Image, Extraction], Image.Image]


def _line_height(clean: Extraction) -> float:
    """Damage is measured against the print, since the photos differ tenfold in size."""
    return median([line.corners[3][1] - line.corners[0][1] for line in clean.pages[0].lines] or [30])


def _blur(share: float, photo: Image.Image, clean: Extraction) -> Image.Image:
    return photo.filter(ImageFilter.GaussianBlur(share * _line_height(clean)))


def _shrink(pixels: int, photo: Image.Image, clean: Extraction) -> Image.Image:
    scale = min(1.0, pixels / _line_height(clean))
    return photo.resize((round(photo.width * scale), round(photo.height * scale)), Image.Resampling.LANCZOS)


def _dim(light: float, photo: Image.Image, clean: Extraction) -> Image.Image:
    grain = np.random.default_rng(0).normal(0, 4, (photo.height, photo.width, 1)).astype(np.float32)
    return Image.fromarray(np.clip(np.asarray(photo, np.float32) * light + grain, 0, 255).astype(np.uint8))


def _cut(top: float, bottom: float, photo: Image.Image, clean: Extraction) -> Image.Image:
    ys = [y for line in clean.pages[0].lines for _, y in line.corners] or [0, photo.height]
    span = max(ys) - min(ys)
    return photo.crop(
        (0, min(ys) + top * span if top else 0, photo.width, max(ys) - bottom * span if bottom else photo.height)
    )


def _cover(everywhere: bool, photo: Image.Image, clean: Extraction) -> Image.Image:
    """A thumb-coloured patch on the total's figure, or on every line that prints that figure."""
    covered = photo.copy()
    outlines = [
        [(x * photo.width, y * photo.height) for x, y in box.corners]
        for box in clean.reading.boxes.get("total_krw", [])[:1]
    ]
    if everywhere:
        digits = str(clean.reading.receipt.total_krw)
        outlines += [
            list(line.corners) for line in clean.pages[0].lines if digits in "".join(filter(str.isdigit, line.text))
        ]
    for outline in outlines:
        ImageDraw.Draw(covered).polygon(outline, fill="#c8957a")
    return covered


STEPS: dict[str, Degrade] = {
    "blur, 5% of a line": partial(_blur, 0.05),
    "blur, 8% of a line": partial(_blur, 0.08),
    "shrink to 14 px a line": partial(_shrink, 14),
    "shrink to 10 px a line": partial(_shrink, 10),
    "dim to 25%": partial(_dim, 0.25),
    "dim to 10%": partial(_dim, 0.1),
    "cut 15% off the top": partial(_cut, 0.15, 0),
    "cut 35% off the top": partial(_cut, 0.35, 0),
    "cut 30% off the bottom": partial(_cut, 0, 0.3),
    "cut 50% off the bottom": partial(_cut, 0, 0.5),
    "cover the total": partial(_cover, False),
    "cover it everywhere": partial(_cover, True),
}


def _outcome(label: Label, result: Extraction) -> str:
    if result.decision is not Decision.POST:
        return result.decision.value
    receipt = result.reading.receipt
    amount_is_right = amount_to_book(receipt) in (label["total_krw"], *label["total_also"])
    return "post" if amount_is_right and receipt.kind == label["kind"] and date_is_right(label, receipt) else "wrong"


def _stress(keep: Path | None, sample: tuple[Path, Label]) -> list[tuple[str, str]]:
    path, label = sample
    data = path.read_bytes()
    clean = extract(data)
    photo = render_page(data, 0, clean.pages[0].rotation)
    outcomes = [("untouched", _outcome(label, clean))]
    for number, (step, degrade) in enumerate(STEPS.items()):
        result = extract(as_jpeg(degrade(photo, clean)))
        outcomes.append((step, _outcome(label, result)))
        if keep:
            (keep / f"{path.stem}-{number:02}.json").write_text(result.model_dump_json(), "utf-8")
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth photo")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="an existing folder for each degraded reading")
    args = parser.parse_args()
    samples = load_labels(args.labels, args.photos)[:: args.every]
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(partial(_stress, args.keep), samples))

    counts = Counter(outcome for outcomes in results for outcome in outcomes)
    print(f"| {len(samples)} photos | posted right | posted wrong | confirm | retake |\n|---|---|---|---|---|")
    for step in ("untouched", *STEPS):
        print(f"| {step} | {' | '.join(str(counts[step, each]) for each in ('post', 'wrong', 'confirm', 'retake'))} |")
    right, wrong = (sum(counts[step, each] for step in STEPS) for each in ("post", "wrong"))
    print(f"\nWrong: {wrong} of {right + wrong} postings of degraded photos ({wrong / max(right + wrong, 1):.2%})")
    for (path, _), outcomes in zip(samples, results, strict=True):
        for step in (step for step, outcome in outcomes if outcome == "wrong"):
            print(f"  {path.name}: {step}")


if __name__ == "__main__":
    main()
