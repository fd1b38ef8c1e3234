"""Fit one weight a feature, so that the right candidate gets the greatest chance."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz

from extraction.reader.names.candidates import propose
from extraction.reader.names.features import Features, Paper, describe
from extraction.reader.rows import build_rows
from extraction.reader.seller import find_business_number
from extraction.reader.spelling import respelt
from extraction.reader.wording import jamo, letters
from tools.sellers.inventing import receipt_rows
from tools.sellers.noise import scanned

Floats = NDArray[np.float64]

_SAME_NAME = 85  # per cent of jamo
# Real paper differs from invented paper, so weights are kept small: many features then share each decision.
_SHRINKAGE = 2e-4
_NEWTON_STEPS = 15


@dataclass(frozen=True)
class Example:
    """One receipt. Its first option is that no name is printed, which has no features."""

    options: list[Features]
    is_right: list[bool]  # all False if the name is printed but was not proposed


def examples(count: int, seed: int) -> Iterator[Example]:
    draw = random.Random(seed)
    for _ in range(count):
        scan = scanned(receipt_rows(draw), draw)
        rows = [respelt(row) for row in build_rows(scan.page, 0, scan.lines)]
        number, _ = find_business_number(rows)
        paper = Paper(rows, scan.body, number.row.index if number else None)
        candidates = propose(rows, paper.rows_worth_a_look())
        answers = [jamo(letters(answer)) for answer in scan.answers]
        likeness = [
            max((fuzz.ratio(jamo(each.letters), answer) for answer in answers), default=0) for each in candidates
        ]
        best = max([_SAME_NAME, *likeness])
        yield Example(
            options=[{}, *(describe(each, paper, candidates) for each in candidates)],
            is_right=[not answers, *(each >= best for each in likeness)],
        )


def fit(receipts: Sequence[Example]) -> dict[str, float]:
    """A conditional logit, by Newton's method.

    A receipt's options share a chance of 1 in proportion to exp(score), and the fit makes the right options' share as
    large as it can. Each step moves the weights towards the right options' features and away from those of the options
    that now get the chance.
    """
    usable = [each for each in receipts if any(each.is_right)]
    names = list(next(each.options[1] for each in usable if len(each.options) > 1))
    values = np.array([[option.get(name, 0) for name in names] for each in usable for option in each.options], float)
    is_right = np.array([right for each in usable for right in each.is_right])
    sizes = np.array([len(each.options) for each in usable])
    starts = np.cumsum(sizes) - sizes

    def shares(amounts: Floats) -> Floats:
        sums: Floats = np.repeat(np.add.reduceat(amounts, starts), sizes)
        return amounts / sums

    weights = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        odds = np.exp(values @ weights)
        chances = shares(odds)
        slope = values.T @ (shares(odds * is_right) - chances) / len(usable) - _SHRINKAGE * weights
        weighted = values * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = (values.T @ weighted - means.T @ means) / len(usable) + _SHRINKAGE * np.eye(len(names))
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max() / 2)  # a full step overshoots at first
    return dict(zip(names, weights.tolist(), strict=True))


def share_right(receipts: Sequence[Example], weights: dict[str, float]) -> float:
    def best_option(receipt: Example) -> int:
        return int(np.argmax([sum(weights[name] * value for name, value in each.items()) for each in receipt.options]))

    return sum(receipt.is_right[best_option(receipt)] for receipt in receipts) / len(receipts)
