"""Explain the whole paper on the assumption of one total, and score the explanation.

An explanation gives every figure a place: a print of the total, a subtotal, a discount, one of the payments, a tax
line, or aside. Its score is the worth of the equations that hold, plus how well each figure's role suits its place.

Take 합계 12,000, 할인 2,000, 결제금액 10,000 and 카드 10,000, under items of 12,000. A total of 10,000 explains all
of it: 12,000 is a subtotal, and two equations hold. A total of 12,000 has the items too, but must take the discount
for a payment and 결제금액 for a part, or leave them aside, and each of those suits badly. So 10,000 wins by far.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log

from extraction.reader.amounts import Amount, with_role
from extraction.reader.item_sum import ItemSums, Sum
from extraction.reader.item_table import Line
from extraction.reader.labels import Role
from extraction.reader.places import COSTS, GAINS, Place
from extraction.reader.steps import steps_by_sum
from extraction.reader.tax_lines import TaxLines, TaxSums
from extraction.reader.tenders import Payment, Tenders
from extraction.reading import Support

FINAL = (Role.DUE, Role.APPROVED, Role.CARD, Role.CASH, Role.OTHER_TENDER, Role.TENDERED)


@dataclass(frozen=True)
class Candidate:
    """One explanation of the paper."""

    value: int
    prints: list[Amount]  # every line that can be read as this value, the likeliest first
    items: Sum | None
    tax: TaxLines | None
    payments: list[Payment] | None
    change_fits: bool
    derivation: list[Amount]  # a subtotal and the discounts and fees that lead from it to this value
    score: float = 0.0
    places: dict[Amount, Place] = field(default_factory=dict)  # of the figures that are not aside
    misread: list[Amount] = field(default_factory=list)  # prints of the total that are a digit off
    tax_is_of_total: bool = True  # and not of a subtotal or of one payment

    @property
    def read_outright(self) -> list[Amount]:
        return [each for each in self.prints if each.value == self.value]

    @property
    def settled(self) -> bool:
        """Is printed as due or paid, or follows from the discounts: no more of them can come."""
        return bool(self.derivation or self.payments or self.change_fits or with_role(self.prints, *FINAL))

    @property
    def is_named(self) -> bool:
        return any(each.suits[Place.TOTAL] > 0.5 for each in self.prints)

    @cached_property
    def support(self) -> list[Support]:
        """A line never supports itself: each kind needs print other than the total's own."""
        own = self.prints[0] if self.prints else None
        paid_by = [payment.amount for payment in self.payments or ()]
        tax_lines = [part.amount for part in self.tax.parts] if self.tax and self.tax_is_of_total else []
        found = {
            Support.ITEMS: self.items is not None,
            Support.TAX: any(line is not own for line in tax_lines),
            Support.TENDERS: self.change_fits or any(line is not own for line in paid_by),
            Support.DISCOUNT: bool(self.derivation),
            Support.REPEATED: any(each is not own and each not in paid_by for each in self.read_outright),
        }
        return [support for support, holds in found.items() if holds]


@dataclass
class _Draft:
    """An explanation while it is put together."""

    total: int
    gain: float = 0.0
    places: dict[Amount, Place] = field(default_factory=dict)  # the lines that its equations use
    values: dict[int, Place] = field(default_factory=dict)  # further prints of these values have the same place
    derivation: list[Amount] = field(default_factory=list)
    items: Sum | None = None
    tax: TaxLines | None = None
    tax_is_of_total: bool = True

    def use(self, line: Amount, place: Place) -> None:
        self.places.setdefault(line, place)
        self.values.setdefault(line.value, place)

    def use_tax(self, tax: TaxLines, cost: float) -> None:
        self.gain += tax.gain - cost
        for place, part in tax.places.items():
            self.use(part.amount, place)

    def sums(self, *places: Place) -> list[int]:
        return [value for value, place in self.values.items() if place in places]


class Explainer:
    def __init__(self, amounts: Sequence[Amount], items: ItemSums, item_count: int) -> None:
        self.amounts, self.items = amounts, items
        self.tax, self.tenders = TaxSums(amounts, item_count), Tenders(amounts)
        among_items = [term for term in items.plain.counted if isinstance(term.source, Line)]
        self.steps = steps_by_sum(amounts, -sum(term.value for term in among_items if term.kind and term.value < 0))
        self._exempt_items_krw = sum(
            term.value for term in among_items if isinstance(term.source, Line) and term.source.exempt_mark
        )

    def explain(self, total: int) -> Candidate:
        """The best explanation with this total, which may assume that one line of the paper was not read."""
        drafts = [_Draft(total, values={total: Place.TOTAL})]
        plain = self._complete(drafts[0])
        for value, place in self._unread_lines(plain):
            drafts.append(_Draft(total, -COSTS["unread_line"], values={total: Place.TOTAL, value: place}))
        return max([plain, *map(self._complete, drafts[1:])], key=lambda each: each.score)

    def _unread_lines(self, plain: Candidate) -> set[tuple[int, Place]]:
        """A sum that is left aside would be explained by a discount, a fee or another payment that nobody read."""
        aside = [each for each in self.amounts if each not in plain.places and each.figure.looks_like_money]
        subtotals = {(each.value, Place.SUBTOTAL) for each in aside if each.suits[Place.SUBTOTAL] > 1}
        parts = {(each.value, Place.PAYMENT) for each in aside if each.suits[Place.PAYMENT] > 1}
        return subtotals | {(value, place) for value, place in parts if value < plain.value}

    def _complete(self, draft: _Draft) -> Candidate:
        self._add_steps(draft)
        self._add_payments(draft)
        self._add_items(draft)
        self._add_tax(draft)
        return self._place_the_rest(draft)

    def _add_steps(self, draft: _Draft) -> None:
        for start in sorted(self.amounts, key=lambda each: -each.suits[Place.SUBTOTAL]):
            steps = self.steps.get(draft.total - start.value)
            if not steps or start.value in draft.values or start in steps.lines or not start.value:
                continue
            below = {each.value for each in self.amounts if each.row.index >= start.row.index}
            score = steps.score - COSTS["step_above"] * any(step.value not in below for step in steps.lines)
            if start.may_be(Place.SUBTOTAL) and score + start.suits[Place.SUBTOTAL] > -GAINS["steps"] / 2:
                draft.gain += GAINS["steps"] + score
                draft.derivation = draft.derivation or [start, *steps.lines]
                draft.use(start, Place.SUBTOTAL)
                for line in steps.lines:
                    draft.use(line, Place.VAT if line.role is Role.VAT else Place.STEP)

    def _add_payments(self, draft: _Draft) -> None:
        paid = self.tenders.equations.get(draft.total)
        if paid and not paid.places.keys() & draft.places.keys():
            draft.gain += GAINS["payments"]
            for line, place in paid.places.items():
                draft.use(line, place)

    def _add_items(self, draft: _Draft) -> None:
        draft.items = self.items.reaching(draft.total)
        reached = draft.items or next(filter(None, map(self.items.reaching, draft.sums(Place.SUBTOTAL))), None)
        if not reached:
            return
        draft.gain += max(GAINS["items"] - reached.cost, 0)
        if reached.value not in draft.values:  # within the tolerance, so another total may fit exactly
            draft.gain -= COSTS["rounding"]
        counted = {term.figure: term for term in reached.counted}
        for line in self.amounts:
            if (term := counted.get(line.figure)) and term.kind != "tax":
                draft.places.setdefault(line, Place.STEP if term.kind else Place.ASIDE)

    def _add_tax(self, draft: _Draft) -> None:
        outside = [term.value for term in draft.items.counted if term.kind in ("deposit", "fee")] if draft.items else []
        tax = self.tax.reaching(draft.total, [*outside, self._exempt_items_krw])
        others = filter(None, map(self.tax.reaching, draft.sums(Place.SUBTOTAL, Place.PAYMENT)))
        other = max(others, key=lambda each: each.score, default=None)
        # A bill and its card slip may each have tax lines, and then both count.
        if other and other.score > COSTS["tax_on_other_sum"] and not (tax and other.shares_lines_with(tax)):
            draft.tax, draft.tax_is_of_total = other, False
            draft.use_tax(other, COSTS["tax_on_other_sum"])
        if tax:
            draft.tax, draft.tax_is_of_total = tax, True
            draft.use_tax(tax, 0)

    def _place_the_rest(self, draft: _Draft) -> Candidate:
        score, places = draft.gain, {}
        prints, misread = [], []
        for line in self.amounts:
            place, fit = max(_options(line, draft), key=lambda option: option[1])
            score += fit
            is_print = line not in draft.places and _prints(line, draft.total)
            if is_print:
                prints.append(line)
            elif line not in draft.places and place in (Place.TOTAL, Place.ASIDE) and _is_misread(line, draft.total):
                misread.append(line)
            if is_print or place is not Place.ASIDE:
                places[line] = Place.TOTAL if is_print else place
        # With no VAT, the base or the exempt sum may be the only print of the total.
        if not prints and draft.tax and draft.tax_is_of_total and draft.derivation:
            prints = [part.amount for part in draft.tax.parts if part.value == draft.total]
        prints.sort(key=lambda each: (each.value != draft.total, -each.suits[Place.TOTAL]))
        if prints:
            score += GAINS["printed"] + log(prints[0].figure.readings[draft.total])
            score += min(max(each.suits[Place.TOTAL] for each in prints), 0)
        elif misread and _is_pinned_by_tax(draft):
            score += GAINS["printed"]  # less the cost of the wrong digit, which is counted above
        payments = self.tenders.reaching(draft.total)
        if payments and any(places.get(each.amount) in (Place.STEP, Place.SUBTOTAL) for each in payments):
            payments = None
        change_fits = Place.CHANGE in draft.places.values()
        candidate = Candidate(draft.total, prints, draft.items, draft.tax, payments, change_fits, draft.derivation)
        return replace(candidate, score=score, places=places, misread=misread, tax_is_of_total=draft.tax_is_of_total)


def _prints(line: Amount, total: int) -> bool:
    if total == 0:  # tills print a row of 0 for each way of paying that was not used
        return line.value == 0 and line.role in (Role.DUE, Role.TOTAL)
    return total in line.figure.readings and line.may_be(Place.TOTAL)


def _is_pinned_by_tax(draft: _Draft) -> bool:
    """Base and VAT add up to it to the won. A sum with odd won does not count, since tills round those off."""
    return bool(draft.tax and draft.tax_is_of_total and draft.tax.supply and draft.tax.exact) and draft.total % 10 == 0


def _is_misread(line: Amount, total: int) -> bool:
    return line.suits[Place.TOTAL] > 1 and line.figure.could_be(total)


def _options(line: Amount, draft: _Draft) -> Iterator[tuple[Place, float]]:
    """The places that a line could have, each with what it adds to the score."""
    if line in draft.places:
        yield draft.places[line], line.suits[draft.places[line]] if line.value else 0
        return
    yield Place.ASIDE, 0
    if not line.value and not _prints(line, draft.total):
        return
    slip = COSTS["clear_misreading" if line.figure.clear else "doubtful_misreading"]
    for value, place in draft.values.items():
        if value in line.figure.readings:
            yield place, line.suits[place] + log(line.figure.readings[value])
        elif line.figure.could_be(value):
            yield place, line.suits[place] - slip
