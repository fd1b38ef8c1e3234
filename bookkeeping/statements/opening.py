"""A statement's file as sheets, whether or not it is locked."""

import base64
import zlib

from django.views.decorators.debug import sensitive_variables
from pydantic import TypeAdapter

from bookkeeping.shops.models import Shop
from bookkeeping.statements import wording
from bookkeeping.statements.models import OpenedCopy, Statement
from bookkeeping.statements.wording import BadStatementError
from extraction.errors import BadFileError
from extraction.statements import Sheet, load_sheets

_SHEETS = TypeAdapter(list[Sheet])


@sensitive_variables()
def sheets_of(data: bytes, password: str = "") -> list[Sheet]:
    """Raises BadStatementError."""
    try:
        return load_sheets(data, password=password)
    except BadFileError as error:
        raise wording.refusal(error) from None


@sensitive_variables()
def sheets_for(shop: Shop, data: bytes, password: str = "") -> list[Sheet]:
    """An invoice's secure mail opens with the buyer's business number, so that is tried before anybody is asked."""
    try:
        return sheets_of(data, password)
    except BadStatementError as locked:
        if locked.code not in ("locked", "wrong_password") or not shop.business_number:
            raise
        try:
            return sheets_of(data, shop.business_number)
        except BadStatementError as refusal:
            raise (locked if refusal.code == "wrong_password" else refusal) from None


def sheets_in(statement: Statement) -> list[Sheet]:
    if copy := OpenedCopy.objects.filter(statement=statement).first():
        return _SHEETS.validate_json(zlib.decompress(base64.b64decode(copy.sheets)))
    return sheets_for(statement.shop, statement.read_bytes())


def copy_of(statement: Statement, sheets: list[Sheet]) -> OpenedCopy:
    """Unsaved. It is text in a table, so that every backup has it."""
    return OpenedCopy(statement=statement, sheets=base64.b64encode(zlib.compress(_SHEETS.dump_json(sheets))).decode())


def has_copy(statement: Statement) -> bool:
    return OpenedCopy.objects.filter(statement=statement).exists()


def forget_copy(statement: Statement) -> None:
    OpenedCopy.objects.filter(statement=statement).delete()
