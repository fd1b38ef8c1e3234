"""Whose a mail is. The operator's settings and a shop's random code decide it; nothing that an owner types does."""

from django.conf import settings

from bookkeeping.arrivals.mail.headers import Heading
from bookkeeping.arrivals.models import Inlet

_SHOP_NUMBER = "{shop}"


def uses_plus_addresses() -> bool:
    return settings.IMAP_SHOP is None and _SHOP_NUMBER not in settings.IMAP_FOLDER


def folder_of(inlet: Inlet) -> str:
    return str(settings.IMAP_FOLDER).replace(_SHOP_NUMBER, str(inlet.shop_id))


def address_of(inlet: Inlet) -> str:
    address = str(settings.IMAP_ADDRESS).replace(_SHOP_NUMBER, str(inlet.shop_id)).lower()
    return address.replace("@", f"+{inlet.code}@") if uses_plus_addresses() else address


def by_folder(inlets: list[Inlet]) -> dict[str, list[Inlet]]:
    folders: dict[str, list[Inlet]] = {}
    for inlet in inlets:
        folders.setdefault(folder_of(inlet), []).append(inlet)
    return folders


def is_for(inlet: Inlet, heading: Heading) -> bool:
    """Of a mail in the inlet's folder."""
    return not uses_plus_addresses() or address_of(inlet) in heading.recipients
