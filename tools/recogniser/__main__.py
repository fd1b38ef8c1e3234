"""Train the Hangul head on two cores: one makes shards while the other fits.

python -m tools.recogniser WORK_FOLDER [--start HEAD] [--shards N] [--seed S] [--output FILE]
"""

import argparse
import multiprocessing
import shutil
import sys
import time
from pathlib import Path

import numpy as np

from tools.recogniser import faces
from tools.recogniser.fit import fit
from tools.recogniser.head import exported_scale
from tools.recogniser.shards import LINES_PER_SHARD, make_shards, scale_path, shard_path
from tools.recogniser.text import HUNSPELL_WORDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds shards and the checkpoint; run again to resume")
    parser.add_argument("--start", type=Path, help="a head to train further; without it, a new one is made")
    parser.add_argument("--shards", type=int, default=66, help=f"each has {LINES_PER_SHARD} lines and takes 155 MB")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path("extraction/ocr/hangul_head.onnx"))
    args = parser.parse_args()
    if faces.missing_fonts() or not HUNSPELL_WORDS.exists():
        sys.exit(f"Fonts or word lists are missing. Run: apt-get install {faces.DEBIAN_PACKAGES}")

    args.folder.mkdir(parents=True, exist_ok=True)
    if args.start and not scale_path(args.folder).exists():
        np.save(scale_path(args.folder), exported_scale(args.start))
    maker = multiprocessing.get_context("spawn").Process(
        target=make_shards, args=(args.folder, args.shards, args.seed), daemon=True
    )
    maker.start()

    def wait_for(index: int) -> None:
        while not shard_path(args.folder, index).exists():
            if maker.exitcode:
                sys.exit("Making shards failed; see the error above.")
            time.sleep(1)

    shutil.copyfile(fit(args.folder, args.shards, args.seed, wait_for, args.start), args.output)


if __name__ == "__main__":
    main()
