"""A person's values for a waiting receipt, set against what was read: what they changed, and what that settles."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from bookkeeping.ledger import tax_figures
from bookkeeping.ledger.defaults import Defaults
from bookkeeping.ledger.values import TAX_FIGURES, EntryValues
from bookkeeping.receipts import checks, drafts, pieces
from bookkeeping.receipts.models import Receipt, Status
from bookkeeping.reconciliation import sellers, typed_values
from extraction.findings import Finding

# A doubt's field, and the others that are in doubt with it.
_ALSO_IN_DOUBT = {
    "items": ("total_krw", "adjustments"),
    "tenders": ("total_krw",),
    "vat_krw": ("total_krw", "supply_krw", "tax_free_krw"),
    "merchant": ("business_number",),
}
_READ_AS_LINES = ("items", "adjustments")
_REPEATS = ("total_not_on_paper", "date_not_on_paper", "total_unsupported", "date_unclear")
_OFFERS_BOTH = ("readers_differ", "date_ambiguous")
# Each sets another figure against the total. Together they are one question, and the first of them asks it.
WHICH_AMOUNT = ("items_mismatch", "vat_mismatch", "tenders_mismatch", "total_ambiguous", "readers_differ")


def paper_doubts(receipt: Receipt) -> list[Finding]:
    """The reader's own, which no change in the books can settle."""
    return [doubt for doubt in receipt.doubts if doubt.code not in checks.CATALOGUE]


def lacks_only_won(receipt: Receipt) -> bool:
    return [doubt.code for doubt in paper_doubts(receipt)] == ["foreign_currency"]


def without_repeats(doubts: Iterable[Finding]) -> list[Finding]:
    """Which amount is right is asked once. A model's objection often repeats a figure that was offered too."""
    kept: list[Finding] = []
    offers: list[set[int | str]] = []
    for doubt in doubts:
        figures = set(doubt.values.values())
        is_offered = doubt.code in _REPEATS and any(figures <= offered for offered in offers)
        is_asked = doubt.code in WHICH_AMOUNT and any(each.code in WHICH_AMOUNT for each in kept)
        if not (is_offered or is_asked):
            kept.append(doubt)
        if doubt.code in _OFFERS_BOTH:
            offers.append(figures)
    return kept


def fields_in_doubt(doubts: Iterable[Finding]) -> set[str]:
    return {name for doubt in doubts if doubt.field for name in (doubt.field, *_ALSO_IN_DOUBT.get(doubt.field, ()))}


def starting_values(receipt: Receipt) -> dict[str, Any]:
    """What the confirmation form opens with. The total and the date may be None."""
    if receipt.reading is None:
        return {}
    result = receipt.reading.result
    initial = drafts.draft(result.receipt)
    initial["merchant"] = sellers.name_for(receipt, initial["merchant"], initial["business_number"])
    if receipt.status != Status.CONFIRM and not result.items_clear:
        initial["lines"] = []  # half-read lines would only contradict the total that is typed in
    if any(doubt.code == "foreign_currency" for doubt in receipt.doubts):
        initial |= dict.fromkeys(("total_krw", *TAX_FIGURES)) | {"lines": []}
    if initial["kind"] == "purchase" and (initial["merchant"] or initial["business_number"]):
        initial |= Defaults(receipt.shop).fill(_with_blanks_filled(initial)).model_dump(include={"merchant", "account"})
    return initial | pieces.earlier_choices(receipt)


def _with_blanks_filled(fields: dict[str, Any]) -> EntryValues:
    total_krw = max(fields.get("total_krw") or 0, 0)
    return EntryValues.model_validate(
        fields | {"total_krw": total_krw, "purchased_on": fields.get("purchased_on") or date.min}
    )


class Correction:
    def __init__(self, receipt: Receipt, given: EntryValues) -> None:
        self._doubts = paper_doubts(receipt) if receipt.status == Status.CONFIRM else []
        self._shown = _with_blanks_filled(starting_values(receipt))
        self._given = given
        self._changed = set(given.changed_since(self._shown))
        self._taxed = self._what_the_tax_lines_describe()
        self.values = tax_figures.refitted(self._taxed, given)

    def _what_the_tax_lines_describe(self) -> EntryValues:
        """Usually the total that was read. Where they add up to another amount, that one."""
        shown = self._shown
        is_whole = shown.supply_krw is not None and shown.vat_krw is not None
        if is_whole and (not shown.total_krw or any(doubt.code == "vat_mismatch" for doubt in self._doubts)):
            return shown.but(total_krw=tax_figures.sum_of_figures(shown))
        return shown if shown.total_krw else shown.but(total_krw=self._given.total_krw)

    def standing_doubts(self) -> list[Finding]:
        """Those of the reader whose fields the person has left as they were."""
        changed = self._changed | (set(_READ_AS_LINES) if "lines" in self._changed else set())
        return [doubt for doubt in self._doubts if not changed & fields_in_doubt([doubt])]

    def new_doubts(self) -> Iterator[Finding]:
        """Choosing one of the amounts that a question offered settles the items and the tax lines with it."""
        offered = {value for doubt in self._doubts for name, value in doubt.values.items() if name.endswith("_krw")}
        has_chosen = self.values.total_krw in offered and self._changed & {"total_krw", "lines"} == {"total_krw"}
        if not has_chosen:
            yield from checks.of_typed_values(self.values)
        yield from typed_values.unlikely_rate(self.values)
        if self.values.total_krw not in offered:
            yield from typed_values.refitted_vat(self._taxed, self._given)

    def typed(self, posted: EntryValues) -> dict[str, Any]:
        """The fields that no later evidence may change. An account that was left to the ledger is none of them."""
        names = self._changed - (set() if posted.account else {"account"})
        if self._shown.currency and posted.currency:
            names -= {"total_krw"}  # it stands in for the card row's, which replaces it once the two are one purchase
        if names & set(TAX_FIGURES):
            names |= set(TAX_FIGURES)
        return posted.model_dump(mode="json", include=names)
