"""What a web server prints once it listens."""

import io
import sys
from contextlib import suppress

from django.conf import settings
from django.urls import reverse
from qrcode import QRCode

from bookkeeping import commands
from bookkeeping.phone import addresses, network
from bookkeeping.shops import first_visit

EVERY_ADDRESS = network.EVERY_ADDRESS


def greet(host: str, port: int) -> str:
    """Returns the address to open."""
    host = "127.0.0.1" if host in EVERY_ADDRESS else host
    local = addresses.url_of(host, port)
    with suppress(OSError):  # a full disk must not keep the pages from being read
        commands.remember_address(local)
    url: str = settings.PUBLIC_URL or local
    print(f"Jangbu is running at {url}/ (Ctrl+C stops it). Its data is in {settings.DATA_DIR}")
    if network.has_switch() and network.is_on():
        print("Phone access is on, so the local network can reach it too. The settings turn that off.")
    if first_visit.is_pending():
        url += f"{reverse('setup')}?key={first_visit.key()}"
        print(f"Set up the first shop with this one-time link: {url}")
    return url


def invite_phones(port: int) -> None:
    urls = [settings.PUBLIC_URL] if settings.PUBLIC_URL else [f"http://{each}:{port}" for each in addresses.own()]
    if not urls:
        print("This computer is on no network, so no phone can reach it.")
        return
    print(f"From a phone on the same network, scan this or open {urls[0]}/")
    print(qr_code(f"{urls[0]}/", in_colour=sys.stdout.isatty()), end="")
    if urls[1:]:
        print(f"If that does not open, try {' or '.join(f'{url}/' for url in urls[1:])}")


def qr_code(text: str, *, in_colour: bool) -> str:
    """White on black, which a terminal is told to use whatever its theme."""
    code, drawn = QRCode(border=2), io.StringIO()
    code.add_data(text)
    code.print_ascii(out=drawn, invert=True)
    start, end = ("\x1b[97;40m", "\x1b[0m") if in_colour else ("", "")
    return "".join(f"{start}{line}{end}\n" for line in drawn.getvalue().splitlines())
