"""Backbone features of synthetic lines, cached on disk so that the frozen backbone sees each line once."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from extraction.ocr.backbone import run_backbone
from tools.recogniser.lines import LineSource

LINES_PER_SHARD = 2000
VALIDATION = -1
STEPS_PER_DEVIATION = 24  # features are stored as int8, which then spans five deviations each way


@dataclass(frozen=True)
class Shard:
    features: list[NDArray[np.int8]]
    texts: list[str]


def shard_path(folder: Path, index: int) -> Path:
    return folder / ("validation.npz" if index == VALIDATION else f"shard-{index:04}.npz")


def scale_path(folder: Path) -> Path:
    return folder / "scale.npy"


def load_shard(folder: Path, index: int) -> Shard:
    with np.load(shard_path(folder, index)) as stored:
        return Shard(np.split(stored["features"], np.cumsum(stored["frames"])[:-1]), stored["texts"].tolist())


def load_scale(folder: Path) -> NDArray[np.float32]:
    """Each feature's mean and deviation, as two rows."""
    return np.asarray(np.load(scale_path(folder)), np.float32)


def make_shards(folder: Path, count: int, seed: int) -> None:
    """Write the shards that are missing. Each depends on the seed and its own index alone."""
    cv2.setNumThreads(1)
    source = LineSource()
    if not scale_path(folder).exists():
        source.seed(seed)
        sample = np.concatenate([run_backbone(source.draw()[0])[0] for _ in range(200)])
        np.save(scale_path(folder), np.stack([sample.mean(0), sample.std(0) + 1e-3]))
    mean, deviation = load_scale(folder)
    for index in (VALIDATION, *range(count)):
        if shard_path(folder, index).exists():
            continue
        source.seed(seed * 100_000 + index + 2)
        lines = [source.draw() for _ in range(500 if index == VALIDATION else LINES_PER_SHARD)]
        features = [
            np.clip(np.rint((run_backbone(image)[0] - mean) / deviation * STEPS_PER_DEVIATION), -127, 127).astype(
                np.int8
            )
            for image, _ in lines
        ]
        unfinished = folder / "unfinished.npz"
        np.savez(
            unfinished,
            features=np.ascontiguousarray(np.concatenate(features)),
            frames=[len(line) for line in features],
            texts=[text for _, text in lines],
        )
        unfinished.replace(shard_path(folder, index))
