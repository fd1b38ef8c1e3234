"""What a month's books still lack: sales by channel, lists, and recurring costs. Reading it writes nothing."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum, auto
from functools import cache, cached_property

from dateutil.relativedelta import relativedelta
from django.db.models import Max, Sum
from django.utils import timezone, translation

from bookkeeping.ledger import selectors
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.identity import same_seller
from bookkeeping.ledger.models import Channel
from bookkeeping.ledger.selectors import month_end
from bookkeeping.routine import arrivals, costs, records, wages, withholding
from bookkeeping.routine.models import Mark, RecurringCost, Wage
from bookkeeping.routine.records import Record
from bookkeeping.routine.wages import Pay, Payroll
from bookkeeping.sales.selectors import whole_months
from bookkeeping.shops.models import Shop
from bookkeeping.statements import coverage

_KOREAN = "ko"
_DAYS_OFF = timedelta(days=3)  # so long without sales is a holiday, and no gap in the books
_FIRST_CHANNELS = (Channel.CARD, Channel.OTHER)  # for a shop that has no sales yet


class Status(StrEnum):
    MISSING = auto()
    PART = auto()
    VOIDED = auto()  # it was entered, and that entry was voided
    TWICE = auto()  # it was entered, and seems to have come in another way too
    LATER = auto()  # its day has not come
    WAITING = auto()  # a list has it, and its row is not booked yet
    DONE = auto()
    SKIPPED = auto()


@dataclass(kw_only=True)
class Item:
    key: str
    name: str
    status: Status

    @property
    def is_to_do(self) -> bool:
        return self.status in (Status.MISSING, Status.PART, Status.VOIDED, Status.TWICE)

    @property
    def is_settled(self) -> bool:
        return self.status in (Status.DONE, Status.WAITING, Status.SKIPPED)

    @property
    def can_be_skipped(self) -> bool:
        return self.status in (Status.MISSING, Status.PART, Status.VOIDED, Status.LATER)


@dataclass(kw_only=True)
class SalesItem(Item):
    total_krw: int
    last_day: date | None
    is_by_the_day: bool  # which form suits it: the days of a month and its total cannot both be typed


@dataclass(kw_only=True)
class CostItem(Item):
    cost: RecurringCost
    due_on: date
    record: Record | None = None
    second_record: Record | None = None
    last_wage: Wage | None = None  # to this person

    @property
    def can_be_entered(self) -> bool:
        return self.status in (Status.MISSING, Status.LATER, Status.SKIPPED) and self.record is None

    @property
    def is_wage(self) -> bool:
        return self.cost.account == Account.WAGES or self.last_wage is not None

    @property
    def is_one_tap(self) -> bool:
        """Nothing about it is a guess: not its day, its amount, or what is withheld from it."""
        is_paid_as_before = self.last_wage is not None and self.last_wage.given_for_krw == self.cost.total_krw
        return self.status == Status.MISSING and self.cost.is_fixed and (is_paid_as_before or not self.is_wage)

    @property
    def day(self) -> date:
        """That of its entry, which cannot lie in the future."""
        return min(self.due_on, timezone.localdate())

    @property
    def pay(self) -> Pay:
        if self.last_wage is None:
            return Pay(self.name, self.cost.total_krw, self.day)
        return replace(Pay.of(self.last_wage), total_krw=self.cost.total_krw, purchased_on=self.day)


def months() -> list[date]:
    """Those that have a checklist, the oldest first."""
    this_month = timezone.localdate().replace(day=1)
    return [this_month - relativedelta(months=ago) for ago in reversed(range(coverage.SHOWN_MONTHS))]


def month_in_hand() -> date:
    """Last month, until its invoices have come and its withheld tax is due."""
    *_earlier, last_month, this_month = months()
    return last_month if timezone.localdate() <= withholding.due_on(last_month) else this_month


class Checklist:
    def __init__(self, shop: Shop, month: date) -> None:
        self.shop = shop
        self.month = month
        self._today = timezone.localdate()
        self._since = month - relativedelta(months=costs.MONTHS_LOOKED_BACK)
        self._marks = {mark.key: mark for mark in shop.checklist_marks.filter(month=month).select_related("entry")}

    @property
    def items(self) -> list[Item]:
        return [*self.sales, *self.lists, *self.costs]

    @property
    def to_do(self) -> list[Item]:
        return [] if self.is_closed else [item for item in self.items if item.is_to_do]

    @property
    def settled_count(self) -> int:
        return sum(item.is_settled for item in self.items)

    @cached_property
    def is_closed(self) -> bool:
        days = (self.month, month_end(self.month))
        return selectors.closed_days(self.shop, *days) == [days]

    @cached_property
    def payroll(self) -> Payroll:
        return wages.payroll(self.shop, self.month)

    @cached_property
    def sales(self) -> list[SalesItem]:
        """The channels that had sales in this month or the three before."""
        sums = selectors.day_sums(self.shop, self._since, month_end(self.month)).filter(account=Account.SALES)
        used = set(sums.values_list("channel", flat=True).distinct())
        if not used and month_end(self.month) >= self._today:
            used = set(_FIRST_CHANNELS)
        of_the_month = sums.filter(day__gte=self.month).values_list("channel").annotate(Sum("total_krw"), Max("day"))
        booked = {channel: (total_krw, last_day) for channel, total_krw, last_day in of_the_month}
        return [self._sales_item(each, *booked.get(each, (0, None))) for each in Channel if each in used]

    def _sales_item(self, channel: Channel, total_krw: int, last_day: date | None) -> SalesItem:
        is_over = self._today > month_end(self.month)
        has_total = channel in self._channels_with_total
        if self._list_states.get(_korean_name(channel)) == "whole":
            status = Status.DONE
        elif last_day is None:
            status = Status.MISSING
        elif last_day >= min(month_end(self.month), self._today) - _DAYS_OFF or channel == Channel.TAX_INVOICE:
            status = Status.DONE
        elif has_total and not is_over:
            status = Status.LATER  # the total so far, to be given again when the month is over
        else:
            status = Status.PART
        key = f"sales:{channel.value}"
        return SalesItem(
            key=key,
            name=str(channel.label),
            status=self._unless_skipped(key, status),
            total_krw=total_krw,
            last_day=last_day,
            is_by_the_day=not has_total and (last_day is not None or not is_over),
        )

    @cached_property
    def _channels_with_total(self) -> set[str]:
        return set(whole_months(self.shop, self.month).values_list("channel", flat=True))

    @cached_property
    def lists(self) -> list[Item]:
        """Those that were imported lately. A list of sales is its channel's item."""
        of_sales = set(map(_korean_name, Channel))
        items = []
        for name, state in self._list_states.items():
            if name in of_sales:
                continue
            if state == "whole":
                status = Status.DONE
            elif self._today <= month_end(self.month):
                status = Status.LATER
            else:
                status = Status.PART if state == "part" else Status.MISSING
            key = f"list:{name}"
            items.append(Item(key=key, name=name, status=self._unless_skipped(key, status)))
        return items

    @cached_property
    def _list_states(self) -> dict[str, str]:
        """By their Korean names, so that a list has one key for members of either language."""
        with translation.override(_KOREAN):
            lines = coverage.lines(self.shop)
        states: dict[str, str] = {}
        for line in lines:
            lately = [each.state for each in line.months if self._since <= each.first <= self.month]
            if set(lately) - {"none"}:
                states[line.name] = lately[-1]
        return states

    @cached_property
    def costs(self) -> list[CostItem]:
        recurring = costs.of_month(self.shop, self.month)
        last_wages = self._last_wages(recurring)
        nets = {key: wage.net_krw for key, wage in last_wages.items()}
        entered = {cost.key: self._entered(cost) for cost in recurring}
        counted = {key: record for key, record in entered.items() if record}
        claimed_ids = {record.entry_id for record in counted.values()}
        found = records.like(self.shop, *arrivals.days_of(self.month), recurring)
        found = [record for record in found if record.entry_id not in claimed_ids]
        # Costs that were entered take part too, so that what repeats one of them is not taken for another cost.
        paired = arrivals.pair(recurring, found, self.month, nets)
        return [
            self._cost_item(cost, counted.get(cost.key), paired.get(cost.key), last_wages.get(cost.key))
            for cost in recurring
        ]

    def _last_wages(self, recurring: list[RecurringCost]) -> dict[str, Wage]:
        paid = wages.live(self.shop).filter(entry__purchased_on__range=(self._since, month_end(self.month)))
        by_name = {wage.entry.merchant: wage for wage in paid.order_by("entry__purchased_on", "pk")}
        return {cost.key: wage for cost in recurring for wage in by_name.values() if same_seller(cost, wage.entry)}

    def _entered(self, cost: RecurringCost) -> Record | None:
        """The entry that was made from its item, or the invoice that has taken that one's place."""
        mark = self._marks.get(cost.key)
        if mark is None or mark.entry is None or not mark.entry.is_counted:
            return None
        return Record.of(mark.entry.covered_by or mark.entry)

    def _cost_item(
        self, cost: RecurringCost, entered: Record | None, came: Record | None, last_wage: Wage | None
    ) -> CostItem:
        mark = self._marks.get(cost.key)
        due_on = cost.due_in(self.month)
        item = CostItem(
            key=cost.key, name=cost.merchant, status=Status.DONE, cost=cost, due_on=due_on, last_wage=last_wage
        )
        item.record = entered or came
        if mark and entered and came and _may_repeat(mark, came, is_wage=item.is_wage):
            item.status = Status.TWICE
            item.second_record = came
        elif item.record:
            item.status = Status.DONE if item.record.entry_id else Status.WAITING
        elif mark and mark.entry:
            item.status = self._unless_skipped(cost.key, Status.VOIDED)
            item.record = Record.of(mark.entry)
        else:
            item.status = self._unless_skipped(cost.key, Status.LATER if due_on > self._today else Status.MISSING)
        return item

    def _unless_skipped(self, key: str, status: Status) -> Status:
        mark = self._marks.get(key)
        return Status.SKIPPED if mark and mark.is_skipped and status != Status.DONE else status


@cache
def _korean_name(channel: Channel) -> str:
    with translation.override(_KOREAN):
        return str(channel.label)


def _may_repeat(mark: Mark, other: Record, *, is_wage: bool) -> bool:
    """The comparison of purchases reaches a few days. This catches what came later, or with another name and amount.

    A bank row must never take a wage's place, since it shows only the net.
    """
    is_left_to_the_bank = other.is_from_bank and (is_wage or other.entry_id is None)
    is_asked_elsewhere = is_left_to_the_bank or other.is_asked_about
    is_live = mark.entry is not None and not mark.entry.is_void
    return is_live and not is_asked_elsewhere and other.token not in mark.separate
