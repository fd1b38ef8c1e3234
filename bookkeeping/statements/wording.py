"""The parser's refusals, row problems and checks, worded for the owner."""

from django.utils.translation import gettext_lazy as _

from bookkeeping.common import lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from extraction.errors import BadFileError
from extraction.statements.reading import Check

_REFUSALS = {
    "empty": _("This file has no rows."),
    "too_large": _("A statement can be at most 30 MB."),
    "too_many_rows": _("A statement can have at most 200,000 rows."),
    "too_large_inside": _("This file is too large once opened. Copy just the table into a new workbook."),
    "too_many_files": _("A zip can hold at most 200 files."),
    "too_many_messages": _("These are too many messages at once. Paste them in parts."),
    "too_many_pages": _("A PDF can have at most 20 pages. Download the list as Excel."),
    "unsupported": _("This is not an Excel, CSV, PDF or zip file, card messages or an electronic invoice."),
    "pdf_no_text": _("This PDF is a picture, with no text to read. Download the list as Excel."),
    "pdf_no_table": _("This PDF has no table that can be read safely. Download the list as Excel."),
    "unsupported_cipher": _("This kind of secure mail cannot be opened. Import Hometax's list of invoices instead."),
    "damaged": _("This file is damaged or incomplete. Download it again."),
    "locked": _("This file is locked. Enter its password."),
    "wrong_password": _("That password does not open this file. Check it and enter it again."),
    "needs_year": _("This file's dates have no year. Say which year they are in."),
    "unknown_layout": _("No table with dates and amounts was found in this file."),
    "lost": lost_files.MISSING,
    "interrupted": _("The work on this file broke off several times. Try again, or divide the file by months."),
}
_PROBLEMS = {
    "date": _("The date cannot be read."),
    "date_ambiguous": _("The day and the month could be either way round. Write the year first."),
    "year_ambiguous": _("The date could be in either of two years. Enter this row by hand."),
    "undated": _("This charge has no date. Enter it by hand."),
    "direction": _("The row does not say whether the money came in or went out."),
    "unclear_cancellation": _("It is marked as cancelled, but the list does not say how much was paid in the end."),
    "unread_table": _("This table or file was not read. Save it as a file of its own and import that."),
    "unread_message": _("This message could not be read. If it is a purchase, enter it by hand."),
    "payout_list": _("This lists card companies' payouts, which are not sales. Download the approvals (승인내역)."),
    "amount": _("The amount cannot be read as whole won."),
    "amount_ambiguous": _("The dot in the amount could mark thousands or decimals."),
    "foreign": _("The amount is not in won. Enter what the card company billed by hand."),
    "declined": _("The payment was declined."),
    "card_loan": _("This is a cash advance or a card loan. It is money borrowed, and not a purchase."),
    "shifted": _("The row has more cells than the header."),
    "unclosed_quote": _("A quotation mark is not closed, so the rows after it ran into this one."),
    "future": _("The date is in the future."),
    "whose_invoice": _("Neither party of this invoice is this shop. Check the business number in the shop's profile."),
    "own_sale": _("The seller is this shop. Change the columns to import the file as sales."),
}


UNREAD_TABLES = ("unread_table",)  # the problems that stand for many rows
NO_ROWS = _("This file has no rows that can be imported.")
OTHER_SALES = _("The ledger already has other sales of this channel on these days.")


class BadStatementError(RefusedError):
    def __init__(self, code: str) -> None:
        super().__init__(obstacle(code))
        self.code = code


def refusal(error: BadFileError) -> BadStatementError:
    return BadStatementError(error.code)


def obstacle(code: str) -> str:
    return str(_REFUSALS[code])


def mismatch(check: Check) -> str:
    """Names the difference between what a file states and what was read."""
    difference = abs(check.stated - check.read)
    if check.kind == "count":
        message = _("The file says that it has %(stated)s rows, but %(read)s were read.")
        return message % {"stated": f"{check.stated:,}", "read": f"{check.read:,}"}
    amounts = {"stated": won(check.stated), "read": won(check.read), "difference": won(difference)}
    if check.kind == "total":
        message = _("The file's total is %(stated)s, but the rows read add up to %(read)s: %(difference)s apart.")
        return message % amounts
    if check.kind == "payout":
        message = _("Row %(number)s pays out %(stated)s, but its sales less fees are %(read)s: %(difference)s apart.")
    else:
        message = _("The balance in row %(number)s is %(stated)s, but the rows lead to %(read)s: %(difference)s apart.")
    return message % (amounts | {"number": check.number})


def problem(code: str) -> str:
    return str(_PROBLEMS[code])
