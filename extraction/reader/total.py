"""Choose the total: of the figures that are printed, the one that satisfies most of the receipt's equations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import log

from extraction.reader.amounts import Amount, with_role
from extraction.reader.item_sum import ItemSums, Sum
from extraction.reader.item_table import Line
from extraction.reader.labels import Role
from extraction.reader.tax_lines import TaxLines, TaxSums
from extraction.reader.tenders import Payment, Tenders
from extraction.reading import Support

# How strongly a label says "this is what the purchase cost".
_CLAIMS = {
    Role.DUE: 3.0,
    Role.TOTAL: 2.4,
    Role.APPROVED: 2.2,
    Role.CARD: 1.5,
    Role.SUBTOTAL: 1.2,
    Role.AMOUNT: 1.2,
    Role.CASH: 1.0,
    Role.OTHER_TENDER: 1.0,
    Role.TENDERED: 0.8,
    Role.UNKNOWN: 0.0,
}
_SUPERSEDED_COST = 4  # in score; more than any one kind of support is worth
_SIGNS = {Role.DISCOUNT: -1, Role.POINTS: -1, Role.ROUNDING: -1, Role.FEE: 1, Role.DEPOSIT: 1, Role.VAT: 1}


@dataclass(frozen=True)
class Candidate:
    value: int
    prints: list[Amount]  # every line that can be read as this value, the likeliest first
    items: Sum | None
    tax: TaxLines | None
    payments: list[Payment] | None
    change_fits: bool
    derivation: list[Amount]  # a subtotal and the discounts and fees that lead from it to this value

    @property
    def read_outright(self) -> list[Amount]:
        return [each for each in self.prints if each.value == self.value]

    @property
    def settled(self) -> bool:
        """Is printed as due or paid, or follows from the discounts: no more of them can come."""
        final = (Role.DUE, Role.APPROVED, Role.CARD, Role.CASH, Role.OTHER_TENDER, Role.TENDERED)
        return bool(self.derivation or self.payments or self.change_fits or with_role(self.prints, *final))

    @property
    def only_handed_over(self) -> bool:
        named = with_role(self.prints, Role.DUE, Role.TOTAL, Role.APPROVED, Role.SUBTOTAL, Role.AMOUNT)
        return not (named or self.items or self.tax or self.change_fits)

    @property
    def claim(self) -> float:
        return max(
            _CLAIMS.get(each.role, 0) * (1 if each.sure else 0.6) + 0.5 * log(each.figure.readings[self.value])
            for each in self.prints
        )

    @property
    def is_labelled_due(self) -> bool:
        return self.claim >= _CLAIMS[Role.DUE]

    @property
    def support(self) -> list[Support]:
        """A line never supports itself: each kind needs print other than the total's own."""
        own = self.prints[0]
        paid_by = [payment.amount for payment in self.payments or ()]
        found = {
            Support.ITEMS: self.items is not None,
            Support.TAX: self.tax is not None and any(part.amount is not own for part in self.tax.parts),
            Support.TENDERS: self.change_fits or any(line is not own for line in paid_by),
            Support.DISCOUNT: bool(self.derivation),
            Support.REPEATED: any(each is not own and each not in paid_by for each in self.read_outright),
        }
        return [support for support, holds in found.items() if holds]

    @property
    def score(self) -> float:
        weights = {
            Support.ITEMS: 2.0,
            Support.TAX: 3.0,
            Support.TENDERS: 1.5,
            Support.DISCOUNT: 2.5,
            Support.REPEATED: 1.0,
        }
        agreement = sum(weights[each] for each in self.support) + 0.3 * min(len(self.read_outright), 4)
        return self.claim + agreement - 0.3 * (self.items.cost if self.items else 0)


def _before_discounts(candidates: Sequence[Candidate]) -> set[int]:
    """What comes before a discount is not the total, however often it is printed.

    With 합계 12,000, 할인 2,000 and 받을금액 10,000, the 12,000 is superseded. But if it is the 12,000 that is
    due, taxed and paid, the discount was one of the tenders, and it stands.
    """
    discounted = [each for each in candidates if each.derivation]
    superseded = {each.derivation[0].value for each in discounted if each.tax or each.is_labelled_due}
    if not any(each.tax for each in discounted):
        superseded -= {each.value for each in candidates if each.tax and each.is_labelled_due and each.payments}
    return superseded


class Totals:
    def __init__(self, amounts: Sequence[Amount], items: ItemSums, item_count: int) -> None:
        self.amounts, self.items = amounts, items
        self.tax, self.tenders = TaxSums(amounts, item_count), Tenders(amounts)
        self._steps = [each for each in with_role(amounts, *_SIGNS) if each.value][:8]
        self._item_discounts = -sum(
            t.value for t in items.plain.counted if isinstance(t.source, Line) and t.kind and t.value < 0
        )

    def best(self) -> Candidate | None:
        claimed = [each for each in with_role(self.amounts, *_CLAIMS, Role.EXEMPT) if each.value or each.sure][:60]
        values = dict.fromkeys(value for each in claimed for value in each.figure.readings)
        candidates = [self._candidate(value, claimed) for value in values]
        gave_change = any(each.value for each in with_role(self.amounts, Role.CHANGE))
        candidates = [each for each in candidates if _is_credible(each) and not (gave_change and each.only_handed_over)]
        superseded = _before_discounts(candidates)
        return max(
            candidates, key=lambda each: each.score - _SUPERSEDED_COST * (each.value in superseded), default=None
        )

    def _candidate(self, value: int, claimed: list[Amount]) -> Candidate:
        prints = [each for each in claimed if value in each.figure.readings]
        prints.sort(key=lambda each: (each.value != value, -_CLAIMS.get(each.role, -1)))
        payments, items = self.tenders.reaching(value), self.items.reaching(value)
        outside = [each.value for each in payments or () if each.method == "other" and each.value != value]
        outside += [
            term.value for term in (items.counted if items else ()) if term.kind in ("deposit", "fee", "rounding")
        ]
        tax = self.tax.reaching(value, outside)
        return Candidate(value, prints, items, tax, payments, self.tenders.change_reaches(value), self._derive(value))

    def _derive(self, value: int) -> list[Amount]:
        for start in with_role(self.amounts, Role.TOTAL, Role.SUBTOTAL, Role.AMOUNT)[:6]:
            if steps := self._steps_between(start.value, value):
                return [start, *steps]
            if self._item_discounts and start.value - self._item_discounts == value:
                return [start]
        return []

    def _steps_between(self, start: int, end: int) -> tuple[Amount, ...]:
        if start == end:
            return ()
        for size in range(1, 6):
            for steps in combinations(self._steps, size):
                # VAT alone is the tax equation over again.
                if start + sum(_SIGNS[step.role] * step.value for step in steps) == end and any(
                    step.role is not Role.VAT for step in steps
                ):
                    return steps
        return ()

    def rivals(self, chosen: Candidate) -> list[Amount]:
        """Clearly printed totals that differ from the chosen one, where nothing on the receipt says why."""
        explained = {part.value for part in chosen.tax.parts} if chosen.tax else set()
        explained |= {payment.value for payment in chosen.payments or ()}
        if chosen.items:
            terms = chosen.items.counted
            explained.add(sum(term.value for term in terms if term.kind is None))
            explained.add(sum(term.value for term in terms if not isinstance(term.source, Amount)))
        approvals = with_role(self.amounts, Role.APPROVED)
        if sum(each.value for each in approvals) == chosen.value:  # a bill split over several cards
            explained |= {each.value for each in approvals}
        return [
            each
            for each in with_role(self.amounts, Role.DUE, Role.TOTAL, Role.APPROVED)
            if each.sure
            and each.figure.clear
            and each.figure.looks_like_money
            and each.value not in (0, *explained)
            and abs(each.value - chosen.value) > 10
            and not self._steps_between(each.value, chosen.value)
        ]

    def pending_steps(self, chosen: Candidate) -> bool:
        """Whether this figure leaves out a printed discount or fee, so that the real total lies further down."""
        if chosen.settled:
            return False
        if chosen.items and any(isinstance(t.source, Line) and t.kind and not t.counted for t in chosen.items.terms):
            return True
        counted = {abs(term.value) for term in chosen.items.counted if term.kind} if chosen.items else set()
        counted.add(sum(counted))
        last = max(each.row.index for each in chosen.prints)
        return any(
            step.row.index > last
            and step.value not in counted
            and step.role is not Role.VAT
            and step.meaning.likeness >= 0.75
            for step in self._steps
        )


def _is_credible(candidate: Candidate) -> bool:
    """With no label that names it, a figure needs an equation to stand as the total."""
    own, support = candidate.prints[0], set(candidate.support)
    if 0 < candidate.value < 100 and not support & {Support.ITEMS, Support.DISCOUNT}:
        return False  # a count, or the tail of a larger figure
    if own.role is Role.EXEMPT:
        return Support.DISCOUNT in support
    if own.role is Role.UNKNOWN or own.meaning.likeness < 0.7:
        return bool(support & {Support.ITEMS, Support.TAX}) or (Support.REPEATED in support and own.figure.grouped)
    if not support and (own.role in (Role.TENDERED, Role.CASH) or (own.value and not own.figure.looks_like_money)):
        return False
    return candidate.value > 0 or own.role in (Role.DUE, Role.TOTAL)
