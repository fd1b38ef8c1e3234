"""Asking for evidence, withdrawing the link, and taking in what is sent through it."""

from collections.abc import Collection, Sequence

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.chasing import lacking, links
from bookkeeping.chasing.models import LONGEST_NOTE, AskedPurchase, EvidenceRequest
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import intake
from bookkeeping.receipts.models import HOLDS_ITS_BYTES
from bookkeeping.shops.models import Shop, User, roles_with

MAX_PHOTOS = 5  # for each purchase
MAX_NOTES = 10  # likewise
MAX_PURCHASES = intake.MAX_FILES // MAX_PHOTOS  # a request's photos are one upload


@transaction.atomic
def ask(shop: Shop, entry_ids: Collection[int], *, user: User) -> EvidenceRequest:
    lock_shop(shop.pk)
    member = shop.memberships.filter(user=user, role__in=roles_with("edit_books")).first()
    if member is None:
        raise RefusedError(_("Only an owner or a bookkeeper can ask for evidence."))
    if not entry_ids:
        raise RefusedError(_("Tick the purchases to ask about."))
    if len(set(entry_ids)) > MAX_PURCHASES:
        raise RefusedError(_("One request can hold up to %(limit)s purchases.") % {"limit": MAX_PURCHASES})
    entries = list(lacking.of_either_kind(timezone.localdate()).filter(shop=shop, pk__in=entry_ids).order_by("pk"))
    if len(entries) != len(set(entry_ids)):
        raise RefusedError(_("One of these purchases has changed or got its evidence meanwhile. Tick them again."))
    asked = EvidenceRequest.objects.create(
        shop=shop, made_by=user, member=member, expires_at=links.expiry_of_new_link()
    )
    AskedPurchase.objects.bulk_create(
        AskedPurchase(request=asked, entry=each, day=each.purchased_on, seller=each.merchant, total_krw=each.total_krw)
        for each in entries
    )
    return asked


@transaction.atomic
def withdraw(asked: EvidenceRequest) -> None:
    """What has been sent stays."""
    lock_shop(asked.shop_id)
    EvidenceRequest.objects.filter(pk=asked.pk, withdrawn_at=None).update(withdrawn_at=timezone.now())


def answer(purchase: AskedPurchase, files: Sequence["UploadedFile[bytes]"], note: str) -> None:
    """Takes all of it or none. Sending the same again changes nothing."""
    note = clean_text(note)
    if not (files or note):
        raise RefusedError(_("Take a photo or write a note first."))
    if len(note) > LONGEST_NOTE:
        raise RefusedError(_("A note can have up to %(limit)s characters.") % {"limit": LONGEST_NOTE})
    if len(files) > MAX_PHOTOS:
        raise RefusedError(_too_many_photos())
    photos = [intake.inspect(file.name or "", file) for file in files]  # slow, so before the transaction
    with transaction.atomic():
        lock_shop(purchase.request.shop_id)
        asked = EvidenceRequest.objects.get(pk=purchase.request_id)
        if not links.works(asked):
            raise RefusedError(_("This link no longer works"))
        _check_room(asked, purchase, photos)
        if note:
            _keep_note(purchase, note)
        for photo in photos:
            _keep_photo(asked, purchase, photo)
        purchase.answered_at = timezone.now()
        purchase.save(update_fields=["answered_at"])


def _check_room(asked: EvidenceRequest, purchase: AskedPurchase, photos: list[intake.Incoming]) -> None:
    """Before any file is stored. A photo that was set aside still counts, since its file is kept."""
    held = asked.shop.receipts.filter(HOLDS_ITS_BYTES, sendings__purchase=purchase).values_list("sha256", flat=True)
    new = {photo.sha256 for photo in photos} - set(held)
    if purchase.photos.count() + len(new) > MAX_PHOTOS:
        raise RefusedError(_too_many_photos())


def _too_many_photos() -> str:
    return _("Each purchase can take up to %(limit)s photos.") % {"limit": MAX_PHOTOS}


def _keep_note(purchase: AskedPurchase, text: str) -> None:
    earlier = list(purchase.notes.values_list("text", flat=True))
    if earlier and earlier[-1] == text:
        return
    if len(earlier) >= MAX_NOTES:
        raise RefusedError(_("Each purchase can take up to %(limit)s notes.") % {"limit": MAX_NOTES})
    purchase.notes.create(text=text)


def _keep_photo(asked: EvidenceRequest, purchase: AskedPurchase, photo: intake.Incoming) -> None:
    """In one transaction with the receipt, so that no worker reads the photo without knowing what it is for."""
    if asked.upload is None:
        asked.upload = intake.start_upload(asked.shop, user=asked.made_by)
        asked.save(update_fields=["upload"])
    receipt = intake.receive(asked.upload, photo, user=asked.made_by).receipt
    purchase.photos.get_or_create(receipt=receipt)
