"""Which side of an invoice the shop is on."""

from bookkeeping.ledger.identity import name_key
from bookkeeping.shops.models import Shop
from extraction.statements import Row, Table
from extraction.statements.rows import UnreadableError

_ROWS_COMPARED = 200


def is_issued_by(shop: Shop, row: Row, table: Table) -> bool:
    """Of an invoice that was read as a purchase, and so has its supplier as ``merchant`` and its buyer as ``holder``.

    The shop's business number decides. A shop that has given none is known by the number that its earlier lists had,
    then by its name, and then as the party that all of a list's rows share. Raises UnreadableError if nothing tells.
    """
    if _is_shops_number(shop, row.business_number):
        return True
    if _is_shops_number(shop, row.holder_number):
        return False
    if not (shop.business_number and row.business_number):
        if _is_shops_name(shop, row.holder):
            return False
        if _is_shops_name(shop, row.merchant):
            return True
        if not shop.business_number and _has_one_supplier_and_several_buyers(table):
            return True
    if (row.holder or row.holder_number) and _is_single_invoice(table):
        raise UnreadableError("whose_invoice", row.merchant)
    return False  # the shop downloaded it as its list of purchases


def _is_shops_number(shop: Shop, number: str | None) -> bool:
    if not number:
        return False
    if shop.business_number:
        return number == shop.business_number
    return shop.statement_rows.exclude(holder_number="").filter(holder_number=number).exists()


def _is_shops_name(shop: Shop, name: str) -> bool:
    return bool(name_key(name)) and name_key(name) == name_key(shop.name)


def _has_one_supplier_and_several_buyers(table: Table) -> bool:
    rows = table.rows[:_ROWS_COMPARED]
    suppliers = {row.business_number for row in rows}
    buyers = {row.holder_number for row in rows}
    return len(suppliers) == 1 and len(buyers) > 1


def _is_single_invoice(table: Table) -> bool:
    """As an XML is. Both parties get the same file, so having it tells nothing. Hometax's lists state their totals."""
    return len(table.rows) == 1 and not table.checks
