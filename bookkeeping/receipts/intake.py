"""Taking a file in: store it, commit a queued row, wake a worker."""

import hashlib
import uuid
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common import lost_files
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import lifecycle, pieces, previews, queue, wording
from bookkeeping.receipts.models import FILE_LOST, HOLDS_ITS_BYTES, Closed, Receipt, Upload
from bookkeeping.shops.models import Shop, User
from extraction import imaging
from extraction.errors import BadFileError
from extraction.statements import file_kinds

MAX_FILES = 200


@dataclass(frozen=True)
class Incoming:
    """A file that passed the cheap checks."""

    name: str
    data: bytes
    info: imaging.FileInfo
    sha256: str


class Received(NamedTuple):
    receipt: Receipt
    is_new: bool


class PutBack(Received):
    """The receipt was known, but its stored file had been lost."""


def inspect(name: str, file: IO[Any]) -> Incoming:
    data = file.read(imaging.MAX_FILE_BYTES + 1)
    try:
        info = imaging.inspect_file(data)
    except BadFileError as error:
        raise RefusedError(wording.failure(error.code, error.message)) from error
    return Incoming(clean_text(name)[-255:], data, info, hashlib.sha256(data).hexdigest())


def is_a_list(shop: Shop, file: IO[Any]) -> bool:
    """Whether it belongs to the statements. Bytes that a receipt already has stay that receipt's."""
    data = file.read(imaging.MAX_FILE_BYTES + 1)
    file.seek(0)
    if not file_kinds.is_statement(data):
        return False
    return not shop.receipts.filter(HOLDS_ITS_BYTES, sha256=lost_files.sha256_of(data)).exists()


def start_upload(shop: Shop, *, user: User) -> Upload:
    return Upload.objects.create(shop=shop, user=user)


def check_room(upload: Upload, *, more: int) -> None:
    if upload.receipts.filter(parent=None).count() + more > MAX_FILES:
        raise RefusedError(too_many_files())


def too_many_files() -> str:
    return _("One upload can hold up to %(limit)s files.") % {"limit": MAX_FILES}


@transaction.atomic
def receive(
    upload: Upload, incoming: Incoming, *, user: User, parent: Receipt | None = None, is_sample: bool = False
) -> Received:
    """The same bytes twice are one receipt."""
    shop = lock_shop(upload.shop_id)
    if mended := put_back(shop, incoming.data):
        return PutBack(mended, is_new=False)
    if existing := shop.receipts.filter(HOLDS_ITS_BYTES, sha256=incoming.sha256).first():
        return Received(existing, is_new=False)
    stored = default_storage.save(f"receipts/{shop.pk}/{uuid.uuid4().hex}", ContentFile(incoming.data))
    receipt = upload.receipts.create(
        shop=shop,
        uploaded_by=user,
        parent=parent,
        is_sample=is_sample,
        file=stored,
        name=incoming.name,
        sha256=incoming.sha256,
        media_type=incoming.info.media_type,
        pages=incoming.info.pages,
    )
    queue.wake_on_commit(receipt.pk)
    return Received(receipt, is_new=True)


@transaction.atomic
def put_back(shop: Shop, data: bytes) -> Receipt | None:
    """Mends every receipt that had these bytes and lost them, whatever its state. Returns the latest of them.

    One that could not be read for want of its file is read again.
    """
    receipts = list(lock_shop(shop.pk).receipts.filter(sha256=lost_files.sha256_of(data)).order_by("pk"))
    names = lost_files.put_back([str(receipt.file.name) for receipt in receipts], data)
    mended = [receipt for receipt in receipts if receipt.file.name in names or _waits_for_its_file(receipt)]
    for receipt in mended:
        previews.forget(receipt)
        if _waits_for_its_file(receipt):
            lifecycle.read_again(receipt)
    return mended[-1] if mended else None


def _waits_for_its_file(receipt: Receipt) -> bool:
    return receipt.is_waiting and receipt.failure == FILE_LOST


@transaction.atomic
def replace_photo(receipt: Receipt, incoming: Incoming, *, user: User) -> Receipt:
    """The old photo is kept, closed. The receipt's own bytes only put its lost file back."""
    if incoming.sha256 == receipt.sha256 and put_back(receipt.shop, incoming.data):
        return receipt
    receipt = lifecycle.close(receipt, Closed.REPLACED)
    if receipt.needs_splitting:  # a new photo of one of its receipts would drop the others
        raise RefusedError(_("Split this file first, or say that it is one receipt."))
    new, is_new = receive(receipt.upload, incoming, user=user, parent=receipt)
    if not is_new:
        raise RefusedError(_("This photo was uploaded before. Take a new one."))
    new.kept_choices = pieces.earlier_choices(receipt)
    new.save(update_fields=["kept_choices"])
    return new
