"""Every write to the ledger. Each leaves a revision."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Basis, Entry, Revision
from bookkeeping.ledger.values import EntryValues
from bookkeeping.shops.models import Shop, User


@transaction.atomic
def post_entry(
    shop: Shop, values: EntryValues, *, user: User, basis: Basis, unasked: bool = False, is_sample: bool = False
) -> Entry:
    """``unasked`` says that nobody looked: ``user`` only uploaded the receipt."""
    _check(values)
    entry = Entry(shop=shop, created_by=user, basis=basis, is_sample=is_sample)
    entry.take(values)
    return _save(entry, Revision.Action.POSTED, None if unasked else user)


@transaction.atomic
def correct_entry(entry: Entry, values: EntryValues, *, user: User, seen_revision: int, reason: str = "") -> Entry:
    entry = _locked(entry)
    if entry.is_void:
        raise RefusedError(_("This entry is void. Restore it before you edit it."))
    if entry.revision != seen_revision:
        raise RefusedError(_("Someone else changed this entry meanwhile. Open it again to see their change."))
    if values == entry.values:
        return entry
    _check(values)
    if values.total_krw != entry.values.total_krw:
        entry.basis = Basis.PERSON
    entry.take(values)
    return _save(entry, Revision.Action.CORRECTED, user, reason)


@transaction.atomic
def set_void(entry: Entry, *, void: bool, user: User, reason: str = "") -> Entry:
    entry = _locked(entry)
    if entry.is_void == void:
        return entry
    entry.is_void = void
    return _save(entry, Revision.Action.VOIDED if void else Revision.Action.RESTORED, user, reason)


def delete_samples(shop: Shop) -> None:
    """The only entries that are ever deleted."""
    shop.entries.filter(is_sample=True).delete()


def _check(values: EntryValues) -> None:
    if values.purchased_on > timezone.localdate():
        raise RefusedError(_("A purchase cannot be dated in the future."))
    if (values.vat_krw or 0) > values.total_krw:
        raise RefusedError(_("The VAT cannot be more than the total."))


def _locked(entry: Entry) -> Entry:
    return Entry.objects.select_for_update().get(pk=entry.pk)


def _save(entry: Entry, action: Revision.Action, user: User | None, reason: str = "") -> Entry:
    entry.revision += 1
    entry.clean_fields()
    entry.save()
    values = entry.values.model_dump(mode="json")
    entry.revisions.create(number=entry.revision, action=action, values=values, made_by=user, reason=reason)
    return entry
