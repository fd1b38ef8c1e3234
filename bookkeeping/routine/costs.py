"""Which costs recur: those that the owner declared, and those that the last months' books show."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import islice

from dateutil.relativedelta import relativedelta
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.accounts import Account, Flow, accounts_in
from bookkeeping.ledger.identity import same_seller
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.routine import records
from bookkeeping.routine.models import RecurringCost
from bookkeeping.routine.records import Record
from bookkeeping.shops.models import Shop

MONTHS_LOOKED_BACK = 3
LAST_DAY = 31
MOST_SUGGESTED = 15  # a longer checklist is not gone through
_LEAST_MONTHS = 2
_MOST_IN_A_MONTH = 2  # one that was paid late, and the month's own
_SMALLEST_KRW = 10_000  # below it are the bank's fees
# Goods are bought again and again too, but no month's books are incomplete without them.
_MONTHLY_ACCOUNTS = (
    Account.RENT,
    Account.WAGES,
    Account.UTILITIES,
    Account.TELECOM,
    Account.INSURANCE,
    Account.INTEREST,
    Account.FEES,
)


def of_month(shop: Shop, month: date) -> list[RecurringCost]:
    """By their days. A cost that was stopped is not suggested again."""
    declared = list(shop.recurring_costs.filter(first_month__lte=month).order_by("pk"))
    undeclared = (cost for cost in _seen_before(shop, month) if not any(_stands_for(each, cost) for each in declared))
    seen = islice(undeclared, MOST_SUGGESTED)
    running = [cost for cost in declared if cost.runs_in(month)]
    return sorted([*running, *seen], key=lambda cost: cost.day)


@transaction.atomic
def save(
    shop: Shop,
    *,
    merchant: str,
    account: str,
    total_krw: int,
    day: int,
    is_fixed: bool = True,
    business_number: str = "",
    cost_id: int | None = None,
) -> RecurringCost:
    """Adds one from this month on, or changes one. No entry is made or changed."""
    lock_shop(shop.pk)
    if not merchant or total_krw <= 0 or not 1 <= day <= LAST_DAY or account not in accounts_in(Flow.EXPENSE):
        raise RefusedError(_("Give a name, an expense's account, an amount above 0 and a day from 1 to 31."))
    running = shop.recurring_costs.filter(stopped_from=None)
    cost = running.filter(pk=cost_id).first() if cost_id else RecurringCost(shop=shop, first_month=_this_month())
    if cost is None:
        raise RefusedError(_("This recurring cost was stopped meanwhile."))
    cost.merchant = merchant
    cost.business_number = business_number
    cost.account = account
    cost.total_krw = total_krw
    cost.is_fixed = is_fixed
    cost.day = day
    for other in running.exclude(pk=cost_id or 0).filter(total_krw=total_krw):
        if same_seller(cost, other):
            raise RefusedError(_("This recurring cost is in the list already."))
    cost.save()
    return cost


@transaction.atomic
def stop(shop: Shop, key: str, month: date) -> None:
    """From that month on. One that only the books showed is stored now, so that it is not suggested again."""
    lock_shop(shop.pk)
    for cost in of_month(shop, month):
        if cost.key == key:
            cost.stopped_from = month
            cost.save()


def _this_month() -> date:
    return timezone.localdate().replace(day=1)


def _stands_for(declared: RecurringCost, seen: RecurringCost) -> bool:
    """The books may know the landlord by another name, but two employees can have one wage."""
    is_same_account = declared.account == seen.account
    is_same_total = declared.total_krw == seen.total_krw
    if same_seller(declared, seen):
        return is_same_account or is_same_total
    return is_same_account and is_same_total and seen.account != Account.WAGES


def _seen_before(shop: Shop, month: date) -> list[RecurringCost]:
    """Sellers that were paid once or twice a month, in two of the three months before. The largest first.

    Electricity of 212,000 on 18 January and 198,000 on 19 February makes a varying cost of about 198,000, due on
    19 March. Had the two been equal, it would be fixed.
    """
    first = month - relativedelta(months=MONTHS_LOOKED_BACK)
    paid = records.in_accounts(shop, first, month - timedelta(days=1), _MONTHLY_ACCOUNTS, _SMALLEST_KRW)
    seen = []
    for of_seller in _by_seller(paid):
        counts = Counter(record.day.month for record in of_seller)
        if len(counts) < _LEAST_MONTHS or max(counts.values()) > _MOST_IN_A_MONTH:
            continue
        by_size = sorted(of_seller, key=lambda record: record.total_krw)
        largest_by_month = {record.day.month: record for record in by_size}
        *_earlier, previous, latest = sorted(largest_by_month.values(), key=lambda record: record.day)
        cost = RecurringCost(
            shop=shop,
            merchant=latest.merchant,
            business_number=latest.business_number,
            account=latest.account,
            total_krw=latest.total_krw,
            is_fixed=latest.total_krw == previous.total_krw,
            day=latest.day.day,
            first_month=month,
        )
        seen.append(cost)
    return sorted({cost.key: cost for cost in seen}.values(), key=lambda cost: -cost.total_krw)


def _by_seller(paid: list[Record]) -> list[list[Record]]:
    """Within each account. Only names without a business number have to be compared, once for each spelling."""
    numbered = defaultdict[tuple[str, str], list[Record]](list)
    unnumbered = defaultdict[tuple[str, str], list[Record]](list)
    for record in paid:
        if record.business_number:
            numbered[record.account, record.business_number].append(record)
        else:
            unnumbered[record.account, record.merchant].append(record)
    by_account = defaultdict[str, list[list[Record]]](list)
    for (account, _number), alike in numbered.items():
        by_account[account].append(alike)
    for (account, _name), alike in sorted(unnumbered.items()):
        if known := next((group for group in by_account[account] if same_seller(group[0], alike[0])), None):
            known.extend(alike)
        else:
            by_account[account].append(alike)
    return [group for groups in by_account.values() for group in groups]
