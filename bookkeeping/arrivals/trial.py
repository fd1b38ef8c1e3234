"""What ``jangbu doctor`` finds of both channels. Nothing is taken. Each raises CheckError."""

from django.conf import settings

from bookkeeping.arrivals import folder
from bookkeeping.arrivals.inlets import CheckError
from bookkeeping.arrivals.mail import routing
from bookkeeping.arrivals.mail.polling import HEADINGS_AT_ONCE
from bookkeeping.arrivals.mail.server import Server, connect
from bookkeeping.arrivals.models import Channel, Failure, Inlet
from bookkeeping.shops.models import Shop


def try_mailbox() -> str:
    if not settings.IMAP_HOST:
        return "none is configured."
    shop_ids = _shop_ids(settings.IMAP_SHOP, "JANGBU_IMAP_SHOP")
    with connect() as server:
        found = f"signed in to {settings.IMAP_HOST}."
        if routing.uses_plus_addresses():
            return f"{found} {_try_shared_folder(server)}"
        names = [routing.folder_of(Inlet(shop_id=shop_id)) for shop_id in shop_ids]
        return f"{found} {_summary(names, [name for name in names if not _has_folder(server, name)])}"


def try_folder() -> str:
    if not settings.WATCH_DIR:
        return "none is configured."
    if not settings.WATCH_DIR.is_dir():
        raise CheckError(Failure.NO_FOLDER, settings.WATCH_DIR)
    paths = [folder.folder_of(shop_id) for shop_id in _shop_ids(settings.WATCH_SHOP, "JANGBU_WATCH_SHOP")]
    listings = {str(path): folder.list_files(path) for path in paths}
    for path, listing in listings.items():
        if listing.failure == Failure.UNREADABLE:
            raise CheckError(Failure.UNREADABLE, path)
    count = sum(len(listing.versions) for listing in listings.values())
    missing = [path for path, listing in listings.items() if listing.failure]
    return f"{_summary(list(listings), missing)} Files in them: {count:,}."


def _shop_ids(only_shop: int | None, variable: str) -> list[int]:
    shop_ids = list(Shop.objects.order_by("pk").values_list("pk", flat=True))
    if only_shop and only_shop not in shop_ids:
        raise CheckError(Failure.OTHER, f"{variable} is {only_shop}, but no shop has that number")
    return [only_shop] if only_shop else shop_ids


def _try_shared_folder(server: Server) -> str:
    server.open_folder(settings.IMAP_FOLDER)
    latest = server.headings(server.uids()[-HEADINGS_AT_ONCE:]).values()
    served = list(Inlet.objects.filter(channel=Channel.MAIL))
    strays = sum(not any(routing.is_for(inlet, heading) for inlet in served) for heading in latest)
    return f"Of the latest {len(latest)} messages, {strays} went to no shop's address."


def _has_folder(server: Server, name: str) -> bool:
    try:
        server.open_folder(name)
    except CheckError as error:
        if error.failure != Failure.NO_FOLDER:
            raise
        return False
    return True


def _summary(names: list[str], missing: list[str]) -> str:
    """Not every shop need use the channel, but one must."""
    if names and missing == names:
        raise CheckError(Failure.NO_FOLDER, ", ".join(missing))
    found = f"Folders that can be read: {len(names) - len(missing)}."
    return f"{found} Missing: {', '.join(missing)}." if missing else found
