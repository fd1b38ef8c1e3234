from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ShopsConfig(AppConfig):
    name = "bookkeeping.shops"
    verbose_name = _("Shops and accounts")
