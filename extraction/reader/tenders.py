"""The payments, net of change, add up to the total."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from extraction.reader.amounts import Amount, with_role
from extraction.reader.labels import SURE, Role, cues_in
from extraction.reader.places import GAINS, Place
from extraction.reader.wording import letters
from extraction.schema import PaymentMethod

METHODS: dict[Role, PaymentMethod] = {
    Role.CARD: "card",
    Role.CASH: "cash",
    Role.OTHER_TENDER: "other",
    Role.POINTS: "other",
}
_MAX_LINES = 10
_MAX_PAYMENTS = 4


class Payment(NamedTuple):
    amount: Amount
    method: PaymentMethod
    value: int


class Paid(NamedTuple):
    """An equation: these lines, less the change, make the total."""

    places: dict[Amount, Place]
    payments: list[Payment]

    @property
    def score(self) -> float:
        return GAINS["payments"] + sum(line.suits[place] for line, place in self.places.items())


def _method(amount: Amount) -> PaymentMethod:
    if amount.role in (Role.APPROVED, Role.DUE):
        return "card"
    cues = cues_in(letters(amount.label))
    # A card named after no bank is a shop's own prepaid card.
    if amount.role is Role.CARD and cues["card"] and not (amount.meaning.term or cues["bank"] or cues["bank_card"]):
        return "other"
    return METHODS.get(amount.role, "other")


def _suited(amounts: Sequence[Amount], place: Place) -> list[Amount]:
    lines = [each for each in amounts if each.value and each.may_be(place)]
    return sorted(lines, key=lambda each: -each.suits[place])[:_MAX_LINES]


class Tenders:
    def __init__(self, amounts: Sequence[Amount]) -> None:
        self._amounts = amounts
        self._lines = [each for each in with_role(amounts, *METHODS) if each.value]
        self._changes = [each for each in _suited(amounts, Place.CHANGE) if each.suits[Place.CHANGE] > -2]
        self.equations: dict[int, Paid] = {}
        for total, paid in (*self._split_payments(), *self._with_change()):
            if paid.score > (self.equations[total].score if total in self.equations else 0):
                self.equations[total] = paid

    def _split_payments(self) -> Iterator[tuple[int, Paid]]:
        discounts = {each.value for each in with_role(self._amounts, Role.DISCOUNT) if each.sure}
        lines = [
            each
            for each in _suited(self._amounts, Place.PAYMENT)
            if each.value not in discounts or (each.sure and each.role is not Role.DISCOUNT)
        ]
        lines.sort(key=lambda each: each.row.index)
        for size in range(2, _MAX_PAYMENTS + 1):
            for some in combinations(lines, size):
                if _are_separate_payments(some):
                    payments = [Payment(line, _method(line), line.value) for line in some]
                    paid = Paid(dict.fromkeys(some, Place.PAYMENT), payments)
                    yield sum(line.value for line in some), paid
                    yield from self._less_change(paid)

    def _with_change(self) -> Iterator[tuple[int, Paid]]:
        for line, change in product(_suited(self._amounts, Place.HANDED_OVER), self._changes):
            for given in change.figure.readings:
                if line is not change and (total := line.value - given) > 0:
                    payments = [Payment(each, _method(each), total) for each in self._lines if each.value == line.value]
                    yield total, Paid({line: Place.HANDED_OVER, change: Place.CHANGE}, payments[:1])

    def _less_change(self, paid: Paid) -> Iterator[tuple[int, Paid]]:
        giver = min(paid.payments, key=lambda payment: (payment.method != "cash", payment.method == "card"))
        for change in with_role(self._changes, Role.CHANGE):
            if change.value < giver.value:
                net = [each._replace(value=each.value - change.value * (each is giver)) for each in paid.payments]
                yield sum(each.value for each in net), Paid(paid.places | {change: Place.CHANGE}, net)

    def reaching(self, total: int) -> list[Payment] | None:
        """The fewest lines that pay the total, since one payment is often printed twice."""
        singles = [line for line in self._lines if total in line.figure.readings]
        if singles:
            best = max(singles, key=lambda line: (line.meaning.term != "현금영수증", line.chance(*METHODS)))
            return [Payment(best, _method(best), total)]
        paid = self.equations.get(total)
        return (paid.payments or None) if paid else None

    def change_reaches(self, total: int) -> bool:
        return total in self.equations and Place.CHANGE in self.equations[total].places.values()

    def as_printed(self, total: int) -> list[Payment]:
        """The clearly read payments, where they contradict the total."""
        lines = {
            (_method(line), line.value): line
            for line in self._lines
            if line.chance(*METHODS) >= SURE and line.figure.clear and line.figure.looks_like_money
        }
        if any(not line.figure.clear and line.sure for line in self._lines):
            return []
        payments = [Payment(line, method, value) for (method, value), line in lines.items()]
        # A voucher or points may pay any part, and the rest is then out of view or unread.
        if all(payment.method == "other" for payment in payments) and sum(each.value for each in payments) < total:
            return []
        # Round cash above the total is what was handed over, with the change not printed or not read.
        only_cash = len(payments) == 1 and payments[0].method == "cash"
        change_is_clear = any(each.sure and each.figure.clear for each in self._changes)
        if only_cash and not change_is_clear and payments[0].value > total and payments[0].value % 1000 == 0:
            return []
        return payments


def _are_separate_payments(lines: Sequence[Amount]) -> bool:
    """Equal figures under different labels are one payment printed twice, and a total is no payment of itself."""
    roles_of: dict[int, set[Role]] = {}
    for line in lines:
        roles_of.setdefault(line.value, set()).add(line.role)
    is_named = any(line.role in (*METHODS, Role.APPROVED, Role.DUE) for line in lines)
    has_one_sign = len({line.figure.negative for line in lines if line.role is not Role.POINTS}) < 2
    return is_named and has_one_sign and all(len(roles) == 1 or roles <= METHODS.keys() for roles in roles_of.values())
