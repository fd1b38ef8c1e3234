from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import WonField


class FilingForm(forms.Form):
    prepaid_krw = WonField(
        label=_("Prepayment billed (예정고지)"),
        help_text=_("The amount on the bill, whether or not you have paid it yet. Enter 0 if there was no bill."),
        required=False,
        show_hidden_initial=True,
    )
    card_credit_used_krw = WonField(
        label=_("Card-sales credit already used this year"),
        help_text=_("Leave it empty to use the earlier worksheet's figure."),
        required=False,
        show_hidden_initial=True,
    )
    app_card_sales_krw = WonField(
        label=_("What customers paid in delivery apps and 스마트스토어"),
        help_text=_(
            "Open the VAT report (부가세 신고 자료) on each app's site for owners, and add up all that was paid in the "
            "app, with VAT: cards, cash receipts, and others (기타) such as phones and pay services. Leave out what "
            "was paid at the door. Only what the app reported counts: see 판매(결제)대행 매출자료 in Hometax."
        ),
        required=False,
        show_hidden_initial=True,
    )
    last_years_sales_krw = WonField(
        label=_("Last year's sales before VAT"),
        help_text=_(
            "Add up the 과세표준 of this shop's VAT returns for the year before this period, or enter 0 if it had not "
            "opened. Leave it empty to use the books."
        ),
        required=False,
        show_hidden_initial=True,
    )

    def name_years(self, year: int) -> None:
        """A period is often filed in January, when its year is no longer "this year"."""
        self.fields["card_credit_used_krw"].label = _("Card-sales credit already used in %(year)s") % {"year": year}
        self.fields["last_years_sales_krw"].label = _("Sales of %(year)s, before VAT") % {"year": year - 1}

    def clean(self) -> dict[str, Any]:
        """Leaves out what the owner did not touch, so that a page opened earlier undoes nothing saved since."""
        shown = {field.name for field in self if field.html_initial_name in self.data}
        shown.add("last_years_sales_krw")  # other periods share it, so a bare empty value never clears it
        untouched = shown - set(self.changed_data)
        amounts = {name: amount for name, amount in self.cleaned_data.items() if name not in untouched}
        if "no_prepayment" in self.data:  # the question's other button
            if self.cleaned_data.get("prepaid_krw"):
                raise forms.ValidationError(_("You typed an amount. Save it, or clear it if there was no bill."))
            amounts["prepaid_krw"] = 0
        return amounts
