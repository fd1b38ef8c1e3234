"""After an entry's account is corrected: the seller's other entries, which may be as wrong."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import periods, rules
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.models import Entry, EntryQuerySet, Kind
from bookkeeping.ledger.sellers import is_intermediary
from bookkeeping.reconciliation import rematching
from bookkeeping.shops.models import User


@dataclass(frozen=True)
class Group:
    """The seller's entries that have one account."""

    account: str
    entries: list[Entry]
    is_proposed: bool  # they have the account that was just corrected, or are all guesses

    @property
    def total_krw(self) -> int:
        return sum(entry.total_krw for entry in self.entries)

    @property
    def tokens(self) -> str:
        return " ".join(map(_token, self.entries))


@dataclass(frozen=True)
class Offer:
    groups: list[Group]
    closed: int  # entries with the corrected account that stay, because their days are closed


def offer(entry: Entry, was: str) -> Offer | None:
    """``was`` is the account that the entry had before the correction."""
    others = _others(entry)
    by_account = defaultdict[str, list[Entry]](list)
    for other in periods.still_open(entry.shop, others).order_by("-purchased_on", "-pk")[: rules.MOST_AT_ONCE]:
        by_account[other.account].append(other)
    groups = [
        Group(account, entries, account == was or all(each.is_account_guessed for each in entries))
        for account, entries in by_account.items()
    ]
    if not any(group.is_proposed for group in groups):
        return None
    alike = others.filter(account=was)
    closed = alike.count() - periods.still_open(entry.shop, alike).count()
    return Offer(sorted(groups, key=lambda group: not group.is_proposed), closed)


@transaction.atomic
def change(entry: Entry, tokens: Collection[str], *, user: User, seen_revision: int) -> int:
    """Gives the entry's account to those that were shown. One that has changed or been closed since is passed over."""
    entry = ledger.lock_editable(entry, seen_revision)
    tokens = set(tokens)
    if not tokens:
        raise RefusedError(_("Tick the entries to change."))
    others = periods.still_open(entry.shop, _others(entry)).only("shop", "revision")
    changes = {other.pk: {"account": entry.account} for other in others if _token(other) in tokens}
    changed = ledger.amend_entries(entry.shop, changes, user=user, reason=_("As the seller's corrected entry"))
    rematching.after_entries(entry.shop, changed)
    return len(changed)


def _others(entry: Entry) -> EntryQuerySet:
    """Without assets, which are one of a kind, and refunds that follow their purchases."""
    is_of_its_own = entry.is_void or entry.is_sale or entry.is_sample or not rules.can_be_remembered(entry.account)
    if is_of_its_own or is_intermediary(entry.merchant, entry.evidence):
        return Entry.objects.none()
    purchases = _of_the_seller(entry).live().filter(kind__in=(Kind.PURCHASE, Kind.REFUND), is_sample=False)
    return purchases.filter(refund_of=None).exclude(account=entry.account)


def _of_the_seller(entry: Entry) -> EntryQuerySet:
    """In subqueries, so that each uses its own index. A namesake with another business number is another seller."""
    entries = entry.shop.entries
    namesakes = entries.filter(merchant=entry.merchant) if entry.merchant else entries.none()
    if not entry.business_number:
        return Entry.objects.filter(pk__in=namesakes.values("pk"))
    numbered = entries.filter(business_number=entry.business_number)
    unnumbered = namesakes.exclude(business_number__gt="")
    return Entry.objects.filter(pk__in=numbered.values("pk").union(unnumbered.values("pk")))


def _token(entry: Entry) -> str:
    return f"{entry.pk}.{entry.revision}"
