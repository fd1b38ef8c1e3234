from django.apps import AppConfig
from django.db.models.signals import post_save


class StatementsConfig(AppConfig):
    name = "bookkeeping.statements"

    def ready(self) -> None:
        from bookkeeping.statements.reconciling import after_posting

        # Receipts know nothing of statements, so a photo finds its waiting row through this signal.
        post_save.connect(after_posting, sender="receipts.Posting")
