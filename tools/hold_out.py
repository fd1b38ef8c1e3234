"""Print the labels of the photos to hold out: whole sellers, drawn by a hash, from one source only.

python -m tools.hold_out LABELS SOURCE [--photos N] [--rest]
"""

import argparse
import hashlib
import json
from pathlib import Path

from tools.scoring import Label, bare_name


def _identifiers(label: Label) -> set[str]:
    name = bare_name(max(label["merchant"], key=len)) if label["merchant"] else None
    return {each for each in (label["business_number"], name) if each}


def by_seller(labels: list[Label]) -> list[list[Label]]:
    """Photos are of one seller if they share a business number or a name, even by way of a third photo."""
    sellers: list[list[Label]] = []
    for label in labels:
        same = [seller for seller in sellers if any(_identifiers(label) & _identifiers(each) for each in seller)]
        sellers = [seller for seller in sellers if seller not in same]
        sellers.append([label, *(each for seller in same for each in seller)])
    return sellers


def held_out(labels: list[Label], source: str, photos: int) -> list[Label]:
    sellers = [seller for seller in by_seller(labels) if all(each["source"].startswith(source) for each in seller)]
    sellers.sort(key=lambda seller: hashlib.sha256(min(each["id"] for each in seller).encode()).hexdigest())
    chosen: list[Label] = []
    for seller in sellers:
        if len(chosen) + len(seller) <= photos:
            chosen += seller
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("source", help="the start of the labels' `source`")
    parser.add_argument("--photos", type=int, default=50)
    parser.add_argument("--rest", action="store_true", help="print the other labels instead")
    args = parser.parse_args()
    labels = [json.loads(line) for line in args.labels.read_text("utf-8").splitlines() if line.strip()]
    chosen = held_out(labels, args.source, args.photos)
    for label in labels:
        if (label in chosen) != args.rest:
            print(json.dumps(label))


if __name__ == "__main__":
    main()
