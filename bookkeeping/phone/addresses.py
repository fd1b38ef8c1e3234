"""This computer's addresses, as a phone would use them."""

import socket
from ipaddress import IPv4Address

import psutil

from bookkeeping.common.middleware import as_address


def own() -> list[IPv4Address]:
    """A router's range comes first: 172.x is mostly Docker's or WSL's, and .1 a virtual machine's gateway."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    bound = [each for name, addresses in psutil.net_if_addrs().items() if name in up for each in addresses]
    found = [IPv4Address(each.address) for each in bound if each.family == socket.AF_INET]
    usable = [each for each in found if not (each.is_loopback or each.is_link_local)]
    return sorted(usable, key=lambda each: (each.packed[3] == 1, each.packed[0] != 192, each.packed[0] != 10))


def private() -> list[str]:
    """A computer plugged straight into the modem has a public address, which the whole internet can reach."""
    return [str(each) for each in own() if not each.is_global]


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host == "localhost"


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
