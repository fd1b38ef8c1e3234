"""What a web server prints once it listens."""

import io
import socket
import sys
from contextlib import suppress
from ipaddress import IPv4Address

import psutil
from django.conf import settings
from django.urls import reverse
from qrcode import QRCode

from bookkeeping import commands
from bookkeeping.shops import first_visit

EVERY_ADDRESS = ("0.0.0.0", "::")


def greet(host: str, port: int) -> str:
    """Returns the address to open."""
    host = "127.0.0.1" if host in EVERY_ADDRESS else host
    local = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    with suppress(OSError):  # a full disk must not keep the pages from being read
        commands.remember_address(local)
    url: str = settings.PUBLIC_URL or local
    print(f"Jangbu is running at {url}/ (Ctrl+C stops it). Its data is in {settings.DATA_DIR}")
    if first_visit.is_pending():
        url += f"{reverse('setup')}?key={first_visit.key()}"
        print(f"Set up the first shop with this one-time link: {url}")
    return url


def invite_phones(port: int) -> None:
    urls = [settings.PUBLIC_URL] if settings.PUBLIC_URL else [f"http://{each}:{port}" for each in _own_addresses()]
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


def _own_addresses() -> list[IPv4Address]:
    """A router's range comes first: 172.x is mostly Docker's or WSL's, and .1 a virtual machine's gateway."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    bound = [each for name, addresses in psutil.net_if_addrs().items() if name in up for each in addresses]
    found = [IPv4Address(each.address) for each in bound if each.family == socket.AF_INET]
    usable = [each for each in found if not (each.is_loopback or each.is_link_local)]
    return sorted(usable, key=lambda each: (each.packed[3] == 1, each.packed[0] != 192, each.packed[0] != 10))
