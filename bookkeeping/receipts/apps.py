from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.translation import gettext_lazy as _


class ReceiptsConfig(AppConfig):
    name = "bookkeeping.receipts"
    verbose_name = _("Receipts")

    def ready(self) -> None:
        from bookkeeping.receipts.indexing import index_paper

        post_save.connect(index_paper, sender="receipts.Posting")
