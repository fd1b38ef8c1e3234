"""Why a line or a table was not read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from extraction.statements import cells

_T = TypeVar("_T")

PROBLEMS = {
    "date": "the date {value!r} cannot be read",
    "date_ambiguous": "the date {value!r} could be day-first or month-first; write the year first",
    "year_ambiguous": "the date {value!r} could be in either of two years; write its year",
    "undated": "the charge {value!r} has no date; enter it by hand",
    "amount": "the amount {value!r} cannot be read as whole won",
    "amount_ambiguous": "the dot in the amount {value!r} could mark thousands or decimals; write it without one",
    "direction": "{value!r} does not say whether the money came in or went out",
    "foreign": "the amount is not in won ({value}); enter what the card company billed",
    "declined": "the payment was declined ({value})",
    "card_loan": "it is money borrowed ({value}), and not a purchase",
    "unclear_cancellation": "it is marked {value!r}, but the list does not say how much was paid in the end",
    "shifted": "it has more cells than the header; a separator inside a value needs quotes",
    "unclosed_quote": "a quotation mark is not closed, so the rows after it ran into this one",
    "unread_table": "the table {value!r} seems to hold transactions, and was not read",
    "unread_message": "the message {value!r} cannot be read as a purchase",
    "payout_list": "this lists card companies' payouts, which are not sales; download the approvals (승인내역)",
}
# Why a table that no layout describes is not taken on trust.
# The least of them: nothing says that it lists purchases, and nothing suggests that it does not.
UNNAMED_KIND = "unnamed_kind"
DOUBTS = {
    UNNAMED_KIND: "the header does not say what kind of list this is; its rows are read as purchases",
    "unsure_kind": "this may list sales, invoices or bank transactions, and its header does not say which",
    "unsure_price": "it shows this month's instalments, and not what the purchases cost; download the list of use",
    "repeated_rows": "it lists some purchases twice, as approved (승인) and as posted (매입)",
    "unsure_sign": "nothing says which of the amounts are spending and which are money received",
}


@dataclass(frozen=True)
class Problem:
    number: int
    code: str
    value: str = ""

    @property
    def message(self) -> str:
        return PROBLEMS[self.code].format(value=self.value)


class UnreadableError(Exception):
    def __init__(self, code: str, value: str = "") -> None:
        super().__init__(code, value)
        self.code, self.value = code, value[:80]


def parsed(role: str, text: str, parse: Callable[[str], _T]) -> _T:
    try:
        return parse(text)
    except cells.UnclearYearError:
        raise UnreadableError("year_ambiguous", text) from None
    except cells.AmbiguousError:
        raise UnreadableError(f"{role}_ambiguous", text) from None
    except ValueError:
        raise UnreadableError(role, text) from None
