"""Choose among the possible readings of the items so that they add up to a printed total."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from extraction.reader.amounts import Amount
from extraction.reader.item_table import Line, Table
from extraction.reader.labels import Role, meaning_of
from extraction.schema import AdjustmentKind
from extraction.validation import TOLERANCE_KRW

# A choice costs minus the log of its chance. The budget allows about two doubtful digits.
_BUDGET = 7.0
_MAX_SUMS = 3000
_PROMOTION = re.compile(r"[0-9MN]\+[0-9MN]|행사|[0-9][천만]|[0-9]%|증정|덤|세일|특가|point", re.IGNORECASE)
_KINDS: dict[Role, AdjustmentKind] = {
    Role.DISCOUNT: "discount",
    Role.POINTS: "discount",
    Role.FEE: "fee",
    Role.DEPOSIT: "deposit",
    Role.ROUNDING: "rounding",
    Role.VAT: "tax",
}


class Term(NamedTuple):
    """One way to count a printed line. With no ``kind`` it is an item."""

    source: Line | Amount
    value: int
    kind: AdjustmentKind | None
    cost: float
    counted: bool = True


@dataclass(frozen=True)
class Sum:
    terms: tuple[Term, ...]
    cost: float

    @property
    def counted(self) -> list[Term]:
        return [term for term in self.terms if term.counted]

    @property
    def value(self) -> int:
        return sum(term.value for term in self.counted)


class ItemSums:
    """Every total that the printed lines can make. Each figure used is one that the recogniser saw."""

    def __init__(self, table: Table, summary: Sequence[Amount], refund: bool) -> None:
        sign = -1 if refund and sum(line.amount.signed for line in table.lines) < 0 else 1
        choices = [_line_terms(line, sign) for line in table.lines] + _summary_choices(summary, table)
        self.plain = Sum(tuple(terms[0] for terms in choices), 0.0)
        self._sums = {0: Sum((), 0.0)} if table.lines else {}
        for terms in choices:
            grown: dict[int, Sum] = {}
            for value, so_far in self._sums.items():
                for term in terms:
                    reached, cost = value + term.value * term.counted, so_far.cost + term.cost
                    if cost <= _BUDGET and (reached not in grown or cost < grown[reached].cost):
                        grown[reached] = Sum((*so_far.terms, term), cost)
            self._sums = dict(sorted(grown.items(), key=lambda pair: pair[1].cost)[:_MAX_SUMS])

    def reaching(self, total: int) -> Sum | None:
        """A reading that hits the total exactly, or an unforced one within the tolerance."""
        near = [self._sums.get(total + off) for off in range(-TOLERANCE_KRW, TOLERANCE_KRW + 1)]
        fits = [each for each in near if each and (each.value == total or each.cost < 1)]
        return min(fits, key=lambda each: (each.value != total, each.cost), default=None)


def _line_terms(line: Line, sign: int) -> list[Term]:
    """The plain reading comes first."""
    figure, meaning = line.amount, meaning_of(line.name)
    role = meaning.role if meaning.likeness >= 0.75 else Role.UNKNOWN
    negative = figure.signed * sign < 0
    bare = line.price is None and line.quantity is None
    if negative or (role in (Role.DISCOUNT, Role.ROUNDING) and bare):
        kind: AdjustmentKind = _KINDS[role] if role in (Role.ROUNDING, Role.DEPOSIT) else "discount"
        terms = [Term(line, -value, kind, -log(chance)) for value, chance in figure.readings.items()]
        # Some tills print a discount that the item's amount already allows for.
        terms.append(Term(line, -figure.value, kind, 0.6, counted=False))
        return terms if negative else [*terms, Term(line, figure.value, None, 2)]

    as_kind = _KINDS[role] if role in (Role.FEE, Role.DEPOSIT) and bare and meaning.likeness >= 0.8 else None
    readings = {figure.value: 1.0} if line.proven else dict(figure.readings)
    if not line.proven and line.price and _misprint_of(line, expected := line.product or line.price.value):
        readings[expected] = max(readings.get(expected, 0), 0.2)
    terms = [Term(line, value, as_kind, -log(chance)) for value, chance in readings.items()]
    if line.option and figure.value:  # an option's price may be inside its item's
        terms.append(Term(line, figure.value, None, 1, counted=False))
    elif not line.clear and figure.confidence < 0.6 and bare:  # a speck read as a number
        terms.append(Term(line, figure.value, None, 3, counted=False))
    # A minus sign is easily lost. A promotion's line has no price or quantity, and names its terms.
    if bare and figure.value and _PROMOTION.search(line.name):
        terms.append(Term(line, -figure.value, "discount", 2))
    return terms


def _misprint_of(line: Line, expected: int) -> bool:
    """Whether a doubtful amount could be the price × quantity beside it, misread."""
    return not line.amount.clear and expected != line.amount.value


def _summary_choices(summary: Sequence[Amount], table: Table) -> list[list[Term]]:
    """Lines below the items may add to them, repeat each other, or only inform."""
    choices = []
    seen = {-line.amount.signed for line in table.lines if line.amount.negative}
    seen.add(sum(line.amount.value for line in table.lines if line.amount.negative))
    for amount in [each for each in summary if each.role in _KINDS and each.value][:12]:
        kind = _KINDS[amount.role]
        sign = -1 if kind in ("discount", "rounding") or (kind == "deposit" and amount.figure.negative) else 1
        terms = [Term(amount, sign * value, kind, -log(chance)) for value, chance in amount.figure.readings.items()]
        left_out = Term(amount, sign * amount.value, kind, 0.0, counted=False)
        if amount.value in seen or amount.role in (Role.VAT, Role.POINTS) or amount.meaning.likeness < 0.75:
            choices.append([left_out, *(term._replace(cost=term.cost + 0.3) for term in terms)])
        else:
            choices.append([*terms, left_out._replace(cost=0.3)])
        seen.add(amount.value)
    return choices
