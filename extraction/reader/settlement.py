"""Turn the solved equations into the document's amounts, and say what remains in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.findings import Finding, finding
from extraction.geometry import Box
from extraction.reader import coverage
from extraction.reader.amounts import with_role
from extraction.reader.figures import CLEAR
from extraction.reader.item_sum import Sum
from extraction.reader.item_table import Line, Table
from extraction.reader.labels import Role
from extraction.reader.rows import Row
from extraction.reader.tax_lines import TaxLines
from extraction.reader.total import Candidate, Totals
from extraction.reading import Support
from extraction.schema import Adjustment, Item, Tender, TotalStatus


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
    hidden = chosen is not None and _real_total_is_hidden(rows, totals, chosen)
    chosen = None if hidden else chosen
    result.tax = (chosen.tax if chosen else None) or totals.tax.as_printed()
    result.items_clear = bool(table.lines) and not _partly_unread(table) and all(line.clear for line in table.lines)
    if chosen is None:
        if not hidden and coverage.ends_without_total(rows, table, totals.amounts):
            result.status = "not_printed"
        result.items_clear &= all(line.rows[-1].confidence() > 0.85 for line in table.lines)
        _take_items(result, totals.items.plain)
    else:
        _take_total(result, totals, chosen)
        _take_items_against(result, table, totals, chosen)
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
    own = chosen.prints[0]
    if totals.pending_steps(chosen) and not chosen.tax:
        return True
    unread = coverage.total_labels(rows, totals.amounts)
    vats = [] if chosen.tax else [each.value for each in with_role(totals.amounts, Role.VAT) if each.value]
    is_base = any(own.role is Role.AMOUNT or (abs(chosen.value / 10 - vat) < 3 and not chosen.support) for vat in vats)
    is_stray_zero = bool(vats) and chosen.value == 0 and not chosen.derivation
    return is_base or is_stray_zero or (bool(unread) and not own.sure and not chosen.tax and not chosen.items)


def _take_total(result: Settlement, totals: Totals, chosen: Candidate) -> None:
    result.status, result.total, result.support = "read", chosen.value, chosen.support
    result.labelled = chosen.prints[0].sure
    result.boxes["total_krw"] = [each.figure.box() for each in chosen.prints[:3]]
    clearly_printed = any(each.figure.clear for each in chosen.read_outright)
    if chosen.prints[0].row.page.exact and result.labelled:
        result.support.append(Support.EXACT_TEXT)
    # Doubtful digits need a sum that pins them all, or a second reading; VAT alone leaves the last two free.
    pinned = chosen.items or chosen.derivation or (chosen.tax and chosen.tax.exact) or len(chosen.read_outright) > 1
    # With no label at all, one equation could be chance.
    labelled_tax = chosen.tax and chosen.tax.exact and all(part.amount.sure for part in chosen.tax.parts)
    anonymous = chosen.claim < 0.7 and len(result.support) < 2 and not labelled_tax
    if not (clearly_printed or pinned) or anonymous:
        result.support = []
    if rivals := totals.rivals(chosen):
        result.doubts.append(finding("total_ambiguous", total_krw=chosen.value, other_krw=rivals[0].value))
        result.boxes["total_krw"].append(rivals[0].figure.box())
    if (
        not chosen.tax
        and not result.tax.vat
        and any(each.value for each in with_role(totals.amounts, Role.VAT) if each.sure)
    ):
        result.doubts.append(finding("vat_unclear"))
    # Too little VAT may mean exempt goods, or a discount further down. Validation judges it if the base is there.
    vat = result.tax.vat
    if vat and not (chosen.tax or chosen.settled or result.tax.supply) and 0 < vat.value < chosen.value // 11:
        result.doubts.append(finding("vat_implausible", vat_krw=vat.value, total_krw=chosen.value))
    for number, payment in enumerate(chosen.payments or totals.tenders.as_printed(chosen.value)):
        result.tenders.append(Tender(method=payment.method, amount_krw=payment.value))
        result.boxes[f"tenders.{number}"] = [payment.amount.figure.box()]


def _partly_unread(table: Table) -> bool:
    return bool(table.gaps) or coverage.cut_off_above(table) or coverage.hidden_within(table.rows)


def _misreading_could_explain(table: Table, difference: int) -> bool:
    """Only a difference in the very places where digits are doubtful can be blamed on them."""
    doubtful = [line.amount for line in table.lines if not line.clear]
    if _partly_unread(table) or any(figure.broken for figure in doubtful):
        return True
    places = [10**at for figure in doubtful for at, char in enumerate(figure.digits[::-1]) if char.confidence < CLEAR]
    return bool(places) and difference % min(places) == 0 and abs(difference) <= 9 * sum(places)


def _take_items_against(result: Settlement, table: Table, totals: Totals, chosen: Candidate) -> None:
    if chosen.items:
        result.items_clear = True
        _take_items(result, chosen.items)
    elif table.lines and (
        len(result.support) < 2 or not _misreading_could_explain(table, totals.items.plain.value - chosen.value)
    ):
        _take_items(result, totals.items.plain)  # validation reports the mismatch
    elif table.lines or table.gaps:
        result.items = None
        result.doubts.append(finding("items_unreadable"))


def _take_items(result: Settlement, reading: Sum) -> None:
    items: list[Item] = []
    lines = [term.source for term in reading.counted if isinstance(term.source, Line) and term.kind is None]
    exempt = result.tax.exempt.value if result.tax.exempt else 0
    # Shops also use * for promotions, so the mark counts only where an exempt sum is printed.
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
                    tax_free=all_exempt or (source.exempt_mark and bool(exempt)),
                )
            )
    result.items = items
