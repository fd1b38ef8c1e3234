from datetime import datetime
from typing import Annotated, Any

import ninja
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import File, Header, Query, Router, UploadedFile
from pydantic import BaseModel, Field

from bookkeeping.api import confirming, uploading
from bookkeeping.api.access import ApiRequest, Bearer
from bookkeeping.api.answering import Answers
from bookkeeping.api.errors import ApiError, documented, invalid
from bookkeeping.api.routes.paging import Page, Paging
from bookkeeping.api.routes.statements import upload_statement
from bookkeeping.ledger.accounts import Account
from bookkeeping.receipts import intake, selectors, wording
from bookkeeping.receipts.models import Closed, Receipt, ReceiptQuerySet, Status
from extraction.findings import finding
from extraction.schema import DEFAULT_VERSION, Document, Version, as_version

router = Router(tags=["receipts"])


class Accepted(BaseModel):
    id: int
    status: Status


class Finding(BaseModel):
    code: str
    field: str | None
    message: str


class ReceiptState(Accepted):
    receipt: Document | None = Field(description="As it was read. A correction is in the entry.")
    findings: list[Finding]
    entry_id: int | None


class ListedReceipt(ReceiptState):
    name: str
    uploaded_at: datetime


class ReceiptQuery(Paging):
    status: list[Status] = []
    id: list[Annotated[int, Field(ge=1, lt=2**63)]] = Field([], max_length=200, description="To poll a whole batch.")
    closed: bool = Field(False, description="Also those that were set aside, voided, replaced, split or joined.")
    schema_version: Version = DEFAULT_VERSION


class Confirmed(Answers):
    receipt: Document
    account: Account | None = Field(None, description="By default the ledger chooses.")
    memo: str = Field("", max_length=500)


@router.post(
    "/receipts",
    auth=Bearer("upload", counts_as="uploads"),
    response={202: Accepted, 200: Accepted, **documented(400, 413)},
)
def upload_receipt(
    request: ApiRequest,
    response: HttpResponse,
    file: File[UploadedFile],
    key: Annotated[str, Header(alias="Idempotency-Key", max_length=255, pattern=r"^[^\x00]*$")] = "",
) -> ninja.Status[Accepted]:
    """202 for a new receipt; 200 with the existing one for the same bytes or `Idempotency-Key`.

    The `Jangbu-File` header says `new`, `known`, or `ignored` if the key belongs to other bytes.

    A card or bank list, or an electronic invoice, makes no receipt. It is taken as `POST /statements` takes it, and the
    answer is 422 with the code `sent_to_statements` and the statement's address in `Location`.
    """
    if sum(len(files) for _name, files in request.FILES.lists()) > 1:
        raise invalid(("file", "Send one file a request."))
    if intake.is_a_list(request.auth.shop, file):
        raise _sent_to_statements(request, file)
    receipt, fate = uploading.take(request.auth, file.name or "", file, key=key)
    response["Jangbu-File"] = fate
    return ninja.Status(202 if fate == "new" else 200, Accepted(id=receipt.pk, status=Status(receipt.status)))


@router.get("/receipts", auth=Bearer(), response={200: Page[ListedReceipt], **documented()})
def list_receipts(request: ApiRequest, query: Query[ReceiptQuery]) -> Page[ListedReceipt]:
    """The newest first. A token that cannot read the books sees only its member's uploads."""
    lookups: dict[str, Any] = {"is_sample": False}
    lookups |= {name: asked for name, asked in (("status__in", query.status), ("pk__in", query.id)) if asked}
    if not (query.closed or query.id):
        lookups["closed_as"] = ""
    return query.page(
        _visible(request).filter(**lookups).order_by("-pk"),
        lambda row: ListedReceipt(**dict(_state(row, query.schema_version)), name=row.name, uploaded_at=row.created_at),
    )


@router.get("/receipts/{int:id}", auth=Bearer(), response={200: ReceiptState, **documented(404)})
def get_receipt(request: ApiRequest, id: int, schema_version: Version = DEFAULT_VERSION) -> ReceiptState:
    """Poll this until `status` is neither `queued` nor `reading`."""
    return _state(get_object_or_404(_visible(request), pk=id), schema_version)


@router.post(
    "/receipts/{int:id}/confirm",
    auth=Bearer("edit_books"),
    response={200: ReceiptState, **documented(400, 404, 409, 413)},
)
def confirm_receipt(request: ApiRequest, id: int, body: Confirmed) -> ReceiptState:
    """Posts a `confirm`, `retake` or `failed` receipt with these values. 409 lists the questions still open."""
    receipt = get_object_or_404(_visible(request), pk=id)
    confirming.confirm(
        receipt,
        body.receipt,
        user=request.auth.user,
        answered=body.accepted,
        account=body.account or "",
        memo=body.memo,
        covers=body.covers,
    )
    return _state(_visible(request).get(pk=id), body.receipt.schema_version)


def _sent_to_statements(request: ApiRequest, file: UploadedFile) -> ApiError:
    """An error, since a program would take the statement's id in any other answer for a receipt's."""
    if "edit_books" not in request.auth.rights:
        return ApiError(422, "not_a_receipt", "This is a list, not a receipt, and this token may not import lists.")
    statement = upload_statement(request, file).value
    address = f"/api/v1/statements/{statement.id}"
    message = f"This is a list, not a receipt. It went to {address}, where its status is {statement.status}."
    return ApiError(422, "sent_to_statements", message, location=address)


def _visible(request: ApiRequest) -> ReceiptQuerySet:
    token = request.auth
    return selectors.for_display(selectors.visible_receipts(token.shop, token.user, token.rights))


def _state(receipt: Receipt, version: Version) -> ReceiptState:
    read = receipt.reading.result.receipt if receipt.reading else None
    findings = [each.public() for each in receipt.findings]
    if read and read.kind == "refund" and version == "2":
        findings.append(finding("refund_needs_v3").public())
    if receipt.status == Status.FAILED:
        findings.append({"code": receipt.failure, "field": None, "message": wording.failure(receipt.failure)})
    if receipt.closed_as:
        findings.append({"code": receipt.closed_as, "field": None, "message": f"{Closed(receipt.closed_as).label}."})
    return ReceiptState(
        id=receipt.pk,
        status=Status(receipt.status),
        receipt=as_version(read, version) if read else None,
        findings=[Finding.model_validate(each) for each in findings],
        entry_id=receipt.entry.pk if receipt.entry else None,
    )
