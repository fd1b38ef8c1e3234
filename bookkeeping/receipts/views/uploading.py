"""What becomes of one uploaded file, as the page's script is told it."""

from collections.abc import Callable
from typing import NotRequired, TypedDict

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from bookkeeping.common import lost_files, typed
from bookkeeping.common.errors import RefusedError
from bookkeeping.receipts import intake, long_receipts
from bookkeeping.receipts.models import Receipt, Upload
from bookkeeping.receipts.views.lookup import visible
from bookkeeping.shops.access import ShopRequest


class Taken(TypedDict):
    name: str
    # "new", "known", "refused", "statement", or "apart": kept, but not in the place that it was sent for
    result: str
    message: NotRequired[str]
    receipt: NotRequired[int]
    url: NotRequired[str]


Take = Callable[[ShopRequest, Upload, "UploadedFile[bytes]"], Taken]


def take(request: ShopRequest, batch: Upload, file: "UploadedFile[bytes]") -> Taken:
    """The request may name a receipt that the photo ``replaces`` or ``continues``.

    A photo can wait for the network for days. If that receipt has been dealt with since, the photo is still kept.
    """
    name = file.name or ""
    try:
        incoming = intake.inspect(name, file)
    except RefusedError as refusal:
        return {"name": name, "result": "refused", "message": str(refusal)}

    obstacle = ""
    if replaced := _named(request, "replaces"):
        try:
            return _taken(request, name, "new", intake.replace_photo(replaced, incoming, user=request.user))
        except RefusedError as refusal:
            obstacle = str(refusal)

    received = intake.receive(batch, incoming, user=request.user)
    photo = received.receipt
    continued = _named(request, "continues")
    if continued and continued != photo and _is_visible(request, photo) and _is_visible(request, continued.whole):
        try:
            return _taken(request, name, "new", long_receipts.continue_with(continued, photo, user=request.user))
        except RefusedError as refusal:
            obstacle = str(refusal)

    if not received.is_new:
        message = lost_files.PUT_BACK if isinstance(received, intake.PutBack) else _("This file was uploaded before.")
        return _taken(request, name, "known", photo, str(message))
    if obstacle:
        return _taken(
            request, name, "apart", photo, f"{obstacle} {_('The new photo is kept as a receipt of its own.')}"
        )
    return _taken(request, name, "new", photo)


def _named(request: ShopRequest, field: str) -> Receipt | None:
    return visible(request).filter(pk__in=typed.ids(request.POST.getlist(field))).first()


def _is_visible(request: ShopRequest, receipt: Receipt) -> bool:
    return visible(request).filter(pk=receipt.pk).exists()


def _taken(request: ShopRequest, name: str, result: str, receipt: Receipt, message: str = "") -> Taken:
    taken: Taken = {"name": name, "result": result, "url": ""}
    if message:
        taken["message"] = message
    if _is_visible(request, receipt):
        taken["receipt"] = receipt.pk
        taken["url"] = receipt.get_absolute_url()
    return taken
