"""Turn the solved equations into the document's amounts, and say what remains in doubt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.findings import Finding, finding
from extraction.geometry import Box
from extraction.reader import coverage
from extraction.reader.amounts import with_role
from extraction.reader.figures import CLEAR
from extraction.reader.item_sum import Sum, Term
from extraction.reader.item_table import Line, Table, is_misread_label
from extraction.reader.labels import SURE, Role
from extraction.reader.places import Place
from extraction.reader.rows import Row
from extraction.reader.tax_lines import TaxLines
from extraction.reader.tenders import Payment
from extraction.reader.total import MARGIN, Candidate, Totals
from extraction.reader.wording import letters
from extraction.reading import Support
from extraction.schema import Adjustment, Item, Tender, TotalStatus
from extraction.validation import TOLERANCE_KRW

_VAT_ON_TOP = re.compile("(부가세|vat)(별도|미포함|제외)")


@dataclass
class Settlement:
    status: TotalStatus = "illegible"
    total: int | None = None
    labelled: bool = False  # the total stands beside a label that names it
    support: list[Support] = field(default_factory=list)
    tax: TaxLines = field(default_factory=TaxLines)
    tenders: list[Tender] = field(default_factory=list)
    items: list[Item] | None = field(default_factory=list)
    items_clear: bool = False
    adjustments: list[Adjustment] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    boxes: dict[str, list[Box]] = field(default_factory=dict)


def settle(rows: Sequence[Row], table: Table, totals: Totals) -> Settlement:
    result = Settlement()
    chosen = totals.best()
    hidden = chosen is not None and (_real_total_is_hidden(rows, totals, chosen) or _is_anothers(table, chosen))
    chosen = None if hidden else chosen
    result.tax = _tax_lines(totals, chosen)
    result.items_clear = bool(table.lines) and not _partly_unread(table) and all(line.clear for line in table.lines)
    if chosen is None:
        if not hidden and coverage.ends_without_total(rows, table, totals.amounts):
            result.status = "not_printed"
        result.items_clear &= all(line.rows[-1].confidence() > CLEAR for line in table.lines)
        _take_items(result, totals.items.plain)
    else:
        _take_total(result, totals, chosen)
        if _discount_may_be_cut_off(rows, chosen):
            result.support = []
        _take_items_against(result, table, totals, chosen)
        _add_doubts(result, rows, totals, chosen)
    for name, part in (
        ("supply_krw", result.tax.supply),
        ("vat_krw", result.tax.vat),
        ("tax_free_krw", result.tax.exempt),
    ):
        if part:
            result.boxes[name] = [part.amount.figure.box()]
    return result


def _real_total_is_hidden(rows: Sequence[Row], totals: Totals, chosen: Candidate) -> bool:
    """The figure is only a subtotal, a base or a part payment, and the line that would settle it is not in view."""
    own, best = chosen.prints[0], totals.explanations[0]
    has_bare_label = bool(coverage.total_labels(rows, totals.amounts))
    margin = 0 if has_bare_label else MARGIN
    if best.score > chosen.score + margin and best.places.get(own, Place.TOTAL) is not Place.TOTAL:
        return True
    if totals.pending_steps(chosen) and not chosen.tax:
        return True
    if has_bare_label and not chosen.settled and totals.steps_below(own.row.index):
        return True
    vats = [] if chosen.tax else [each.value for each in with_role(totals.amounts, Role.VAT) if each.value]
    is_base = any(own.role is Role.AMOUNT or (abs(chosen.value / 10 - vat) < 3 and not chosen.support) for vat in vats)
    is_stray_zero = bool(vats) and chosen.value == 0 and not chosen.derivation
    is_guess = not (chosen.is_named or chosen.tax or chosen.items)
    return is_base or is_stray_zero or (is_guess and has_bare_label)


def _is_anothers(table: Table, chosen: Candidate) -> bool:
    """The photo ends at the heading of the items, so a total above that is on the foot of another receipt."""
    header = table.header
    return header is not None and not table.lines and all(each.row.index < header.index for each in chosen.prints)


def _tax_lines(totals: Totals, chosen: Candidate | None) -> TaxLines:
    if chosen is None or chosen.tax is None:
        return totals.tax.as_printed()
    if chosen.tax_is_of_total:
        return chosen.tax
    # Lines that add up to another sum would not fit the entry, but their VAT may.
    vat = chosen.tax.vat
    return TaxLines(vat=vat if vat and vat.value <= chosen.value // 11 else None)


def _take_total(result: Settlement, totals: Totals, chosen: Candidate) -> None:
    result.status, result.total = "read", chosen.value
    result.labelled = chosen.is_named
    result.boxes["total_krw"] = [each.figure.box() for each in chosen.prints[:3]]
    result.support = list(chosen.support) if _support_counts(chosen) else []
    if chosen.prints[0].row.page.exact and result.labelled:
        result.support.append(Support.EXACT_TEXT)
    for number, payment in enumerate(chosen.payments or _contradicting_payments(totals, chosen)):
        result.tenders.append(Tender(method=payment.method, amount_krw=payment.value))
        result.boxes[f"tenders.{number}"] = [payment.amount.figure.box()]


def _support_counts(chosen: Candidate) -> bool:
    exact_tax = chosen.tax if chosen.tax and chosen.tax.exact else None
    # Doubtful digits need a sum that pins them all, or a second reading; VAT alone leaves the last two free.
    is_pinned = bool(chosen.items or chosen.derivation or exact_tax) or len(chosen.read_outright) > 1
    is_clear = any(each.figure.clear for each in chosen.read_outright)
    # With no label at all, one equation could be chance.
    has_labelled_tax = exact_tax is not None and all(part.amount.sure for part in exact_tax.parts)
    return (is_clear or is_pinned) and (chosen.is_named or len(chosen.support) > 1 or has_labelled_tax)


def _discount_may_be_cut_off(rows: Sequence[Row], chosen: Candidate) -> bool:
    """Items add up to a subtotal too. If the photo ends right there, only tax lines or a payment can tell."""
    return not (chosen.settled or chosen.tax) and coverage.ends_right_below(rows, chosen.prints)


def _contradicting_payments(totals: Totals, chosen: Candidate) -> list[Payment]:
    """A payment that differs is passed over where the card's approval prints the total, which is what it cost."""
    is_approved = with_role(chosen.read_outright, Role.APPROVED)
    if is_approved and len(chosen.support) > 1 and with_role(chosen.read_outright, Role.TOTAL, Role.DUE):
        return []
    return totals.tenders.as_printed(chosen.value)


def _add_doubts(result: Settlement, rows: Sequence[Row], totals: Totals, chosen: Candidate) -> None:
    # Validation asks about these sums in words of its own.
    itemised = sum(each.amount_krw for each in (*(result.items or ()), *result.adjustments))
    paid = sum(tender.amount_krw for tender in result.tenders)
    taxed = sum(part.value for part in result.tax.parts) if result.tax.supply and not chosen.tax else 0
    mismatches = {each for each in (itemised, paid, taxed) if abs(each - chosen.value) > TOLERANCE_KRW}
    others = [(each.value, each.prints[:1]) for each in totals.close_to(chosen)]
    others += [(each.value, [each]) for each in totals.rivals(chosen)]
    if pending := totals.pending_steps_krw(chosen):
        others.append((max(chosen.value + pending, 0), []))
    if _is_before_vat(chosen):
        others.append((chosen.value + chosen.value // 10, []))
    for value, prints in [other for other in others if other[0] not in mismatches][:1]:
        result.doubts.append(finding("total_ambiguous", total_krw=chosen.value, other_krw=value))
        result.boxes["total_krw"].extend(each.figure.box() for each in prints)
    vat = result.tax.vat
    if (
        not (chosen.tax and chosen.tax_is_of_total)
        and not vat
        and any(each.value and each.sure for each in with_role(totals.amounts, Role.VAT))
    ):
        result.doubts.append(finding("vat_unclear"))
    # Too little VAT may mean exempt goods, or a discount further down. Validation judges it if the base is there.
    if vat and not (chosen.tax or chosen.settled or result.tax.supply) and 0 < vat.value < chosen.value // 11:
        result.doubts.append(finding("vat_implausible", vat_krw=vat.value, total_krw=chosen.value))


def _is_before_vat(chosen: Candidate) -> bool:
    is_said = any(_VAT_ON_TOP.search(letters(each.row.text)) for each in chosen.prints)
    return is_said and not (chosen.settled or chosen.tax)


def _partly_unread(table: Table) -> bool:
    return bool(table.gaps) or coverage.cut_off_above(table) or coverage.hidden_within(table.rows)


def _misreading_could_explain(table: Table, reading: Sum, difference: int) -> bool:
    """Only a difference in the very places where digits are doubtful can be blamed on them."""
    if _partly_unread(table) or any(map(_may_be_misread, table.lines)):
        return True
    if any(term.kind in ("discount", "fee") and not term.figure.looks_like_money for term in reading.counted):
        return True
    doubtful = [term.figure for term in reading.counted if not _is_clear(term)]
    if any(figure.broken for figure in doubtful):
        return True
    places = [10**at for figure in doubtful for at, char in enumerate(figure.digits[::-1]) if char.confidence < CLEAR]
    return bool(places) and difference % min(places) == 0 and abs(difference) <= 9 * sum(places)


def _may_be_misread(line: Line) -> bool:
    return line.chance < SURE or line.is_garbled or is_misread_label(line)


def _is_clear(term: Term) -> bool:
    return term.source.clear if isinstance(term.source, Line) else term.figure.clear


def _take_items_against(result: Settlement, table: Table, totals: Totals, chosen: Candidate) -> None:
    plain = totals.items.plain
    is_proven = len(result.support) > 1 or (Support.TAX in result.support and chosen.settled)
    if chosen.items:
        result.items_clear = True
        _take_items(result, chosen.items)
    elif table.lines and all(_is_a_note(line, chosen) for line in table.lines):
        return
    elif table.lines and not (is_proven and _misreading_could_explain(table, plain, plain.value - chosen.value)):
        _take_items(result, plain)  # validation reports the mismatch
    elif table.lines or table.gaps:
        result.items = None
        result.doubts.append(finding("items_unreadable"))
    if not result.items:
        result.adjustments = _fees(chosen)


def _fees(chosen: Candidate) -> list[Adjustment]:
    """With no items, these still tell why the tax lines fall short of the total, as a slip's 봉사료 does."""
    fees = [each for each in with_role(chosen.derivation, Role.FEE) if not each.figure.negative]
    return [Adjustment(kind="fee", label=each.label, amount_krw=each.value) for each in fees]


def _is_a_note(line: Line, chosen: Candidate) -> bool:
    """A bare amount below the total, such as a charge that is billed apart, is none of its items."""
    is_below = all(line.amount.row.index > each.row.index for each in chosen.prints)
    return is_below and line.quantity is None and (line.chance < SURE or len(chosen.prints) > 1)


def _take_items(result: Settlement, reading: Sum) -> None:
    items: list[Item] = []
    lines = [term.source for term in reading.counted if isinstance(term.source, Line) and term.kind is None]
    exempt = result.tax.exempt.value if result.tax.exempt else 0
    taxed = sum(part.value for part in (result.tax.supply, result.tax.vat) if part)
    # Shops also use * for promotions, so the mark counts only where the tax lines leave room for exempt goods.
    has_untaxed = bool(exempt) or (result.tax.supply is not None and taxed + TOLERANCE_KRW < (result.total or 0))
    all_exempt = bool(exempt) and exempt == result.total
    for source, value, kind, *_ in reading.counted if lines else ():
        if kind is not None:
            label = source.name if isinstance(source, Line) else source.label
            boxes = [row.box() for row in (source.rows if isinstance(source, Line) else (source.row,))]
            if value:
                result.boxes[f"adjustments.{len(result.adjustments)}"] = boxes
                result.adjustments.append(Adjustment(kind=kind, label=label, amount_krw=value))
        elif isinstance(source, Line) and (value or not any(line.amount.value for line in lines)):
            result.boxes[f"items.{len(items)}"] = [row.box() for row in source.rows]
            items.append(
                Item(
                    name=source.name,
                    quantity=source.quantity,
                    unit_price_krw=source.price.value if source.price else None,
                    amount_krw=value,
                    tax_free=all_exempt or (source.exempt_mark and has_untaxed),
                )
            )
    result.items = items
