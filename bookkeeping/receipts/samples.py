"""Three invented receipts for a newcomer to try. They are read like any other, and can be deleted without trace."""

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from bookkeeping.ledger import services as ledger
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.receipts import intake, previews
from bookkeeping.shops.models import Shop, User

NAMES = ("clean", "mismatched", "blurred")


def add(shop: Shop, names: list[str], *, user: User) -> None:
    upload = intake.start_upload(shop, user=user)
    for name in NAMES:
        if name in names:
            with (settings.ASSETS / "static" / "samples" / f"{name}.jpg").open("rb") as file:
                intake.receive(upload, intake.inspect(f"sample-{name}.jpg", file), user=user, is_sample=True)


def untried(shop: Shop) -> list[str]:
    tried = set(shop.receipts.filter(is_sample=True).values_list("name", flat=True))
    return [name for name in NAMES if f"sample-{name}.jpg" not in tried]


def remove(shop: Shop) -> None:
    with transaction.atomic():
        samples = lock_shop(shop.pk).receipts.filter(is_sample=True)
        removed = list(samples)
        samples.delete()
        ledger.delete_samples(shop)
    for receipt in removed:
        default_storage.delete(str(receipt.file.name))
        previews.forget(receipt)
