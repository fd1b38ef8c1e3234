from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import BusinessNumberField, DayField, TextField, YesNoField
from bookkeeping.shops.models import Role, Taxpayer, Trade, VehicleKind


class ShopForm(forms.Form):
    name = TextField(label=_("Shop name"), max_length=100)
    business_number = BusinessNumberField(
        label=_("Business number"),
        required=False,
        help_text=_("Optional. It keeps your own sales slips from being booked as expenses."),
    )


_UNSURE = "unsure"
_NOT_SURE = (_UNSURE, _("I am not sure"))


def _unless_unsure(choice: str) -> str:
    return "" if choice == _UNSURE else choice


class NewShopForm(ShopForm):
    """With the three facts that accounts and tax depend on. Each may be left unsaid."""

    trade = forms.TypedChoiceField(
        label=_("What kind of shop is it?"),
        choices=[("", _("Choose one")), *Trade.choices, _NOT_SURE],
        coerce=_unless_unsure,
        required=False,
    )
    taxpayer = forms.TypedChoiceField(
        label=_("Which type of taxpayer are you?"),
        choices=[*Taxpayer.choices, _NOT_SURE],
        coerce=_unless_unsure,
        required=False,
        widget=forms.RadioSelect,
        help_text=_("It is printed under the title of your 사업자등록증."),
    )
    has_employees = forms.TypedChoiceField(
        label=_("Does anyone work for you?"),
        choices=[("True", _("I have employees")), ("False", _("I have none")), _NOT_SURE],
        coerce={"True": True, "False": False}.get,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
        help_text=_("Part-timers count too."),
    )
    field_order = ["name", "trade", "taxpayer", "has_employees", "business_number"]


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("At least 8 characters, and not only digits."),
    )


class NewPasswordForm(forms.Form):
    new_password = forms.CharField(
        label=_("New password"),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("At least 8 characters, and not only digits."),
    )


class SetupForm(NewShopForm, PasswordForm):
    email = forms.EmailField(label=_("Email"), max_length=254, help_text=_("You will sign in with this address."))
    field_order = [*NewShopForm.field_order, "email", "password"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].widget.render_value = True  # so its page must never be cached


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.EMPLOYEE)


class InviteForm(RoleForm):
    email = forms.EmailField(label=_("Email"), max_length=254)
    field_order = ["email", "role"]


def _since_field() -> DayField:
    return DayField(label=_("Since"), required=False, help_text=_("Leave it empty for every day that is not closed."))


class ProfileForm(forms.Form):
    trade = forms.ChoiceField(
        label=_("Trade"),
        choices=[("", "–"), *Trade.choices],
        required=False,
        help_text=_("It sets the account of new purchases, and the rates on the VAT worksheet."),
    )
    has_employees = YesNoField(
        label=_("Has employees"), help_text=_("Without employees, new meals are booked as private spending.")
    )
    starts_on = _since_field()


class TaxpayerForm(forms.Form):
    taxpayer = forms.ChoiceField(label=_("Taxpayer type"), choices=[("", _("Choose one")), *Taxpayer.choices])
    starts_on = DayField(label=_("Since"))


class VehicleForm(forms.Form):
    name = TextField(label=_("Name or plate"), max_length=50)
    kind = forms.ChoiceField(label=_("Kind of vehicle"), choices=VehicleKind.choices)
    starts_on = _since_field()


class CardForm(forms.Form):
    name = TextField(label=_("Card company"), max_length=50)
    last4 = forms.RegexField(
        r"^[0-9]{4}$", label=_("Card's last four digits"), strip=True, widget=forms.TextInput({"inputmode": "numeric"})
    )
    is_registered = forms.BooleanField(label=_("Registered in Hometax as a business card"), required=False)
    starts_on = _since_field()


class GivingUpForm(forms.Form):
    ends_on = DayField(label=_("Last day in use"))
