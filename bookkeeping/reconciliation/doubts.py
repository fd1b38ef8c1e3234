"""Every question that the books can raise about a new or changed entry, each declared once."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.filters import won
from extraction.findings import Decision, Finding

DOUBTS: dict[str, "Doubt"] = {}


@dataclass(frozen=True)
class Doubt:
    code: str
    field: str
    message: str  # for programs
    title: str  # for people, with ``facts``
    facts: str
    answer_is_about: str = ""  # an answer holds for this one of its values, and not for another that is typed later
    needs_tick: bool = False  # such an entry should usually not be made
    can_be_accepted: bool = True  # if not, the values or the books have to change

    def __post_init__(self) -> None:
        DOUBTS[self.code] = self

    def about(self, **values: int | str) -> Finding:
        message = self.message.format(**values)
        return Finding(code=self.code, field=self.field, message=message, decision=Decision.CONFIRM, values=values)


DATE_OLD = Doubt(
    "date_old",
    "purchased_on",
    "The date {date} is over 18 months ago.",
    _("Is the date right?"),
    _("%(date)s is over 18 months ago. Check the year on the receipt."),
    answer_is_about="date",
)
CLOSED_PERIOD = Doubt(
    "closed_period",
    "purchased_on",
    "The books for {date} are closed.",
    _("Is the date right?"),
    _("%(date)s is in a closed period. Correct the date, or reopen the period to post it."),
    can_be_accepted=False,
)
BROKEN_RULE = Doubt(
    "broken_rule",
    "total_krw",
    "The figures cannot all be right for a total of {total_krw:,} won.",
    _("Are the figures right?"),
    _("The VAT, the items or the date do not go with a total of %(total_krw)s. Correct them below."),
    can_be_accepted=False,
)
OWN_SHOP = Doubt(
    "own_shop",
    "merchant",
    "The seller seems to be this shop itself.",
    _("Is this your own sales slip?"),
    _("The seller seems to be your shop. A sale must not be booked as an expense."),
    needs_tick=True,
)
WAS_DIVIDED = Doubt(
    "was_divided",
    "items",
    "The entry of one of the joined photos was divided between accounts.",
    _("Were some items for another account?"),
    _("The entry of one photo was divided between accounts. Divide the joined receipt's items again."),
)
LIKELY_DUPLICATE = Doubt(
    "likely_duplicate",
    "total_krw",
    "An entry of {total_krw:,} won on {date} looks like the same purchase.",
    _("Is this already in the ledger?"),
    _("An entry of %(total_krw)s on %(date)s looks like the same purchase."),
    answer_is_about="entry_id",
    needs_tick=True,
)
SENT_FOR_PURCHASE = Doubt(
    "sent_for_purchase",
    "total_krw",
    "It was sent as the evidence of an entry of {total_krw:,} won on {date}.",
    _("Is this that purchase's evidence?"),
    _("It was sent for the purchase of %(total_krw)s on %(date)s. Compare the amount and the date."),
    answer_is_about="entry_id",
    needs_tick=True,
)
OTHER_SALES = Doubt(
    "other_sales",
    "total_krw",
    "This channel already has sales of {total_krw:,} won on {date}.",
    _("Is this already in the ledger?"),
    _("This channel already has sales of %(total_krw)s on %(date)s."),
    answer_is_about="entry_id",
    needs_tick=True,
)
DISMISSED = Doubt(
    "dismissed",
    "total_krw",
    "A purchase of {total_krw:,} won on {date} that looks the same was voided or left out.",
    _("You left this purchase out before. Is it the same one?"),
    _("You voided or left out %(total_krw)s on %(date)s, and this looks like it."),
    answer_is_about="token",
    needs_tick=True,
)
INVOICE_COVERS = Doubt(
    "invoice_covers",
    "total_krw",
    "This seller's invoice of {total_krw:,} won on {date} may already count it.",
    _("Is this already in the month's invoice?"),
    _("An invoice of %(total_krw)s from this seller, dated %(date)s, is in the ledger."),
    answer_is_about="entry_id",
    needs_tick=True,
)
COVERS_NOTES = Doubt(
    "covers_notes",
    "total_krw",
    "This invoice of {total_krw:,} won may count entries in the ledger: {count} of {notes_krw:,} won are proposed.",
    _("Which purchases does this invoice cover?"),
    _("Its %(total_krw)s is booked in place of what you tick. What you leave is counted as well."),
    answer_is_about="notes_krw",
)
PAID_IN_PART = Doubt(
    "paid_in_part",
    "total_krw",
    "A smaller charge from this seller on the same day may have paid a part of its {total_krw:,} won.",
    _("Was this paid with several cards?"),
    _("Tick any charge that paid a part of its %(total_krw)s. If these were other purchases, tick none."),
    answer_is_about="total_krw",
)
COVERS_MORE = Doubt(
    "covers_more",
    "total_krw",
    "It would be counted in place of {covered_krw:,} won, which is more than its {total_krw:,} won.",
    _("Is the invoice really smaller?"),
    _("Its %(total_krw)s would replace %(covered_krw)s, and the difference would leave the books."),
    answer_is_about="covered_krw",
)
STILL_COVERS = Doubt(
    "still_covers",
    "merchant",
    "With this seller and date it would still be counted in place of {covered_krw:,} won.",
    _("Does it still cover the same purchases?"),
    _("It is counted in place of %(covered_krw)s. If those are not this invoice's, untick them on its page first."),
    answer_is_about="covered_krw",
)
REFUND_ABOVE_PURCHASE = Doubt(
    "refund_above_purchase",
    "total_krw",
    "The refund of {total_krw:,} won is more than the {left_krw:,} won left.",
    _("Is the refund right?"),
    _("The refund is %(total_krw)s, but only %(left_krw)s of the purchase is left to refund."),
    answer_is_about="total_krw",
)
REFUND_OF_DISMISSED = Doubt(
    "refund_of_dismissed",
    "total_krw",
    "The refunded purchase of {total_krw:,} won on {date} was voided or left out.",
    _("Is the refund right?"),
    _("You voided or left out the purchase of %(total_krw)s on %(date)s, so its refund should not count either."),
    answer_is_about="token",
)
RETURNED_ITEMS = Doubt(
    "returned_items",
    "items",
    "The purchase is split across accounts, and the refund of {total_krw:,} won names none of its items.",
    _("Which items came back?"),
    _("The purchase is split across accounts. Tick what the %(total_krw)s is for."),
    can_be_accepted=False,
)
INVOICE_WITHOUT_VAT = Doubt(
    "invoice_without_vat",
    "vat_krw",
    "A tax invoice of {total_krw:,} won usually holds VAT of {vat_krw:,} won. Give it, or 0.",
    _("What is the invoice's VAT?"),
    _("With the VAT left empty, none is deducted. A total of %(total_krw)s usually holds %(vat_krw)s."),
    answer_is_about="total_krw",
)
VAT_REFITTED = Doubt(
    "vat_refitted",
    "vat_krw",
    "Only a part of this entry is taxed. With the new total its VAT would be {vat_krw:,} won.",
    _("Is the VAT right?"),
    _("Only a part of this is taxed. If the untaxed part is as before, the VAT is now %(vat_krw)s."),
    answer_is_about="vat_krw",
)
RATE_UNLIKELY = Doubt(
    "rate_unlikely",
    "total_krw",
    "{total_krw:,} won is far from what {amount} usually costs.",
    _("Is the total right?"),
    _("%(total_krw)s is far from what %(amount)s usually costs. Check the won that was billed."),
    answer_is_about="total_krw",
)
ITEMS_ABOVE_TOTAL = Doubt(
    "items_above_total",
    "items",
    "The items add up to {items_krw:,} won. The difference from {total_krw:,} won would be booked as a discount.",
    _("Which amount is right?"),
    _("The items come to %(items_krw)s. If %(total_krw)s is right, the difference is booked as a discount."),
    answer_is_about="total_krw",
)

# The reader's findings that typed values can raise again.
_ANSWER_IS_ABOUT = {"items_mismatch": "total_krw", "vat_implausible": "total_krw"}


class UnansweredError(RefusedError):
    """The values raise doubts that the person has not answered yet. ``findings`` holds the answered ones too."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(" ".join(map(facts, findings)))
        self.findings = findings

    @property
    def answers(self) -> list[str]:
        """What would accept them all."""
        return [answer_key(each) for each in self.findings]

    @property
    def entry_ids(self) -> list[int]:
        """Of the entries that may already count this money, or that it may count."""
        named = (str(each.values.get(name, "")) for each in self.findings for name in ("entry_id", "candidate_ids"))
        return [int(text) for listed in named for text in listed.split()]


def answer_key(finding: Finding) -> str:
    """What a form or a program sends back to accept a finding."""
    doubt = DOUBTS.get(finding.code)
    about = doubt.answer_is_about if doubt else _ANSWER_IS_ABOUT.get(finding.code, "")
    return f"{finding.code}:{finding.values.get(about, '')}"


def can_be_accepted(finding: Finding) -> bool:
    return finding.code not in DOUBTS or DOUBTS[finding.code].can_be_accepted


def unanswered(findings: Iterable[Finding], answered: Collection[str]) -> list[Finding]:
    return [each for each in findings if answer_key(each) not in answered or not can_be_accepted(each)]


def require_answers(findings: list[Finding], answered: Collection[str]) -> None:
    if unanswered(findings, answered):
        raise UnansweredError(findings)


def facts(finding: Finding) -> str:
    if finding.code not in DOUBTS:
        return finding.message
    return gettext(DOUBTS[finding.code].facts) % {name: spell(name, value) for name, value in finding.values.items()}


def spell(name: str, value: int | str) -> str:
    """One of a finding's values, as a person reads it."""
    if name.endswith("_krw"):
        return won(int(value))
    return date_format(date.fromisoformat(str(value))) if name.endswith("date") else str(value)
