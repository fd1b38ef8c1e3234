from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import DayField, WonField
from bookkeeping.income_tax.assets import Asset
from bookkeeping.income_tax.models import Dependant, Disposal, Method, Relation

MOST_DEPENDANTS = 20
_SPARE_ROWS = 3


class YearField(forms.IntegerField):
    widget = forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "off", "placeholder": "YYYY"})


class ChangesForm(forms.Form):
    """Every field is optional, and only those that were changed are saved."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.required = False
            field.show_hidden_initial = True

    def clean(self) -> dict[str, Any]:
        """Leaves out what the owner did not touch, so that a page opened earlier undoes nothing saved since."""
        return {name: value for name, value in self.cleaned_data.items() if name in self.changed_data}


class YearForm(ChangesForm):
    opening_stock_krw = WonField(
        label=_("Stock on 1 January"),
        help_text=_("It is last year's closing stock too. Enter 0 if the shop opened in this year."),
    )
    closing_stock_krw = WonField(
        label=_("Stock on 31 December"),
        help_text=_("What you paid for the goods and ingredients that were left. Empty means no change."),
    )
    national_pension_krw = WonField(label=_("Your own 국민연금"), help_text=_("All that you paid in the year."))
    umbrella_krw = WonField(label=_("Paid into 노란우산"))
    pension_savings_krw = WonField(label=_("Paid into 연금저축"))
    retirement_pension_krw = WonField(label=_("Paid into a retirement pension (IRP)"))
    interim_paid_krw = WonField(
        label=_("November's interim payment (중간예납)"), help_text=_("Enter 0 if no bill came.")
    )
    withheld_krw = WonField(
        label=_("Income tax that customers withheld from you"), help_text=_("The 3 percent, without the local tax.")
    )
    losses_brought_krw = WonField(
        label=_("Losses brought forward"), help_text=_("What last year's return left of earlier years' losses.")
    )
    months_in_business = forms.IntegerField(
        label=_("Months in business in this year"), help_text=_("A part of a month counts whole. Empty means 12.")
    )
    was_married_this_year = forms.BooleanField(label=_("I registered my marriage in this year"))


class HouseholdForm(forms.Form):
    seen_id = forms.IntegerField(widget=forms.HiddenInput, required=False)
    birth_year = YearField(label=_("Your year of birth"), required=False)
    is_disabled = forms.BooleanField(label=_("I have a registered disability"), required=False)
    is_woman_with_family = forms.BooleanField(
        label=_("I am a woman, and married or the head of a household with dependants"), required=False
    )
    is_single_parent = forms.BooleanField(label=_("I raise a child with no spouse"), required=False)


class DependantForm(forms.Form):
    relation = forms.ChoiceField(label=_("Relation"), choices=[("", _("Nobody")), *Relation.choices], required=False)
    birth_year = YearField(label=_("Year of birth"), required=False)
    is_disabled = forms.BooleanField(label=_("Disabled"), required=False)

    def clean(self) -> dict[str, Any]:
        """Choosing "Nobody" removes a listed person. In a new row it is more likely to be an oversight."""
        said = self.cleaned_data
        is_new_row = self.empty_permitted
        if said.get("relation") and said.get("birth_year") is None and not self.errors:
            self.add_error("birth_year", gettext("Enter the year of birth."))
        if said.get("birth_year") is not None and not said.get("relation") and is_new_row:
            self.add_error("relation", gettext("Choose how this person is related to you."))
        return said


DependantFormSet = forms.formset_factory(
    DependantForm, extra=_SPARE_ROWS, max_num=MOST_DEPENDANTS, absolute_max=MOST_DEPENDANTS, validate_max=True
)


def dependants_in(rows: Iterable[DependantForm]) -> list[Dependant]:
    return [Dependant(**row.cleaned_data) for row in rows if row.cleaned_data.get("relation")]


class AssetForm(ChangesForm):
    method = forms.ChoiceField(label=_("How its cost becomes an expense"), required=False)
    life_years = forms.TypedChoiceField(label=_("Over how many years"), coerce=int, empty_value=None, required=False)
    filed_year = YearField(label=_("Year of the last return"), required=False)
    filed_depreciation_krw = WonField(label=_("Depreciation taken up to that year"), required=False)
    disposal = forms.ChoiceField(
        label=_("What became of it"), choices=[("", _("Still in use")), *Disposal.choices], required=False
    )
    disposed_on = DayField(label=_("Day of disposal"), required=False)
    proceeds_krw = WonField(
        label=_("What it brought"),
        help_text=_("A 일반과세자 leaves the VAT out. A 간이과세자 gives all that was received."),
        required=False,
    )
    are_proceeds_booked = forms.BooleanField(label=_("I entered that in the ledger as 기타수입금액"), required=False)

    def __init__(self, *args: Any, asset: Asset, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        methods = [each for each in Method if each != Method.AT_ONCE or asset.may_be_expensed_at_once]
        in_years = gettext("%(count)s years")
        fields: dict[str, Any] = self.fields
        fields["method"].choices = [("", gettext("The law's default")), *((each.value, each.label) for each in methods)]
        fields["life_years"].choices = [
            ("", gettext("The standard life (%(count)s years)") % {"count": asset.standard_life_years}),
            *((years, in_years % {"count": years}) for years in asset.allowed_lives),
        ]
