"""Base + VAT + exempt = total."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from extraction.reader.amounts import Amount, with_role
from extraction.reader.labels import Role

_ROUNDING = 2  # won; each item adds one more, since tills round line by line


class Part(NamedTuple):
    amount: Amount
    value: int
    chance: float


@dataclass(frozen=True)
class TaxLines:
    supply: Part | None = None
    vat: Part | None = None
    exempt: Part | None = None

    @property
    def parts(self) -> list[Part]:
        return [part for part in (self.supply, self.vat, self.exempt) if part]

    @property
    def exact(self) -> bool:
        """A sum to the won, which pins every digit; VAT alone only brackets the total."""
        return bool(self.supply and self.vat) or (self.vat is None or self.vat.value == 0)


def _parts(amounts: Sequence[Amount], *roles: Role) -> list[Part]:
    """Readings of the lines with these roles, then of lines whose labels are in doubt."""
    best: dict[int, Part] = {}
    for amount in amounts:
        trust = 1.0 if amount.role in roles else 0.0 if amount.meaning.likeness >= 0.95 else 0.1
        for value, chance in amount.figure.readings.items():
            if trust * chance > (best[value].chance if value in best else 0.005):
                best[value] = Part(amount, value, trust * chance)
    return sorted(best.values(), key=lambda part: -part.chance)[:30]


class TaxSums:
    def __init__(self, amounts: Sequence[Amount], item_count: int) -> None:
        self._amounts = amounts
        self._slack = _ROUNDING + max(item_count, 3)
        self._vats = _parts(amounts, Role.VAT)
        self._supplies = _parts(amounts, Role.SUPPLY, Role.AMOUNT, Role.SUBTOTAL, Role.TOTAL)
        self._exempts = _parts(amounts, Role.EXEMPT)
        outside = {amount.value for amount in with_role(amounts, Role.FEE, Role.DEPOSIT)}
        self._outside = {0, sum(outside), *outside}

    def reaching(self, total: int, also_outside: Sequence[int] = ()) -> TaxLines | None:
        fits = [fit for extra in sorted({*self._outside, *also_outside}) for fit in self._fits(total - extra)]
        return max(fits, key=_likelihood, default=None)

    def _fits(self, total: int) -> Iterator[TaxLines]:
        labelled_exempts = [part for part in self._exempts if part.amount.role is Role.EXEMPT]
        exempts: list[Part | None] = [*self._exempts, None]
        for vat, exempt in product(self._vats, exempts):
            if exempt and (exempt.amount is vat.amount or not (exempt.value or exempt in labelled_exempts)):
                continue
            base = total - vat.value - (exempt.value if exempt else 0)
            supply = next(
                (part for part in self._supplies if part.value == base and part.amount is not vat.amount), None
            )
            labelled = vat.amount.role is Role.VAT
            if abs(base / 10 - vat.value) <= self._slack and base >= 0:
                if (supply and (vat.value or labelled)) or (
                    labelled and (not exempt or exempt in labelled_exempts) and total
                ):
                    yield TaxLines(supply, vat, exempt)
            # A slip's 금액 lumps the taxable base and exempt goods together.
            elif (
                supply
                and labelled
                and not exempt
                and vat.value < base / 10
                and supply.amount.role in (Role.AMOUNT, Role.SUPPLY)
            ):
                yield TaxLines(supply, vat)
        yield from (TaxLines(exempt=part) for part in labelled_exempts if part.value == total and total)

    def as_printed(self) -> TaxLines:
        """The clearly read lines, for when they fit no total."""

        def first(*roles: Role) -> Part | None:
            found = [each for each in with_role(self._amounts, *roles) if each.sure and each.figure.clear]
            return Part(found[0], found[0].value, 1.0) if found else None

        return TaxLines(first(Role.SUPPLY), first(Role.VAT), first(Role.EXEMPT))


def _likelihood(lines: TaxLines) -> float:
    score = 1.0
    for part in lines.parts:
        score *= part.chance * (30 if part.value else 2)
    return score
