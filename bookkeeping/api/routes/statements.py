from typing import Literal

import ninja
from django.db.models import Max
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, UploadedFile
from pydantic import BaseModel, Field

from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.errors import ApiError, Detail, documented, invalid
from bookkeeping.common.errors import RefusedError
from bookkeeping.reconciliation import rows
from bookkeeping.statements import importing, parsing, selectors, wording
from bookkeeping.statements.models import State, Statement

router = Router(tags=["statements"], auth=Bearer("edit_books"))

_UNKNOWN_LAYOUT = "The layout is unknown. Choose the file's columns on its page."
_NO_READABLE_ROW = "No row could be read. Change the columns on the file's page, or discard it there."
_OTHER_SALES = "The ledger has other sales of this channel on these days. Say on the file's page if it adds to them."
_NOT_IMPORTED = "This file is not imported yet. Send it again, or import it on its page."
_UNDONE = "This import was undone. Sending the file again imports it anew."
_NO_PASSWORDS = "The password was not used: locked workbooks cannot be opened yet."


class UnreadRow(BaseModel):
    row: int = Field(description="Its number in the sheet.")
    code: str
    message: str
    value: str


class StatementState(BaseModel):
    id: int
    status: Literal["queued", "imported", "needs_input", "failed"]
    message: str = Field(description="Why it is not imported; otherwise empty.")
    row_count: int = Field(description="The rows that were read.")
    new_count: int = Field(description="Those of them that no earlier file had.")
    unread_rows: list[UnreadRow] = Field(description="These are not in the books, even if the file is imported.")


class Booked(BaseModel):
    booked: int = Field(description="The entries that were made.")
    unbooked: int = Field(description="Rows that cannot be booked yet, such as those of a closed period.")
    questions: int = Field(description="Rows that wait for an answer.")


@router.post(
    "/statements",
    auth=Bearer("edit_books", counts_as="uploads"),
    response={202: StatementState, 200: StatementState, **documented(400, 409, 413)},
)
def upload_statement(
    request: ApiRequest, file: File[UploadedFile], password: Form[str] = ""
) -> ninja.Status[StatementState]:
    """Imports a file that needs no answer. 202 for a new file; 200 with the existing statement for the same bytes.

    `password` is accepted, but locked workbooks cannot be opened yet.
    """
    if sum(len(files) for _name, files in request.FILES.lists()) > 1:
        raise invalid(("file", "Send one file a request."))
    token = request.auth
    newest_id = token.shop.statements.aggregate(newest=Max("pk", default=0))["newest"]
    try:
        statement = importing.receive(token.shop, file.name or "", file, user=token.user)
    except RefusedError as refusal:
        details = [Detail(code="not_used", field="password", message=_NO_PASSWORDS)] if password else []
        raise ApiError(422, "unreadable", str(refusal), details) from None
    state = _import(request, statement) if statement.status == Statement.Status.PREVIEW else _state(statement)
    return ninja.Status(202 if statement.pk > newest_id else 200, state)


@router.get("/statements/{int:id}", auth=Bearer("read_books"), response={200: StatementState, **documented(404)})
def get_statement(request: ApiRequest, id: int) -> StatementState:
    return _state(get_object_or_404(request.auth.shop.statements, pk=id))


@router.post("/statements/book", response={200: Booked, **documented(409)})
def book_rows(request: ApiRequest) -> Booked:
    """Books every waiting row that needs no answer, and returns when it has."""
    shop = request.auth.shop
    count = 0
    while True:  # a cancellation waits for its purchase, and may be ready after this pass
        row_ids = list(selectors.rows_in(shop, State.OPEN).values_list("pk", flat=True))
        booked = rows.book(shop, row_ids, user=request.auth.user)
        if not booked:
            break
        count += len(booked)
    left = selectors.waiting(shop)
    return Booked(booked=count, unbooked=left.unbooked, questions=left.questions)


def _import(request: ApiRequest, statement: Statement) -> StatementState:
    """A file is kept for the owner if anything can be made of it."""
    try:
        parsed = parsing.parse(statement)
    except RefusedError as refusal:
        importing.discard(statement)
        raise ApiError(422, "unreadable", str(refusal)) from None
    if parsed.source and not (parsed.rows or parsed.problems):
        importing.discard(statement)
        raise ApiError(422, "no_rows", "This file has a header, but no rows with an amount.")
    try:
        return _state(importing.accept(statement, user=request.auth.user, parsed=parsed))
    except RefusedError as refusal:
        statement.refresh_from_db()
        if statement.status != Statement.Status.PREVIEW:  # another request imported it meanwhile
            return _state(statement)
        return _waiting_state(statement, parsed, str(refusal))


def _state(statement: Statement) -> StatementState:
    if statement.status == Statement.Status.PREVIEW:
        try:
            return _waiting_state(statement, parsing.parse(statement), _NOT_IMPORTED)
        except RefusedError as refusal:
            return _stored_state(statement, "failed", str(refusal))
    if statement.status == Statement.Status.UNDONE:
        return _stored_state(statement, "failed", _UNDONE)
    return _stored_state(statement, "imported", "")


def _stored_state(statement: Statement, status: Literal["imported", "failed"], message: str) -> StatementState:
    return StatementState(
        id=statement.pk,
        status=status,
        message=message,
        row_count=statement.row_count,
        new_count=statement.new_count,
        unread_rows=[_unread(*problem) for problem in statement.problems],
    )


def _waiting_state(statement: Statement, parsed: parsing.Parsed, other_reason: str) -> StatementState:
    preview = importing.preview(statement, parsed)
    return StatementState(
        id=statement.pk,
        status="needs_input",
        message=_question(preview) or other_reason,
        row_count=len(parsed.rows),
        new_count=len(preview.new),
        unread_rows=[_unread(each.number, each.code, each.value) for each in parsed.problems],
    )


def _question(preview: importing.Preview) -> str:
    if not preview.parsed.source:
        return _UNKNOWN_LAYOUT
    if not preview.parsed.rows:
        return _NO_READABLE_ROW
    return _OTHER_SALES if preview.days_with_other_sales else ""


def _unread(number: int, code: str, value: str) -> UnreadRow:
    return UnreadRow(row=number, code=code, message=wording.problem(code), value=value)
