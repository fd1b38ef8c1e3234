"""Refit ``extraction/reader/names/weights.txt``. The same seed gives the same file."""

import argparse
from pathlib import Path

from extraction.reader import names
from tools.sellers.fitting import examples, fit, share_right

_HEADING = "# What each feature adds to a candidate's score. Written by `python -m tools.sellers`; do not edit.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--receipts", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path(names.__file__).with_name("weights.txt"))
    args = parser.parse_args()

    weights = fit(list(examples(args.receipts, args.seed)))
    lines = [f"{weight:+.2f} {feature}\n" for feature, weight in sorted(weights.items(), key=lambda pair: -pair[1])]
    args.output.write_text(_HEADING + "".join(lines), "utf-8")

    unseen = list(examples(args.receipts // 10, args.seed + 1))
    proposed = sum(any(each.is_right) for each in unseen) / len(unseen)
    print(
        f"On {len(unseen)} other invented receipts: proposed {proposed:.1%}, chosen {share_right(unseen, weights):.1%}"
    )


if __name__ == "__main__":
    main()
