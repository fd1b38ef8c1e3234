"""Pay is an ordinary entry of its gross, with a ``Wage`` beside it that says what was withheld."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.identity import Seller, same_seller
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry, Kind
from bookkeeping.ledger.selectors import month_end
from bookkeeping.ledger.values import EntryValues
from bookkeeping.reconciliation import doubts, entries, rematching
from bookkeeping.routine import withholding
from bookkeeping.routine.models import Wage
from bookkeeping.routine.withholding import Withheld, Worker
from bookkeeping.shops.models import Shop, User
from extraction.findings import Finding

_WAGE_FIELDS = ("worker", "days", "income_tax_krw", "local_tax_krw", "insurance_krw")


@dataclass(frozen=True)
class Pay:
    """Named as the columns of an entry and its wage. A tax that is None is computed."""

    merchant: str
    total_krw: int  # the gross
    purchased_on: date
    worker: str = Worker.EMPLOYEE.value
    days: int = 1
    income_tax_krw: int | None = None
    local_tax_krw: int | None = None
    insurance_krw: int = 0

    @classmethod
    def of(cls, wage: Wage) -> "Pay":
        entry = wage.entry
        withheld = {name: getattr(wage, name) for name in _WAGE_FIELDS}
        return cls(entry.merchant, entry.total_krw, entry.purchased_on, **withheld)

    @property
    def account(self) -> str:
        return Account.FEES.value if self.worker == Worker.FREELANCER else Account.WAGES.value

    def as_wage(self) -> Wage:
        """Unsaved, to see what would be withheld."""
        entry = Entry(total_krw=self.total_krw, purchased_on=self.purchased_on)
        return Wage(entry=entry, given_for_krw=self.total_krw, **{name: getattr(self, name) for name in _WAGE_FIELDS})


@dataclass(frozen=True)
class Payroll:
    month: date
    wages: list[Wage]

    @property
    def gross_krw(self) -> int:
        return sum(wage.entry.total_krw for wage in self.wages)

    @property
    def withheld(self) -> Withheld:
        each = [wage.withheld for wage in self.wages]
        return Withheld(
            income_tax_krw=sum(one.income_tax_krw for one in each),
            local_tax_krw=sum(one.local_tax_krw for one in each),
            insurance_krw=sum(one.insurance_krw for one in each),
        )

    @property
    def due_on(self) -> date:
        return withholding.due_on(self.month)

    @property
    def needs_a_look(self) -> bool:
        return any(wage.needs_a_look for wage in self.wages)


def live(shop: Shop) -> QuerySet[Wage]:
    return shop.wages.filter(entry__is_void=False, entry__kind=Kind.PURCHASE).select_related("entry")


def payroll(shop: Shop, month: date) -> Payroll:
    """Withheld tax goes by the day of payment, whichever month was worked."""
    paid = live(shop).filter(entry__purchased_on__range=(month, month_end(month)))
    return Payroll(month, list(paid.order_by("entry__purchased_on", "pk")))


@transaction.atomic
def record(shop: Shop, pay: Pay, *, user: User, answered: Collection[str] = ()) -> Wage:
    lock_shop(shop.pk)
    _require_sound(pay)
    doubts.require_answers(_paid_already(shop, pay), answered)
    values = EntryValues(
        total_krw=pay.total_krw, purchased_on=pay.purchased_on, merchant=pay.merchant, account=pay.account
    )
    entry = entries.record(shop, values, user=user, answered=[*answered, *_paid_to_others(shop, pay)], covers=())
    wage = pay.as_wage()
    wage.shop = shop
    wage.entry = entry
    wage.save()
    rematching.after_entries(shop, [entry])  # only now is the net known, which is what a bank row pays
    return wage


@transaction.atomic
def change(wage: Wage, pay: Pay, *, user: User, seen_revision: int, answered: Collection[str] = ()) -> Wage:
    entry = ledger.lock_editable(wage.entry, seen_revision)
    shop = entry.shop
    _require_sound(pay)
    wage = shop.wages.get(pk=wage.pk)
    values = entry.values.but(total_krw=pay.total_krw, purchased_on=pay.purchased_on, merchant=pay.merchant)
    if pay.account != Pay.of(wage).account:
        values = values.but(account=pay.account)
    is_withheld_otherwise = any(getattr(wage, name) != getattr(pay, name) for name in _WAGE_FIELDS)
    for name in _WAGE_FIELDS:
        setattr(wage, name, getattr(pay, name))
    wage.given_for_krw = pay.total_krw
    wage.save()
    answered = [*answered, *_paid_to_others(shop, pay)]
    wage.entry = entries.edit(entry, values, user=user, seen_revision=seen_revision, answered=answered, covers=())
    if is_withheld_otherwise and wage.entry.revision == seen_revision:
        # A revision says who changed it, and lets a form that was opened earlier notice.
        ledger.follow_evidence(shop, [(wage.entry, values)], user=user, reason=_("What was withheld was changed"))
    return wage


def _require_sound(pay: Pay) -> None:
    if not pay.merchant:
        raise RefusedError(_("Give the name of the person who was paid."))
    if pay.worker not in Worker.values or pay.days < 1:
        raise RefusedError(_("Choose the kind of worker, and give at least one day."))
    withheld = pay.as_wage().withheld
    if pay.total_krw <= 0 or min(withheld) < 0:
        raise RefusedError(_("The pay must be above 0, and nothing withheld can be negative."))
    if withheld.total_krw >= pay.total_krw:
        raise RefusedError(_("Nothing would be left of the pay. Give the pay before anything was withheld."))


def _paid_already(shop: Shop, pay: Pay) -> list[Finding]:
    """An employee is paid once a month, so a second wage is asked about whatever its day and amount."""
    if pay.worker != Worker.EMPLOYEE:
        return []
    of_the_month = shop.entries.live().filter(
        purchased_on__range=(pay.purchased_on.replace(day=1), month_end(pay.purchased_on)),
        account=Account.WAGES,
        kind=Kind.PURCHASE,
        is_from_bank=False,
    )
    return [_as_duplicate(entry) for entry in of_the_month if same_seller(entry, Seller(pay.merchant, ""))]


def _paid_to_others(shop: Shop, pay: Pay) -> list[str]:
    """Two people often get the same pay on one day. These answers spare the owner that question."""
    alike = live(shop).filter(entry__purchased_on=pay.purchased_on, entry__total_krw=pay.total_krw)
    others = [wage.entry for wage in alike if not same_seller(wage.entry, Seller(pay.merchant, ""))]
    return [doubts.answer_key(_as_duplicate(entry)) for entry in others]


def _as_duplicate(entry: Entry) -> Finding:
    day = entry.purchased_on.isoformat()
    return doubts.LIKELY_DUPLICATE.about(entry_id=entry.pk, date=day, total_krw=entry.total_krw)
