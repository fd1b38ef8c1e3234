"""Base + VAT + exempt = total."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import log
from typing import NamedTuple

from extraction.reader.amounts import Amount, with_role
from extraction.reader.labels import Role
from extraction.reader.places import GAINS, Place

_ROUNDING = 2  # won; each item adds one more, since tills round line by line
_LUMPING = (Role.AMOUNT, Role.SUPPLY)
_MAX_PARTS = 12
_LEAST_SUITED = -4.0
_MENDED = 0.05  # the chance of a digit that the recogniser did not offer, in a figure that it doubted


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
    def places(self) -> dict[Place, Part]:
        parts = {Place.BASE: self.supply, Place.VAT: self.vat, Place.EXEMPT: self.exempt}
        return {place: part for place, part in parts.items() if part}

    @property
    def parts(self) -> list[Part]:
        return list(self.places.values())

    @property
    def exact(self) -> bool:
        """A sum to the won, which pins every digit; VAT alone only brackets the total."""
        if any(part.value not in part.amount.figure.readings for part in self.parts):
            return False
        return bool(self.supply and self.vat) or (self.vat is None or self.vat.value == 0)

    @property
    def gain(self) -> float:
        """What the equation is worth, less the doubts of its digits. One with no VAT is only a second print."""
        is_taxed = bool(self.vat and self.vat.value)
        worth = GAINS["tax_sum" if is_taxed and self.supply else "tax_share"]
        return worth + sum(log(part.chance) for part in self.parts)

    @property
    def score(self) -> float:
        return self.gain + sum(part.amount.suits[place] for place, part in self.places.items())

    def shares_lines_with(self, other: "TaxLines") -> bool:
        return any(mine.value == theirs.value > 0 for mine in self.parts for theirs in other.parts)


def _parts(amounts: Sequence[Amount], place: Place) -> list[Part]:
    """Every reading of the figures that might stand in this place, the best first."""
    parts = [
        Part(amount, value, chance)
        for amount in amounts
        for value, chance in amount.figure.readings.items()
        if amount.may_be(place) and amount.suits[place] + log(chance) > (_LEAST_SUITED if value else 0)
    ]
    return sorted(parts, key=lambda part: -part.amount.suits[place] - log(part.chance))[:_MAX_PARTS]


def _summed(amounts: Sequence[Amount], role: Role) -> list[Part]:
    """A food court prints tax lines for each stall."""
    lines = [each for each in with_role(amounts, role) if each.value and each.sure]
    return [Part(lines[0], sum(each.value for each in lines), 0.5)] if len(lines) > 1 else []


class TaxSums:
    def __init__(self, amounts: Sequence[Amount], item_count: int) -> None:
        self._amounts = amounts
        self._slack = _ROUNDING + max(item_count, 3)
        self._vats = _parts(amounts, Place.VAT) + _summed(amounts, Role.VAT)
        self._supplies = _parts(amounts, Place.BASE) + _summed(amounts, Role.SUPPLY)
        self._exempts = _parts(amounts, Place.EXEMPT)
        outside = {amount.value for amount in with_role(amounts, Role.FEE, Role.DEPOSIT)}
        outside |= {-amount.value for amount in with_role(amounts, Role.ROUNDING)}
        self._outside = {0, sum(outside), *outside}

    def reaching(self, total: int, also_outside: Sequence[int] = ()) -> TaxLines | None:
        fits = [fit for extra in sorted({*self._outside, *also_outside}, key=abs) for fit in self._fits(total - extra)]
        return max((fit for fit in fits if fit.score > 0), key=lambda fit: fit.score, default=None)

    def printed_sum(self) -> int | None:
        """What the likeliest tax lines add up to, if the VAT is a tenth of the base."""
        if not (self._supplies and self._vats):
            return None
        supply, vat, exempt = self._supplies[0], self._vats[0], self.as_printed().exempt
        if abs(supply.value / 10 - vat.value) > self._slack:
            return None
        return supply.value + vat.value + (exempt.value if exempt else 0)

    def _fits(self, total: int) -> Iterator[TaxLines]:
        if total <= 0:
            return
        exempts: list[Part | None] = [*self._exempts, *self._mended_exempts(total), None]
        for vat, exempt in product(self._vats, exempts):
            if not (exempt and exempt.amount is vat.amount):
                yield from self._with_vat(total - (exempt.value if exempt else 0), vat, exempt)
        for supply, exempt in product(self._supplies, exempts):
            yield from self._with_mended_vat(total - (exempt.value if exempt else 0), supply, exempt)
        for exempt in self._exempts:
            if exempt.value == total and exempt.amount.role is Role.EXEMPT:
                yield TaxLines(exempt=exempt)

    def _with_vat(self, taxed: int, vat: Part, exempt: Part | None) -> Iterator[TaxLines]:
        base = taxed - vat.value
        taken = (vat.amount, exempt.amount if exempt else None)
        supply = next((part for part in self._supplies if part.value == base and part.amount not in taken), None)
        is_labelled = vat.amount.role is Role.VAT
        if base >= 0 and abs(base / 10 - vat.value) <= self._slack:
            if supply or is_labelled:
                yield TaxLines(supply, vat, exempt)
        # A slip's 금액 lumps the taxable base and exempt goods together.
        elif supply and supply.amount.role in _LUMPING and is_labelled and not exempt and vat.value < base / 10:
            yield TaxLines(supply, vat)

    def _with_mended_vat(self, taxed: int, supply: Part, exempt: Part | None) -> Iterator[TaxLines]:
        """A base of 11,273 and a total of 12,400 tell that the VAT which was read as 1,12 is 1,127."""
        vat = taxed - supply.value
        if abs(supply.value / 10 - vat) <= self._slack:
            for line in with_role(self._amounts, Role.VAT):
                if not line.figure.clear and line.figure.could_be(vat):
                    yield TaxLines(supply, Part(line, vat, _MENDED), exempt)

    def _mended_exempts(self, total: int) -> list[Part]:
        """Likewise, what base and VAT leave of the total tells the exempt sum that was read as 27,57."""
        if not (self._supplies and self._vats):
            return []
        rest = total - self._supplies[0].value - self._vats[0].value
        lines = with_role(self._amounts, Role.EXEMPT)
        return [Part(line, rest, _MENDED) for line in lines if not line.figure.clear and line.figure.could_be(rest)]

    def as_printed(self) -> TaxLines:
        """The clearly read lines, for when they fit no total."""

        def first(role: Role) -> Part | None:
            found = [each for each in with_role(self._amounts, role) if each.sure and each.figure.clear]
            return Part(found[0], found[0].value, 1.0) if found else None

        return TaxLines(first(Role.SUPPLY), first(Role.VAT), first(Role.EXEMPT))
