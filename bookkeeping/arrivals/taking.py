"""Hands one file to the receipts or the statements, as an upload would, and notes what became of it."""

import io
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from bookkeeping.arrivals.models import Arrival, ArrivedFile, Channel
from bookkeeping.common.errors import RefusedError
from bookkeeping.common.lost_files import sha256_of
from bookkeeping.common.typed import clean_text
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import intake
from bookkeeping.receipts.models import Upload
from bookkeeping.shops.models import Role, Shop, User, roles_with
from bookkeeping.statements import importing

_ONE_SITTING = timedelta(minutes=30)
_LONGEST_NAME = 255
_Outcome = ArrivedFile.Outcome


class File(NamedTuple):
    name: str
    data: bytes
    is_decoration: bool = False  # a logo or a signature, which is only noted
    refusal: str = ""  # why it cannot be taken, if that is known already


def storable(name: str) -> str:
    """A name in a broken encoding holds surrogates, which no database takes."""
    return clean_text(name.encode(errors="replace").decode())[-_LONGEST_NAME:]


def take(arrival: Arrival, file: File) -> None:
    """Doing it again, after a crash or at the same moment, changes nothing."""
    note = ArrivedFile(arrival=arrival, name=storable(file.name), sha256=sha256_of(file.data))
    if arrival.files.filter(sha256=note.sha256).exists():
        return
    try:
        if file.refusal:
            raise RefusedError(file.refusal)
        if file.is_decoration:
            _save(note, _Outcome.DECORATION)
        elif intake.is_a_list(arrival.shop, io.BytesIO(file.data)):
            _take_statement(note, file.data)
        else:
            _take_receipt(note, intake.inspect(note.name, io.BytesIO(file.data)))
    except RefusedError as refusal:
        note.refusal = str(refusal)
        _save(note, _Outcome.REFUSED)


@transaction.atomic
def _take_receipt(note: ArrivedFile, incoming: intake.Incoming) -> None:
    """Unlike an upload, it does not bring back a receipt that was set aside: nobody chose to add it again."""
    shop = lock_shop(note.arrival.shop_id)
    if known := shop.receipts.filter(sha256=incoming.sha256).order_by("pk").last():
        intake.put_back(shop, incoming.data)
        note.receipt = known
        _save(note, _Outcome.KNOWN)
        return
    user = _keeper(shop)
    note.receipt = intake.receive(_current_upload(note.arrival, user), incoming, user=user).receipt
    _save(note, _Outcome.RECEIPT)


def _take_statement(note: ArrivedFile, data: bytes) -> None:
    """It waits for its owner to import it. One that she threw out stays in the folder, and must not come back."""
    shop = note.arrival.shop
    earlier = ArrivedFile.objects.filter(arrival__shop=shop, sha256=note.sha256, outcome=_Outcome.STATEMENT).last()
    if earlier and note.arrival.channel == Channel.FOLDER:
        note.statement = earlier.statement
        _save(note, _Outcome.KNOWN)
        return
    note.statement = importing.receive(shop, note.name, io.BytesIO(data), user=_keeper(shop), opens_large=False)
    _save(note, _Outcome.STATEMENT)


def _save(note: ArrivedFile, outcome: ArrivedFile.Outcome) -> None:
    note.outcome = outcome
    ArrivedFile.objects.bulk_create([note], ignore_conflicts=True)


def _keeper(shop: Shop) -> User:
    """In whose name files come in: the first owner, or else the first who keeps the books."""
    members = shop.memberships.filter(role__in=roles_with("edit_books")).order_by("-user__is_active", "pk")
    return (members.filter(role=Role.OWNER).first() or members[0]).user


def _current_upload(arrival: Arrival, user: User) -> Upload:
    """Files that come together are one upload, so that the owner can approve all their old dates with one tap."""
    recent = ArrivedFile.objects.filter(
        arrival__shop=arrival.shop_id,
        arrival__channel=arrival.channel,
        arrival__sender=arrival.sender,
        outcome=_Outcome.RECEIPT,
        receipt__upload__created_at__gt=timezone.now() - _ONE_SITTING,
    ).last()
    if recent and recent.receipt and recent.receipt.upload.receipts.count() < intake.MAX_FILES:
        return recent.receipt.upload
    return intake.start_upload(arrival.shop, user=user)
