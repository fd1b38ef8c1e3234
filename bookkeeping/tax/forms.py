from django import forms
from django.utils.translation import gettext_lazy as _

from bookkeeping.common.fields import WonField


class FilingForm(forms.Form):
    prepaid_krw = WonField(label=_("Prepayment billed (예정고지)"), required=False)
    card_credit_used_krw = WonField(
        label=_("Card-sales credit already used this year"),
        help_text=_("Leave it empty to use the earlier worksheet's figure."),
        required=False,
    )
    app_card_sales_krw = WonField(
        label=_("Delivery-app sales paid by card or with a cash receipt"),
        help_text=_("From each app's VAT report. The rest of an app's sales earns no card-sales credit here."),
        required=False,
    )
