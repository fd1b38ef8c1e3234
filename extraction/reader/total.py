"""Propose totals, explain the paper with each, and compare the explanations."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log

from extraction.reader.amounts import Amount, with_role
from extraction.reader.explanation import FINAL, Candidate, Explainer
from extraction.reader.item_sum import ItemSums
from extraction.reader.labels import Role
from extraction.reader.places import Place
from extraction.reader.steps import signed
from extraction.reading import Support

__all__ = ["Candidate", "Totals"]

MARGIN = 3.0  # the best explanation must be about twenty times as likely as any with another total
_MAX_AMOUNTS = 60
_MAX_PROPOSALS = 16
_LEAST_TOTAL_KRW = 100  # below it a figure is a count, or the tail of a larger one
_STEP_ROLES = (Role.DISCOUNT, Role.FEE, Role.DEPOSIT, Role.ROUNDING)


class Totals:
    def __init__(self, amounts: Sequence[Amount], items: ItemSums, item_count: int) -> None:
        likeliest = set(sorted(amounts, key=lambda each: -max(each.suits.values()))[:_MAX_AMOUNTS])
        self.amounts = [each for each in amounts if each in likeliest]
        self._explainer = Explainer(self.amounts, items, item_count)
        self.items, self.tax, self.tenders = items, self._explainer.tax, self._explainer.tenders

    @cached_property
    def explanations(self) -> list[Candidate]:
        """The best first. Some have a total that is printed nowhere in view."""
        values = dict.fromkeys([*self._printed_values(), *self._implied_values()])
        return sorted(map(self._explainer.explain, values), key=lambda each: -each.score)

    def _printed_values(self) -> list[int]:
        claims = [
            (line.suits[Place.TOTAL] + log(chance), value)
            for line in self.amounts
            for value, chance in line.figure.readings.items()
        ]
        return list(dict.fromkeys(value for _, value in sorted(claims, reverse=True)))[:_MAX_PROPOSALS]

    def _implied_values(self) -> Iterator[int]:
        """What the items, the tax lines, the payments or the discounts say that the total must be."""
        implied = [self.items.plain.value, self.tax.printed_sum() or 0]
        implied += [value for value in self.tenders.equations if self.tenders.change_reaches(value)][:3]
        implied += sorted(self.tenders.equations, key=lambda value: -self.tenders.equations[value].score)[:1]
        for start in with_role(self.amounts, Role.TOTAL, Role.SUBTOTAL, Role.AMOUNT)[:3]:
            implied.append(start.value + sum(map(signed, self.steps_below(start.row.index))))
        return (value for value in implied if value > 0)

    def steps_below(self, row_index: int) -> list[Amount]:
        steps = [each for each in with_role(self.amounts, *_STEP_ROLES) if each.row.index > row_index and each.value]
        return list({each.value: each for each in steps if each.chance(*_STEP_ROLES) > 0.6}.values())

    def best(self) -> Candidate | None:
        """The best explanation whose total is in view."""
        return next(filter(_is_credible, self.explanations), None)

    def close_to(self, chosen: Candidate) -> list[Candidate]:
        """Explanations with another total that do nearly as well as this one, or better."""
        return [each for each in self.explanations if each.value != chosen.value and each.score > chosen.score - MARGIN]

    def rivals(self, chosen: Candidate) -> list[Amount]:
        """Clearly printed totals that differ from the chosen one, where nothing on the receipt says why.

        One is passed over if the payment and the arithmetic both confirm the chosen total, or if it is a digit off and
        two other things do.
        """
        support = set(chosen.support)
        is_paid = Support.TENDERS in support or bool(with_role(chosen.read_outright, Role.APPROVED, Role.CARD))
        if is_paid and len(chosen.prints) > 1 and support & {Support.ITEMS, Support.TAX}:
            return []
        return [
            each
            for each in with_role(self.amounts, Role.DUE, Role.TOTAL, Role.APPROVED)
            if each.sure
            and each.figure.clear
            and each.figure.looks_like_money
            and each.value
            and (len(support) < 2 if each in chosen.misread else each not in chosen.places)
        ]

    def pending_steps(self, chosen: Candidate) -> bool:
        """Whether this figure leaves out a printed discount or fee, so that the real total lies further down."""
        return bool(self.pending_steps_krw(chosen))

    def pending_steps_krw(self, chosen: Candidate) -> int:
        if not chosen.prints:
            return 0
        if chosen.payments or chosen.change_fits or with_role(chosen.prints, *FINAL):
            return 0
        counted = {abs(term.value) for term in chosen.items.counted if term.kind} if chosen.items else set()
        counted |= {sum(counted), *(line.value for line in chosen.derivation)}
        last = max(each.row.index for each in chosen.prints)
        return sum(signed(step) for step in self.steps_below(last) if step.value not in counted)


def _is_credible(candidate: Candidate) -> bool:
    """With no label that names it, a figure needs an equation to stand as the total."""
    if not candidate.prints:
        return False
    own, support = candidate.prints[0], set(candidate.support)
    if 0 < candidate.value < _LEAST_TOTAL_KRW and not support & {Support.ITEMS, Support.DISCOUNT}:
        return False
    if not candidate.is_named:
        return bool(support & {Support.ITEMS, Support.TAX, Support.DISCOUNT})
    is_handed_over = own.role in (Role.TENDERED, Role.CASH)
    return bool(support) or not (is_handed_over or (own.value and not own.figure.looks_like_money))
