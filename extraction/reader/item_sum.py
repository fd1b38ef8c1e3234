"""Choose among the possible readings of the items so that they add up to a printed total."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from extraction.reader.amounts import Amount
from extraction.reader.figures import Figure
from extraction.reader.item_table import Line, Table
from extraction.reader.labels import SURE, Role, meaning_of
from extraction.schema import AdjustmentKind
from extraction.validation import TOLERANCE_KRW

# A choice costs minus the log of its chance. The budget allows about two doubtful digits.
_BUDGET = 7.0
_MAX_SUMS = 600
_MAX_ADJUSTMENTS = 12
# A row is counted against its label only if the labeller gave that this much chance. Otherwise any clear
# mismatch could be explained away by leaving a line out.
_POSSIBLE = 0.04
_INSIDE_ITEM = 0.6  # some tills print a discount that the item's amount already allows for
_INSIDE_DISH = 1.0  # and an option's price may be inside its dish's
_ONLY_INFORMS = 0.3
_PRODUCT_FOR_AMOUNT = 0.2  # the chance that price × quantity is right where the amount is doubtful
_KINDS: dict[Role, AdjustmentKind] = {
    Role.DISCOUNT: "discount",
    Role.ITEM_DISCOUNT: "discount",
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

    @property
    def figure(self) -> Figure:
        return self.source.amount if isinstance(self.source, Line) else self.source.figure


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

    @property
    def has_items(self) -> bool:
        return any(term.counted and term.kind is None for term in self.terms)


class _Path(NamedTuple):
    """A sum so far, as its last term and the path before that."""

    cost: float
    last: Term | None = None
    before: "_Path | None" = None

    def terms(self) -> tuple[Term, ...]:
        found = []
        path = self
        while path.last and path.before:
            found.append(path.last)
            path = path.before
        return tuple(reversed(found))


class ItemSums:
    """Every total that the printed lines can make. Each figure used is one that the recogniser saw."""

    def __init__(self, table: Table, summary: Sequence[Amount], refund: bool) -> None:
        sign = -1 if refund and sum(line.amount.signed for line in table.lines) < 0 else 1
        as_item = {line.amount: line.chance for line in table.spare_lines}
        summary = [each for each in summary if each.chance(*_KINDS) > as_item.get(each.figure, 0)]
        adjustments = _summary_choices(summary, table, all_negative=sign < 0)
        adjusting = {terms[0].figure for terms in adjustments}
        lines = [*table.lines, *(line for line in table.spare_lines if line.amount not in adjusting)]
        lines.sort(key=lambda line: line.amount.row.index)
        choices = [_line_terms(line, sign) for line in lines] + adjustments
        self.plain = Sum(tuple(terms[0] for terms in choices), 0.0)
        self._paths: dict[int, _Path] = {0: _Path(0.0)} if table.lines else {}
        for terms in choices:
            self._paths = _extended(self._paths, terms)

    def reaching(self, total: int) -> Sum | None:
        """A reading that hits the total exactly, or an unforced one within the tolerance."""
        near = [self._paths.get(total + off) for off in range(-TOLERANCE_KRW, TOLERANCE_KRW + 1)]
        unforced = min((each for each in near if each and each.cost < 1), key=lambda each: each.cost, default=None)
        path = self._paths.get(total) or unforced
        found = Sum(path.terms(), path.cost) if path else None
        return found if found and found.has_items else None


def _extended(paths: dict[int, _Path], terms: Sequence[Term]) -> dict[int, _Path]:
    """The cheapest way to each sum after one more line."""
    grown: dict[int, _Path] = {}
    for term in terms:
        added = term.value * term.counted
        for value, path in paths.items():
            cost = path.cost + term.cost
            if cost > _BUDGET:
                break
            rival = grown.get(value + added)
            if rival is None or cost < rival.cost:
                grown[value + added] = _Path(cost, term, path)
    return dict(sorted(grown.items(), key=lambda pair: pair[1].cost)[:_MAX_SUMS])


def _line_terms(line: Line, sign: int) -> list[Term]:
    """The ways to count one line, the plainest first."""
    figure = line.amount
    is_negative = figure.signed * sign < 0
    # A minus sign is easily lost, so the labeller's word counts too.
    discount_chance = 1.0 if is_negative else min(line.discount_chance, 0.9)
    terms: list[Term] = []
    if discount_chance > _POSSIBLE:
        terms += _with_odds(_as_discount(line), discount_chance)
    if 1 - discount_chance > _POSSIBLE:
        terms += _with_odds(_as_item(line), 1 - discount_chance)
    terms = _with_odds(terms, line.chance)
    if 1 - line.chance > _POSSIBLE:
        terms += _with_odds([Term(line, figure.value, None, 0, counted=False)], 1 - line.chance)
    return sorted(terms, key=lambda term: term.cost)


def _with_odds(terms: list[Term], chance: float) -> list[Term]:
    """Adds the cost of taking this side of a choice, which is nothing for the likelier side."""
    cost = max(log(max(1 - chance, 1e-6) / chance), 0)
    return [term._replace(cost=term.cost + cost) for term in terms]


def _named_kind(line: Line) -> AdjustmentKind | None:
    meaning = meaning_of(line.name)
    is_named = meaning.likeness >= SURE and meaning.role in (Role.FEE, Role.DEPOSIT, Role.ROUNDING)
    return _KINDS[meaning.role] if is_named and line.price is None and line.quantity is None else None


def _as_discount(line: Line) -> list[Term]:
    kind = _named_kind(line) or "discount"
    terms = [Term(line, -value, kind, -log(chance)) for value, chance in line.amount.readings.items()]
    return [*terms, Term(line, -line.amount.value, kind, _INSIDE_ITEM, counted=False)]


def _as_item(line: Line) -> list[Term]:
    figure = line.amount
    readings = {figure.value: 1.0} if line.proven else dict(figure.readings)
    if line.price and not line.clear:
        expected = line.product or line.price.value
        readings[expected] = max(readings.get(expected, 0), _PRODUCT_FOR_AMOUNT)
    terms = [Term(line, value, _named_kind(line), -log(chance)) for value, chance in readings.items()]
    if line.option and figure.value:
        terms.append(Term(line, figure.value, None, _INSIDE_DISH, counted=False))
    return terms


def _summary_choices(summary: Sequence[Amount], table: Table, *, all_negative: bool) -> list[list[Term]]:
    """Lines below the items may add to them, repeat each other, or only inform."""
    choices = []
    discounts = [line.amount.value for line in table.lines if line.amount.negative]
    seen = {*discounts, sum(discounts)}
    adjusting = [each for each in summary if each.value and each.chance(*_KINDS) > _POSSIBLE]
    for amount in adjusting[:_MAX_ADJUSTMENTS]:
        role = max(_KINDS, key=amount.chance)
        kind = _KINDS[role]
        is_taken_back = amount.figure.negative and (kind == "deposit" or (kind == "fee" and not all_negative))
        sign = -1 if kind in ("discount", "rounding") or is_taken_back else 1
        terms = [Term(amount, sign * value, kind, -log(chance)) for value, chance in amount.figure.readings.items()]
        terms = _with_odds(terms, amount.chance(*_KINDS))
        left_out = Term(amount, sign * amount.value, kind, 0.0, counted=False)
        if amount.value in seen or role in (Role.VAT, Role.POINTS) or amount.role is not role:
            choices.append([left_out, *(term._replace(cost=term.cost + _ONLY_INFORMS) for term in terms)])
        else:
            choices.append([*terms, left_out._replace(cost=_ONLY_INFORMS)])
        seen.add(amount.value)
    return choices
