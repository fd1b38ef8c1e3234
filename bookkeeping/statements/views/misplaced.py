"""A list that was given to the receipt upload."""

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.receipts import intake
from bookkeeping.receipts.models import Upload
from bookkeeping.receipts.views import uploading
from bookkeeping.shops.access import ShopRequest
from bookkeeping.statements import importing
from bookkeeping.statements.models import Statement


def take(request: ShopRequest, batch: Upload, file: "UploadedFile[bytes]") -> uploading.Taken:
    """Keeps a list as a statement, which waits for its owner to import it. Any other file is a receipt."""
    if not intake.is_a_list(request.shop, file):
        return uploading.take(request, batch, file)
    name = file.name or ""
    if "edit_books" not in request.rights:
        message = _("This is a list or a tax invoice's file, not a receipt. Give it to the owner to import.")
        return {"name": name, "result": "refused", "message": message}
    try:
        statement = importing.receive(request.shop, name, file, user=request.user, opens_large=False)
    except RefusedError as refusal:
        return {"name": name, "result": "refused", "message": str(refusal)}
    if statement.status == Statement.Status.IMPORTED:
        message = _("This file was imported before. Nothing has changed.")
    else:
        message = _(
            "This is a list or a tax invoice's file, so it went to Cards and bank. Check it there and import it."
        )
    return {"name": name, "result": "statement", "message": message, "url": statement.get_absolute_url()}
