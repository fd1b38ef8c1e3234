"""What makes a row the same row when its list is downloaded again, or opened and saved in a spreadsheet."""

from collections import Counter
from datetime import date

from bookkeeping.statements.mapping import digest
from bookkeeping.statements.models import Source, StatementRow
from extraction.statements.layouts import LAYOUTS, label

_ENOUGH_AGREEMENTS = 2
_DECLARED = {layout.key for layout in LAYOUTS}


class Keys:
    """Gives the rows of one file their keys. These are stored, so the way that one is made never changes.

    Identical rows are separate purchases, so a key is a row's identity and its place among those like it. The
    exception is a numbered invoice, which a list repeats for each of its items. The files of a zip may overlap, so each
    of them counts from one. The rows must come in the order of their days.
    """

    def __init__(self) -> None:
        self._day = date.min
        self._seen = Counter[tuple[str, str]]()
        self._given: set[str] = set()

    def of(self, row: StatementRow, released_layout: str = "", member: str = "") -> str | None:
        """None for a repeat. ``released_layout`` is what release 0.1 took the list for."""
        if row.day != self._day:
            self._day = row.day
            self._seen.clear()
            self._given.clear()
        identity = _of_transfer(row) if row.source == Source.BANK else _of_purchase_or_sale(row, released_layout)
        self._seen[member, identity] += 1
        is_numbered_invoice = row.source == Source.INVOICE and row.approval_number
        key = digest(f"{identity}\t{1 if is_numbered_invoice else self._seen[member, identity]}")
        if key in self._given:
            return None
        self._given.add(key)
        return key


def _of_purchase_or_sale(row: StatementRow, released_layout: str) -> str:
    mark = row.facts.approval or f"{row.business_number or label(row.merchant)}\t{row.time}\t{row.card_last4}"
    if row.is_month_total:  # two monthly lists can state one amount
        mark += f"\t{row.layout}\t{row.fee_krw}"
    return f"{row.channel or released_layout or row.layout}\t{row.day}\t{row.amount_krw}\t{mark}"


def _of_transfer(row: StatementRow) -> str:
    """The name counts only where no balance tells rows apart, since an owner can edit it at the bank."""
    name = label(row.merchant) if row.balance_krw is None else ""
    return "\t".join(
        map(str, (row.layout, row.account_last4, row.day, row.amount_krw, row.time, row.balance_krw, name))
    )


def is_same_transfer(row: StatementRow, other: StatementRow) -> bool:
    """Whether two bank rows of one day and amount are one, in downloads for which the owner picked other columns.

    Of the bank, account, minute and the balance, none that both show may differ. And two things must agree, for which
    the name counts too. So 50,000 to 한빛상회 at 09:12 is the one at 09:12 that left 1,200,000, but a row
    that shows only a name is not, unless both files name the account: two accounts can pay one name on one day.
    """
    ours, theirs = _marks(row), _marks(other)
    shown = [[mark is None for mark in marks] for marks in (ours, theirs)]
    if row.layout == other.layout and shown[0] == shown[1]:
        return False  # their keys would have told
    if len({_bank_of(row), _bank_of(other)} - {""}) > 1:
        return False
    compared = [our == their for our, their in zip(ours, theirs, strict=True) if None not in (our, their)]
    has_same_name = bool(row.merchant) and label(row.merchant) == label(other.merchant)
    return all(compared) and len(compared) + has_same_name >= _ENOUGH_AGREEMENTS


def _bank_of(row: StatementRow) -> str:
    """Empty if the layout does not tell. An app that gathers several banks' rows shows no balance."""
    return row.layout.split("_")[1] if row.layout in _DECLARED and row.balance_krw is not None else ""


def _marks(row: StatementRow) -> tuple[object, ...]:
    return row.account_last4 or None, row.time and row.time.replace(second=0), row.balance_krw
