"""Turn the candidates' features into chances, with the weights that ``tools.sellers`` fitted."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import exp
from typing import NamedTuple

from extraction.reader.names.candidates import Candidate
from extraction.reader.names.features import Paper, describe


class Ranked(NamedTuple):
    candidate: Candidate
    score: float  # above 0 if it is likelier than that the paper shows no name
    chance: float


@cache
def fitted_weights() -> Mapping[str, float]:
    lines = files("extraction.reader.names").joinpath("weights.txt").read_text("utf-8").splitlines()
    pairs = (line.split(maxsplit=1) for line in lines if not line.startswith("#"))
    return {feature: float(weight) for weight, feature in pairs}


def rank(candidates: Sequence[Candidate], paper: Paper) -> list[Ranked]:
    """The likeliest first.

    A score is the sum of the features times their weights. The candidates share their chances with "no name is
    printed", which scores 0: scores of 3 and 1 give 84% and 11%, and leave 4% for no name.
    """
    weights = fitted_weights()
    scores = [
        sum(weights[feature] * value for feature, value in describe(candidate, paper, candidates).items())
        for candidate in candidates
    ]
    total = 1 + sum(map(exp, scores))
    ranked = [Ranked(each, score, exp(score) / total) for each, score in zip(candidates, scores, strict=True)]
    return sorted(ranked, key=lambda each: -each.score)
