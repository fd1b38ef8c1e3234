"""Photos of one long receipt become one receipt, and can be taken apart again.

The joined receipt is a new row that goes through the queue like any other. Its file only shows the photos as pages;
each original stays with its own row, which is closed as joined.

A piece may have posted by itself: a foot often prints the total and the date. If the entry has other evidence, such
as a card row, the piece leaves it and the entry stays. Otherwise the entry is voided, and undoing the join restores
it. The ledger's own rules apply to both, so an entry in a closed period stops the join.
"""

import io
from collections.abc import Collection, Sequence
from pathlib import PurePath

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.receipts import intake, pieces, posting, wording
from bookkeeping.receipts.models import Closed, Posting, Receipt, Status
from bookkeeping.reconciliation import entries
from bookkeeping.reconciliation.doubts import UnansweredError
from bookkeeping.reconciliation.sending_back import send_back
from bookkeeping.shops.models import User
from extraction.errors import BadFileError
from extraction.long_receipt import MAX_PHOTOS
from extraction.long_receipt.binding import bind

_LONGEST_STEM = 200


def entry_stamp(entry: Entry) -> str:
    """Names an entry as a page showed it."""
    return f"{entry.pk}:{entry.revision}"


def join(receipts: Sequence[Receipt], *, user: User, seen_entries: Collection[str] = ()) -> Receipt:
    """An entry that a person made or changed gives way only if its ``entry_stamp`` is in ``seen_entries``."""
    chosen = sorted(set(receipts), key=lambda receipt: receipt.pk)
    _check_choice(chosen)
    bound = _bind(chosen)  # slow, so before the transaction
    with transaction.atomic():
        shop = lock_shop(chosen[0].shop_id)
        for receipt in chosen:
            _leave_ledger(shop.receipts.get(pk=receipt.pk), user, seen_entries, _("Joined with other photos"))
        joined, is_new = intake.receive(chosen[-1].upload, bound, user=user)
        if not is_new:
            raise RefusedError(_("These photos were uploaded before as one file. Use that one."))
        joined.is_joined = True
        joined.save(update_fields=["is_joined"])
        shop.receipts.filter(pk__in=[each.pk for each in chosen]).update(closed_as=Closed.JOINED, joined_into=joined)
    return joined


def continue_with(receipt: Receipt, photo: Receipt, *, user: User) -> Receipt:
    """Adds a photo to a receipt, or to the one that it has become part of. Doing so twice changes nothing."""
    whole = receipt.whole
    return whole if photo.whole == whole else join([whole, photo], user=user)


@transaction.atomic
def take_apart(joined: Receipt, *, user: User, seen_entries: Collection[str] = ()) -> list[Entry]:
    """Each piece is again what it was, unless its entry might now count twice. Then that piece waits for a person.

    Say that a top had posted its subtotal, and the joined receipt's entry has since been given its card row. That entry
    stays, so the subtotal must not come back beside it. Returns the entries that so stay void.
    """
    shop = lock_shop(joined.shop_id)
    joined = shop.receipts.get(pk=joined.pk)
    if not joined.can_be_taken_apart:
        raise RefusedError(_("This receipt has already been dealt with."))
    was_voided = joined.closed_as == Closed.VOIDED  # a decision about the purchase, which holds for its pieces
    own_entry = joined.entry
    if not joined.closed_as:
        _leave_ledger(joined, user, seen_entries, _("Its photos were taken apart"))
    shop.receipts.filter(pk=joined.pk, closed_as="").update(closed_as=Closed.DISCARDED)

    replaced = list(shop.entries.filter(postings__receipt__joined_into=joined))
    joined.pieces.filter(posting__isnull=False).update(closed_as=Closed.VOIDED, joined_into=None)
    joined.pieces.update(closed_as="", joined_into=None)
    if was_voided:
        return []
    is_still_counted = own_entry is not None and shop.entries.counted().filter(pk=own_entry.pk).exists()
    still_void = [entry for entry in replaced if is_still_counted or not _restore(entry, user)]
    for piece_posting in Posting.objects.filter(entry__in=still_void):
        send_back(piece_posting)
    return still_void


def _check_choice(receipts: Sequence[Receipt]) -> None:
    if len(receipts) < 2 or len({receipt.shop_id for receipt in receipts}) > 1:
        raise RefusedError(_("Choose at least two photos."))
    if any(receipt.is_sample for receipt in receipts):
        raise RefusedError(_("A sample cannot be joined."))
    if any(receipt.closed_as for receipt in receipts):
        raise RefusedError(_("This receipt has already been dealt with."))
    if sum(receipt.pages for receipt in receipts) > MAX_PHOTOS:
        raise RefusedError(_("One receipt can be joined from up to %(limit)s photos.") % {"limit": MAX_PHOTOS})


def _bind(receipts: Sequence[Receipt]) -> intake.Incoming:
    photos = [photo for receipt in receipts for photo in pieces.photos_of(receipt)]
    try:
        data = bind([photo.read_bytes() for photo in photos])
    except BadFileError as error:
        raise RefusedError(wording.failure(error.code, error.message)) from error
    stem = PurePath(photos[0].name).stem[:_LONGEST_STEM]
    return intake.inspect(f"{stem} (+{len(photos) - 1})", io.BytesIO(data))


def _leave_ledger(receipt: Receipt, user: User, seen_entries: Collection[str], reason: str) -> None:
    """The caller holds the shop's lock."""
    if receipt.closed_as:
        raise RefusedError(_("This receipt has already been dealt with."))
    entry = receipt.entry
    if entry is None:
        return
    has_other_photo = entry.postings.exclude(receipt=receipt).exists()
    entry_stays = has_other_photo or entry.statement_rows.filter(is_payment=False).exists()
    was_posted_automatically = receipt.outcome == Status.POSTED and not receipt.was_separated
    undoes_a_persons_work = not entry_stays and entry.revisions.exclude(made_by=None).exists()
    if (undoes_a_persons_work or not was_posted_automatically) and entry_stamp(entry) not in seen_entries:
        raise RefusedError(_("Someone has posted or changed this receipt meanwhile. Look at it again first."))
    if entry_stays:
        posting.separate(receipt, user=user)
    else:
        entries.void(entry, user=user, reason=reason)


def _restore(entry: Entry, user: User) -> bool:
    try:
        entries.restore(entry, user=user)
    except UnansweredError:
        return False
    return True
