"""The figures that may be sums of money, each with the chances of its roles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log

from extraction.reader.fields import names_columns
from extraction.reader.figures import Figure
from extraction.reader.labeller import Labelled, label_rows
from extraction.reader.labels import SURE, Meaning, Role, meaning_of
from extraction.reader.places import NO_SUM, Place, fit_by_place
from extraction.reader.rows import Row

__all__ = ["Amount", "find_amounts", "names_columns", "with_role"]

_SURELY_NO_SUM = 0.9
_POSSIBLE = 0.018


@dataclass(frozen=True, eq=False)
class Amount:
    label: str
    meaning: Meaning  # its likeliest role
    figure: Figure
    chances: Mapping[Role, float] = field(default_factory=dict)

    @property
    def role(self) -> Role:
        return self.meaning.role

    @property
    def sure(self) -> bool:
        return self.meaning.likeness >= SURE and self.role not in NO_SUM

    @property
    def value(self) -> int:
        return self.figure.value

    @property
    def row(self) -> Row:
        return self.figure.row

    def chance(self, *roles: Role) -> float:
        return sum(self._chances.get(role, 0) for role in roles)

    @cached_property
    def suits(self) -> dict[Place, float]:
        """For each place, how much likelier this is to stand there than aside, as a log."""
        return {place: log(fit / self._fits[Place.ASIDE]) for place, fit in self._fits.items()}

    def may_be(self, place: Place) -> bool:
        """Whether an equation may use this figure so. One that is surely the total is never a discount."""
        return self._fits[place] > _POSSIBLE

    @cached_property
    def _fits(self) -> dict[Place, float]:
        return fit_by_place(self._chances)

    @property
    def _chances(self) -> Mapping[Role, float]:
        return self.chances or {self.role: self.meaning.likeness, Role.UNKNOWN: 1 - self.meaning.likeness}


def with_role(amounts: Sequence[Amount], *roles: Role) -> list[Amount]:
    return [amount for amount in amounts if amount.role in roles]


def find_amounts(rows: Sequence[Row]) -> list[Amount]:
    """A bare number, such as a table's, counts only where its label may name a sum."""
    return [
        _amount(each, figure)
        for each in label_rows(rows)
        if (figure := each.field.figure) and (figure.looks_like_money or each.chance(*NO_SUM) < _SURELY_NO_SUM)
    ]


def _amount(labelled: Labelled, figure: Figure) -> Amount:
    label = " ".join(labelled.field.label.split()).strip(" :[]*-·>")
    nearest = meaning_of(label)
    term = nearest.term if nearest.role is labelled.role and nearest.likeness >= SURE else ""
    return Amount(label, Meaning(labelled.role, labelled.chance(labelled.role), term), figure, labelled.chances)
