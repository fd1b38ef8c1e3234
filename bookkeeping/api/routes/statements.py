import ninja
from django.db.models import Max
from django.shortcuts import get_object_or_404
from django.views.decorators.debug import sensitive_variables
from ninja import File, Form, Router, UploadedFile
from pydantic import BaseModel, Field

from bookkeeping.api import uploading
from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.errors import ApiError, documented, invalid
from bookkeeping.api.models import Token
from bookkeeping.api.statement_states import StatementState, state_of, waiting_state
from bookkeeping.common.errors import RefusedError
from bookkeeping.reconciliation import rows
from bookkeeping.shops.models import User
from bookkeeping.statements import importing, selectors, wording
from bookkeeping.statements.answers import Answers
from bookkeeping.statements.models import State, Statement
from bookkeeping.statements.outlines import Outline
from bookkeeping.statements.wording import BadStatementError
from extraction.statements.file_kinds import is_receipt_file
from extraction.statements.limits import MAX_FILE_BYTES

router = Router(tags=["statements"], auth=Bearer("edit_books"))


class Booked(BaseModel):
    booked: int = Field(description="The entries that were made.")
    unbooked: int = Field(description="Rows that cannot be booked yet: of an unsure account, or a closed period.")
    questions: int = Field(description="Questions about rows. A seller whose account is not sure is one.")


@router.post(
    "/statements",
    auth=Bearer("edit_books", counts_as="uploads"),
    response={202: StatementState, 200: StatementState, **documented(400, 409, 413)},
)
@sensitive_variables("password")
def upload_statement(
    request: ApiRequest,
    file: File[UploadedFile],
    password: Form[str] = "",
    year: Form[int | None] = None,
    accepts_mismatch: Form[bool] = False,
) -> ninja.Status[StatementState]:
    """Imports a file that needs no answer. 202 for a new file; 200 with the existing statement for the same bytes.

    After `needs_input`, send the file again with the field that `needs` names. `year` is that of the latest row.

    A photo or a receipt's PDF is taken as `POST /receipts` takes it. The answer is then 422 with the code
    `sent_to_receipts`, and the receipt's address in `Location`.
    """
    if sum(len(files) for _name, files in request.FILES.lists()) > 1:
        raise invalid(("file", "Send one file a request."))
    if year is not None and not importing.is_possible_year(year):
        raise invalid(("year", "Give a year such as 2026, and not one to come."))
    token = request.auth
    _pass_on_if_receipt(token, file)
    newest_id = token.shop.statements.aggregate(newest=Max("pk", default=0))["newest"]
    try:
        statement = importing.receive(token.shop, file.name or "", file, user=token.user, opens_large=False)
    except BadStatementError as refusal:
        raise _unreadable(refusal.code) from None
    if statement.status == Statement.Status.PREVIEW:
        state = _import(statement, token.user, password, year, Answers(accepts_mismatch=accepts_mismatch))
    else:
        state = state_of(statement)
    return ninja.Status(202 if statement.pk > newest_id else 200, state)


@router.get("/statements/{int:id}", auth=Bearer("read_books"), response={200: StatementState, **documented(404)})
def get_statement(request: ApiRequest, id: int) -> StatementState:
    return state_of(get_object_or_404(request.auth.shop.statements, pk=id))


@router.post("/statements/book", response={200: Booked, **documented(409)})
def book_rows(request: ApiRequest) -> Booked:
    """Books every waiting row that needs no answer, and returns when it has. A seller of unsure account needs one."""
    shop = request.auth.shop
    count = 0
    while True:  # a cancellation waits for its purchase, and may be ready after this pass
        row_ids = list(selectors.rows_in(shop, State.OPEN).values_list("pk", flat=True))
        booked = rows.book(shop, row_ids, user=request.auth.user)
        if not booked:
            break
        count += len(booked)
    left = selectors.waiting(shop)
    return Booked(booked=count, unbooked=left.unbooked, questions=left.questions + selectors.count_unsure_sellers(shop))


def _pass_on_if_receipt(token: Token, file: UploadedFile) -> None:
    """The answer is an error, since a program would take the receipt's id in any other for a statement's."""
    is_receipt = is_receipt_file(file.read(MAX_FILE_BYTES + 1))
    file.seek(0)
    if is_receipt:
        address = f"/api/v1/receipts/{uploading.take(token, file.name or '', file).receipt.pk}"
        message = f"This is a receipt, not a list. It went to {address}."
        raise ApiError(422, "sent_to_receipts", message, location=address)


@sensitive_variables("password")
def _import(statement: Statement, user: User, password: str, year: int | None, answers: Answers) -> StatementState:
    try:
        if year:
            importing.set_year(statement, year)
        if password:
            importing.unlock(statement, password)
        return state_of(importing.start(statement, answers, user=user))
    except RefusedError as refusal:
        statement.refresh_from_db()
        if statement.status != Statement.Status.PREVIEW:  # another request took it on meanwhile
            return state_of(statement)
        if isinstance(refusal, BadStatementError):  # of the password
            return _kept_if_of_use(statement, Outline(obstacle=refusal.code), str(refusal))
        return _kept_if_of_use(statement, importing.outline_of(statement), str(refusal))


def _kept_if_of_use(statement: Statement, outline: Outline | None, refusal: str) -> StatementState:
    """A file waits for the owner if anything can be made of it."""
    state = waiting_state(statement, outline, refusal)
    if outline and state.status == "failed":
        importing.discard(statement)
        raise _unreadable(outline.obstacle)
    if outline and outline.source and not (outline.row_count or outline.problems):
        importing.discard(statement)
        raise ApiError(422, "no_rows", "This file has a header, but no rows with an amount.")
    return state


def _unreadable(code: str) -> ApiError:
    if code == "too_large":
        return ApiError(413, code, wording.obstacle(code))
    return ApiError(422, "unreadable", wording.obstacle(code))
