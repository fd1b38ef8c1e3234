"""The parser's refusals and row problems, worded for the owner."""

from django.utils.translation import gettext_lazy as _

from bookkeeping.common.errors import RefusedError
from extraction.errors import BadFileError

_REFUSALS = {
    "empty": _("This file has no rows."),
    "too_large": _("A statement can be at most 30 MB."),
    "too_many_rows": _("A statement can have at most 200,000 rows."),
    "too_large_inside": _("This file is too large once opened. Copy just the table into a new workbook."),
    "unsupported": _("This is not an Excel, HTML or CSV file."),
    "damaged": _("This file is damaged or incomplete. Download it again."),
    "locked": _("This workbook is locked with a password. Save a copy without one."),
}
_PROBLEMS = {
    "date": _("The date cannot be read."),
    "date_ambiguous": _("The day and the month could be either way round. Write the year first."),
    "amount": _("The amount cannot be read as whole won."),
    "amount_ambiguous": _("The dot in the amount could mark thousands or decimals."),
    "foreign": _("The amount is not in won. Enter what the card company billed by hand."),
    "declined": _("The payment was declined."),
    "shifted": _("The row has more cells than the header."),
    "unclosed_quote": _("A quotation mark is not closed, so the rows after it ran into this one."),
    "future": _("The date is in the future."),
    "own_sale": _("The seller is this shop. Change the columns to import the file as sales."),
}


def refusal(error: BadFileError) -> RefusedError:
    return RefusedError(str(_REFUSALS[error.code]))


def problem(code: str) -> str:
    return str(_PROBLEMS[code])
