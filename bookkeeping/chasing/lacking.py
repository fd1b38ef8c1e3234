"""Which purchases are worth asking about. The querysets are of every shop, so that a table can count by shop."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import Entry, Evidence, Kind, Part
from bookkeeping.receipts.models import Posting
from bookkeeping.tax.input_vat import UNQUALIFIED
from bookkeeping.tax.periods import first_unfiled_year
from bookkeeping.tax.rates import rate

_ACCOUNTS_WITHOUT_RECEIPTS = (Account.WAGES, Account.TAXES, Account.INTEREST, Account.INSURANCE)
_HAS_PHOTO = Exists(Posting.objects.filter(entry=OuterRef("pk")))


def first_day(today: date) -> date:
    """Of the years whose income tax has yet to be filed."""
    return date(first_unfiled_year(today), 1, 1)


def without_qualified_evidence(today: date) -> QuerySet[Entry]:
    """Transfers and typed purchases. Up to the threshold, a photo of a plain receipt is enough."""
    needs_more = ~_HAS_PHOTO | Q(total_krw__gt=rate("evidence.threshold", today).won)
    return _business_purchases(today).filter(needs_more, evidence__in=UNQUALIFIED)


def card_without_photo(today: date) -> QuerySet[Entry]:
    """The card's row is evidence for tax, but does not say what was bought."""
    return _business_purchases(today).filter(~_HAS_PHOTO, evidence=Evidence.CARD_SLIP)


def of_either_kind(today: date) -> QuerySet[Entry]:
    return without_qualified_evidence(today) | card_without_photo(today)


def _business_purchases(today: date) -> QuerySet[Entry]:
    business_parts = Part.objects.filter(entry=OuterRef("pk"), flow__in=(Flow.EXPENSE, Flow.ASSET))
    return Entry.objects.live().filter(
        Exists(business_parts.exclude(account__in=_ACCOUNTS_WITHOUT_RECEIPTS)),
        kind__in=(Kind.PURCHASE, Kind.ASSET),
        purchased_on__gte=first_day(today),
        total_krw__gt=0,
        is_sample=False,
        wage=None,
        fees=None,
    )
