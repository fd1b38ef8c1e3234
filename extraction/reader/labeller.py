"""Label each row once, with a chance for each role.

A small network with one hidden layer turns a field's features into the chances. ``가용 포인트 7,753`` under a payment
is almost surely a balance, while ``췄 할 인 액 0`` between two totals is likely a discount. The solver takes the
chances as costs, so a sum that works can overrule a doubtful label.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import numpy as np

from extraction.reader.field_features import Matrix, describe
from extraction.reader.fields import Field, find_fields
from extraction.reader.labels import Role
from extraction.reader.rows import Row

WEIGHTS_FILE = "labeller.npz"
ROLES: list[Role] = [role for role in Role if role is not Role.UNKNOWN]
IN_TABLE = (Role.ITEM, Role.ITEM_NAME, Role.ITEM_NOTE, Role.ITEM_DISCOUNT)


@dataclass(frozen=True, eq=False)
class Labelled:
    field: Field
    chances: dict[Role, float]

    @cached_property
    def role(self) -> Role:
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, *roles: Role) -> float:
        return sum(self.chances.get(role, 0) for role in roles)


def label_rows(rows: Sequence[Row]) -> tuple[Labelled, ...]:
    """Every field of these rows, in order."""
    return _label(tuple(rows)) if rows else ()


def label_by_row(rows: Sequence[Row]) -> dict[Row, Labelled]:
    """A row goes by its last amount, which for an item is the one that counts, or else by its last field."""
    by_row: dict[Row, Labelled] = {}
    for each in label_rows(rows):
        if _has_amount(each) or each.field.row not in by_row or not _has_amount(by_row[each.field.row]):
            by_row[each.field.row] = each
    return by_row


def _has_amount(labelled: Labelled) -> bool:
    return labelled.field.figure is not None and labelled.field.figure.looks_like_money


@lru_cache(maxsize=8)
def _label(rows: tuple[Row, ...]) -> tuple[Labelled, ...]:
    fields = find_fields(rows)
    weights = _weights()
    hidden = np.maximum(_product(describe(rows, fields), weights["hidden"]) + weights["hidden_bias"], 0)
    scores = _product(hidden, weights["roles"]) + weights["roles_bias"]
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances = (odds / odds.sum(axis=1, keepdims=True)).tolist()
    return tuple(
        Labelled(field, dict(zip(ROLES, line, strict=True))) for field, line in zip(fields, chances, strict=True)
    )


def _product(left: Matrix, right: Matrix) -> Matrix:
    """Not ``@``: that wakes BLAS's threads, which then spin for longer than the whole reading takes."""
    product: Matrix = np.einsum("ij,jk->ik", left, right)
    return product


@cache
def _weights() -> dict[str, Matrix]:
    with files("extraction.reader").joinpath(WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
