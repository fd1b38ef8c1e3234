"""Whether a shop's data may go to the configured model, and how many tokens it has left."""

import os
from datetime import date

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.llm.models import Consent, Usage
from bookkeeping.shops.models import Shop, User
from extraction.llm.errors import SettingsError
from extraction.model_reader.config import ModelReader, configured_reader


def current_reader() -> ModelReader | None:
    """Raises SettingsError. Read from the environment, so that the key is never among Django's settings."""
    return configured_reader(os.environ)


def has_model() -> bool:
    """Whether one is named. Every page asks, so a fault in its settings is left to the pages that use it."""
    try:
        return current_reader() is not None
    except SettingsError:
        return True


def recipient(reader: ModelReader) -> str:
    return f"{reader.settings.vendor} ({reader.settings.host})"


def notice(reader: ModelReader) -> list[tuple[str, str]]:
    """What 개인정보 보호법 asks that a person be told before data goes to a recipient abroad."""
    always = reader.policy == "always"
    hosted = reader.settings.vendor != "openai-compatible"
    return [
        (_("Recipient"), f"{recipient(reader)}, {reader.settings.model}"),
        (
            _("Country"),
            _("The vendor's servers, which may be in the United States or another country.")
            if hosted
            else _("Wherever that server is. Ask whoever runs this app."),
        ),
        (_("Purpose"), _("To read receipts a second time, and to answer questions in the assistant.")),
        (
            _("When and how"),
            _("Over the network, each time a receipt is read.")
            if always
            else _("Over the network, only when the built-in reader is unsure of a receipt."),
        ),
        (
            _("What is sent"),
            _(
                "The receipt's text, with card, phone and resident numbers masked. Names and addresses on it are not "
                "masked. Receipts recognised as a pharmacy's or a clinic's are not sent."
            ),
        ),
        (
            _("What the assistant sends"),
            _(
                "Only when a member asks: the question, and the totals and entries that are looked up for it, with "
                "their sellers, items and memos. Card, phone and resident numbers are masked, and the names and items "
                "of pharmacies and clinics are left out."
            ),
        ),
        (_("Retention and contact"), _("As the recipient's own terms and privacy policy state.")),
        (
            _("If you decline"),
            _("The built-in reader reads every receipt on this server, and the assistant stays off."),
        ),
    ]


def consent_in_force(shop: Shop, reader: ModelReader) -> Consent | None:
    """Consent names its recipient, so it lapses when the operator switches to another."""
    newest = _newest(shop, reader)
    return newest if newest and newest.text else None


def allows_assistant(shop: Shop, reader: ModelReader) -> bool:
    newest = _newest(shop, reader)
    return bool(newest and newest.assistant)


def _newest(shop: Shop, reader: ModelReader) -> Consent | None:
    newest = shop.consents.order_by("-pk").first()
    return newest if newest and newest.recipient == recipient(reader) else None


def record_consent(
    shop: Shop, *, user: User, shown_recipient: str, text: bool, image: bool, assistant: bool = False
) -> Consent:
    reader = current_reader()
    if reader is None or shown_recipient != recipient(reader):
        raise RefusedError(_("The model has changed since this page was opened. Read the notice again."))
    if image and not text:
        raise RefusedError(_("Photos can be sent only together with the text."))
    shown = "\n".join(f"{heading}: {words}" for heading, words in notice(reader))
    return shop.consents.create(
        given_by=user, recipient=shown_recipient, text=text, image=image, assistant=assistant, notice=shown
    )


def _this_month() -> date:
    return timezone.localdate().replace(day=1)


def tokens_used(shop: Shop) -> int:
    return shop.token_usage.filter(month=_this_month()).values_list("tokens", flat=True).first() or 0


def tokens_left(shop: Shop) -> int:
    return int(settings.MONTHLY_TOKENS) - tokens_used(shop)


@transaction.atomic
def count_tokens(shop: Shop, tokens: int) -> None:
    usage, _created = shop.token_usage.get_or_create(month=_this_month())
    Usage.objects.filter(pk=usage.pk).update(tokens=F("tokens") + tokens)
