"""The payments, net of change, add up to the total."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from extraction.reader.amounts import Amount, with_role
from extraction.reader.labels import Role
from extraction.reader.wording import letters
from extraction.schema import PaymentMethod

_METHODS: dict[Role, PaymentMethod] = {
    Role.CARD: "card",
    Role.CASH: "cash",
    Role.OTHER_TENDER: "other",
    Role.POINTS: "other",
}
_BANK_CARD = re.compile(
    r"^(카드|card)|신용|체크|직불|법인|credit|ic|비씨|bc|국민|kb|신한|삼성|현대|롯데|하나|우리|농협|nh|씨티|외환|기업|ibk|뱅크|수협|비자|visa|master"
)


class Payment(NamedTuple):
    amount: Amount
    method: PaymentMethod
    value: int


def _method(amount: Amount) -> PaymentMethod:
    # A card named after no bank is a shop's own prepaid card.
    if amount.role is Role.CARD and not amount.meaning.term and not _BANK_CARD.search(letters(amount.label)):
        return "other"
    return _METHODS.get(amount.role, "other")


class Tenders:
    def __init__(self, amounts: Sequence[Amount]) -> None:
        self._lines = [each for each in with_role(amounts, *_METHODS) if each.value][:8]
        # A membership benefit may be listed among the payments.
        self._benefits = [each for each in with_role(amounts, Role.DISCOUNT) if each.value][:3]
        self._handed_over = with_role(amounts, Role.TENDERED)
        self._changes = {value for each in with_role(amounts, Role.CHANGE) for value in each.figure.readings if value}

    def reaching(self, total: int) -> list[Payment] | None:
        """The fewest lines that pay the total, since one payment is often printed twice."""
        singles = [line for line in self._lines if total in line.figure.readings]
        if singles:
            best = max(singles, key=lambda line: (line.meaning.likeness >= 0.75, line.meaning.term != "현금영수증"))
            return [Payment(best, _method(best), total)]
        for size in (1, 2, 3, 4):
            for lines in combinations(self._lines + self._benefits, size):
                payments = [Payment(line, _method(line), line.value) for line in lines]
                excess = sum(payment.value for payment in payments) - total
                if lines[0] in self._lines and (excess == 0 or excess in self._changes):
                    giver = min(payments, key=lambda payment: (payment.method != "cash", payment.method == "card"))
                    if giver.value >= excess:
                        return [
                            each._replace(value=each.value - excess) if each is giver else each for each in payments
                        ]
        return None

    def change_reaches(self, total: int) -> bool:
        return any(line.value - total in self._changes for line in self._handed_over)

    def as_printed(self, total: int) -> list[Payment]:
        """The clearly read payments, for when they do not add up; points and guessed labels prove nothing."""
        lines = {
            (_method(line), line.value): line
            for line in self._lines
            if line.meaning.likeness >= 0.75
            and line.figure.clear
            and line.role is not Role.POINTS
            and line.figure.looks_like_money
        }
        payments = [Payment(line, method, value) for (method, value), line in lines.items()]
        # Round cash above the total is what was handed over, with the change not printed or not read.
        only_cash = len(payments) == 1 and payments[0].method == "cash" and not self._changes
        return [] if only_cash and payments[0].value > total and payments[0].value % 1000 == 0 else payments
