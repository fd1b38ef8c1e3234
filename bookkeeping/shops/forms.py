from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import BusinessNumberField, TextField
from bookkeeping.shops.models import Role


class ShopForm(forms.Form):
    name = TextField(label=_("Shop name"), max_length=100)
    business_number = BusinessNumberField(
        label=_("Business number"),
        required=False,
        help_text=_("Optional. It keeps your own sales slips from being booked as expenses."),
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text=_("At least 8 characters, and not only digits."),
    )


class SetupForm(ShopForm, PasswordForm):
    email = forms.EmailField(label=_("Email"), max_length=254, help_text=_("You will sign in with this address."))
    field_order = ["name", "business_number", "email", "password"]


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices, initial=Role.EMPLOYEE)


class InviteForm(RoleForm):
    email = forms.EmailField(label=_("Email"), max_length=254)
    field_order = ["email", "role"]
