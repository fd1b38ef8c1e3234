"""A receipt's pictures and its original, only ever through an access check."""

import mimetypes

from django.http import Http404, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.http import content_disposition_header

from bookkeeping.common import lost_files
from bookkeeping.receipts import previews
from bookkeeping.receipts.models import Receipt
from bookkeeping.receipts.views.lookup import get_receipt
from bookkeeping.shops.access import ShopRequest, shop_view
from extraction.errors import BadFileError
from extraction.imaging.electronic import HTML, MAIL


@shop_view()
def image(request: ShopRequest, receipt_id: int, page: int) -> HttpResponse:
    return picture_response(get_receipt(request, receipt_id), page)


@shop_view()
def thumbnail(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    return picture_response(receipt, receipt.page_order[0], thumbnail=True)


@shop_view()
def original(request: ShopRequest, receipt_id: int) -> HttpResponse:
    receipt = get_receipt(request, receipt_id)
    name = receipt.name
    if mimetypes.guess_type(name)[0] is None and not name.lower().endswith((".heic", ".heif", ".webp")):
        name += mimetypes.guess_extension(receipt.media_type) or ""
    # Under its own type, a browser that ignored the header below would run a stranger's page as one of this site's.
    content_type = "application/octet-stream" if receipt.media_type in (HTML, MAIL) else receipt.media_type
    response = HttpResponse(lost_files.read_as_found(str(receipt.file.name)), content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    patch_cache_control(response, private=True)
    return response


def picture_response(receipt: Receipt, page: int, *, thumbnail: bool = False) -> HttpResponse:
    if page >= receipt.pages:
        raise Http404
    try:
        response = HttpResponse(previews.preview(receipt, page, thumbnail=thumbnail), content_type="image/jpeg")
    except (BadFileError, lost_files.LostFileError):
        raise Http404 from None
    patch_cache_control(response, private=True, max_age=3600)
    return response
