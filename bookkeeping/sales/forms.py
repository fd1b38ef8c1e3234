from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import RecentDayField, TextField, WonField
from bookkeeping.ledger.models import Channel


class DaySalesForm(forms.Form):
    day = RecentDayField(label=_("Date"))
    memo = TextField(label=_("Memo"), max_length=500, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        first = [Channel.CARD, Channel.CASH_RECEIPT, Channel.OTHER]
        for channel in dict.fromkeys([*first, *Channel]):
            self.fields[channel.value] = WonField(label=channel.label, required=False)
        self.order_fields(["day", *first, *Channel.values])

    def totals(self) -> dict[str, int]:
        return {channel: self.cleaned_data[channel] or 0 for channel in Channel.values}


class MonthForm(forms.Form):
    month = forms.DateField(input_formats=["%Y-%m"])

    def clean_month(self) -> date:
        month: date = self.cleaned_data["month"]
        if not 2000 <= month.year < 2100:
            raise forms.ValidationError(self.fields["month"].error_messages["invalid"])
        return month


class MonthlySalesForm(forms.Form):
    def __init__(self, data: QueryDict | None, entered: dict[str, int]) -> None:
        super().__init__(data, initial=entered)
        for channel in Channel:
            self.fields[channel.value] = WonField(label=channel.label, required=False, show_hidden_initial=True)

    def totals(self) -> dict[str, int | None]:
        """Without those that were left as the page showed them: someone else may have entered one since."""
        untouched = {field.name for field in self if field.html_initial_name in self.data} - set(self.changed_data)
        return {channel: total for channel, total in self.cleaned_data.items() if channel not in untouched}

    def clean(self) -> None:
        for name, total in list(self.cleaned_data.items()):
            if total is not None and total < 0:
                self.add_error(name, _("A month's sales cannot be negative."))
