"""Form fields that accept what people really type."""

import re
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookkeeping.common import typed
from bookkeeping.common.filters import business_number as spell_business_number
from extraction import business_number, currencies
from extraction.schema import MAX_KRW


class TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return typed.clean_text(super().to_python(value) or "")


class WonField(forms.Field):
    widget = forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off", "class": "won"})

    def prepare_value(self, value: Any) -> Any:
        return f"{value:,}" if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        if value is None or not str(value).strip():
            return None
        try:
            amount = typed.parse_won(str(value))
        except ValueError:
            raise forms.ValidationError(_("Enter whole won, such as 12,000.")) from None
        if abs(amount) > MAX_KRW:
            raise forms.ValidationError(_("This amount is over the limit of one trillion won."))
        return amount


class CurrencyField(forms.CharField):
    widget = forms.TextInput(attrs={"placeholder": "USD", "autocapitalize": "characters"})

    def to_python(self, value: Any) -> str:
        code = typed.plain(super().to_python(value) or "").upper()
        if code and not re.fullmatch(currencies.CODE_PATTERN, code):
            raise forms.ValidationError(_("Enter the currency's three letters, such as USD."))
        return code


class ForeignAmountField(forms.CharField):
    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off", "placeholder": "22.00"})

    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        try:
            return f"{typed.parse_foreign_amount(text):.2f}" if text else ""
        except ValueError:
            raise forms.ValidationError(_("Enter the amount with a dot before its cents, such as 22.50.")) from None


class DayField(forms.Field):
    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off", "placeholder": "YYYY-MM-DD"})

    def to_python(self, value: Any) -> date | None:
        if value is None or not str(value).strip():
            return None
        try:
            return typed.parse_date(str(value))
        except ValueError:
            raise forms.ValidationError(_("Enter a real date with the year first, such as 26.1.5.")) from None


class RecentDayField(DayField):
    """The day of a purchase or a sale, whose year can be left out."""

    widget = forms.TextInput(attrs=DayField.widget.attrs | {"placeholder": gettext_lazy("Such as 12.20")})
    stored_day: date | None = None  # on a form that corrects one

    def to_python(self, value: Any) -> date | None:
        if value is None or not str(value).strip():
            return None
        today = timezone.localdate()
        try:
            day = typed.parse_recent_date(str(value), today)
        except ValueError:
            raise forms.ValidationError(_("Enter a real date, such as 1220, 12.20 or 26.12.20.")) from None
        if typed.is_year_unclear(str(value), today, self.stored_day):
            example = f"{self.stored_day or day:%y}.{day.month}.{day.day}"
            message = _("This could be in either of two years. Type the year too, such as %(example)s.")
            raise forms.ValidationError(message % {"example": example})
        return day


class YesNoField(forms.TypedChoiceField):
    """Or None, while nobody has said."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            choices=lambda: [("", "–"), ("True", _("Yes")), ("False", _("No"))],
            coerce=lambda text: text == "True",
            empty_value=None,
            required=False,
            **options,
        )


class BusinessNumberField(forms.CharField):
    widget = forms.TextInput(attrs={"inputmode": "numeric", "placeholder": "000-00-00000"})

    def prepare_value(self, value: Any) -> Any:
        return spell_business_number(value or "")

    def to_python(self, value: Any) -> str:
        number = re.sub(r"[-–. ]", "", typed.plain(super().to_python(value) or ""))
        if number and not business_number.is_valid(number):
            raise forms.ValidationError(_("This is not a valid business number. Check its ten digits."))
        return number
