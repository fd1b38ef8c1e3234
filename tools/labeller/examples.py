"""Invented receipts as the labeller's features, with the true roles."""

import random
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from extraction.reader.field_features import describe
from extraction.reader.fields import Field, find_fields
from extraction.reader.labeller import ROLES
from extraction.reader.labels import Role
from extraction.reader.rows import Row, build_rows
from tools.labeller.layouts import invent_receipt
from tools.labeller.noise import recognise

_MISPRINTS = 0.03


def invented_rows(seed: int) -> tuple[list[Row], list[Role]]:
    """One receipt's rows, and the true role of each of their fields."""
    rng = random.Random(seed)
    till, _ = invent_receipt(rng, misprints=_MISPRINTS)
    page, roles = recognise(till.rows, rng)
    rows = build_rows(page, 0, page.lines)
    return rows, [_true_role(field, roles) for field in find_fields(rows)]


def _true_role(field: Field, roles: dict[int, Role]) -> Role:
    marks = field.row.marks[field.figure.start : field.figure.stop] if field.figure else field.row.marks
    return Counter(roles[id(mark.line)] for mark in marks).most_common(1)[0][0]


def examples(seeds: range) -> tuple[NDArray[np.float16], NDArray[np.int64]]:
    features = []
    answers: list[int] = []
    for seed in seeds:
        rows, roles = invented_rows(seed)
        if rows:
            features.append(describe(rows, find_fields(rows)).astype(np.float16))
            answers.extend(ROLES.index(role) for role in roles)
    return np.vstack(features), np.array(answers)
