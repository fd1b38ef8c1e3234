from typing import Any, cast

from django import forms
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import BusinessNumberField, RecentDayField, TextField, WonField
from bookkeeping.ledger.accounts import Account, Flow, accounts_in
from bookkeeping.routine.costs import LAST_DAY
from bookkeeping.routine.wages import Pay
from bookkeeping.routine.withholding import Worker


def _count(**options: Any) -> forms.Field:
    return forms.IntegerField(
        min_value=1, max_value=LAST_DAY, widget=forms.TextInput({"inputmode": "numeric"}), **options
    )


class RecurringCostForm(forms.Form):
    merchant = TextField(label=_("Who is paid"), max_length=200)
    total_krw = WonField(label=_("Usual amount"))
    day = _count(label=_("Day of the month"), help_text=_("31 means the last day."))
    account = forms.ChoiceField(
        label=_("Ledger account"),
        choices=[(each.value, each.label) for each in accounts_in(Flow.EXPENSE)],
        initial=Account.RENT.value,
    )
    business_number = BusinessNumberField(label=_("Business number"), required=False)
    is_fixed = forms.BooleanField(label=_("The amount is the same every month"), required=False, initial=True)


class MonthsCostForm(forms.Form):
    total_krw = WonField(label=_("Total"))
    purchased_on = RecentDayField(label=_("Date"))


class WageForm(forms.Form):
    worker = forms.ChoiceField(
        label=_("Kind of worker"), choices=Worker.choices, initial=Worker.EMPLOYEE.value, widget=forms.RadioSelect
    )
    merchant = TextField(label=_("Worker's name"), max_length=200)
    total_krw = WonField(label=_("Pay before withholding"))
    purchased_on = RecentDayField(label=_("Paid on"))
    days = _count(label=_("Days worked"), required=False, initial=1)
    income_tax_krw = WonField(label=_("Income tax withheld"), required=False)
    local_tax_krw = WonField(label=_("Local tax withheld"), required=False)
    insurance_krw = WonField(label=_("The worker's share of insurance"), required=False)

    def pay(self) -> Pay:
        return Pay(**{name: value for name in WageForm.base_fields if (value := self.cleaned_data[name]) is not None})


class WageChangeForm(WageForm):
    seen_revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        cast(RecentDayField, self.fields["purchased_on"]).stored_day = self.initial.get("purchased_on")
