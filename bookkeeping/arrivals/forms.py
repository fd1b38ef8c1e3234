from django import forms
from django.utils.translation import gettext_lazy as _


class SenderForm(forms.Form):
    address = forms.EmailField(label=_("Sender's address"), max_length=254)
