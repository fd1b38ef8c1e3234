from ipaddress import IPv4Address

import pytest

from bookkeeping.phone import addresses, network, views


class Computer:
    """Its adapters, and the extra sockets of its web server. No real socket is opened."""

    def __init__(self):
        self.addresses = ["192.168.0.12"]
        self.taken = set()
        self.listening = set()

    def listen(self, host, port):
        if host in self.taken:
            raise OSError("Address already in use")
        self.listening.add(host)
        return lambda: self.listening.remove(host)

    def start(self, host="127.0.0.1"):
        self.listening.clear()
        network._running = self.server = network.Listeners(host, 8000, self.listen)
        self.server.update()


@pytest.fixture
def computer(monkeypatch, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    computer = Computer()
    monkeypatch.setattr(addresses, "own", lambda: [IPv4Address(each) for each in computer.addresses])
    monkeypatch.setattr(network, "_running", None)
    computer.start()
    return computer


@pytest.fixture
def scan(monkeypatch, shop):
    """Sends the settings' form, and returns the links in the QR codes that it shows."""

    def links_shown_to(browser, host="localhost:8000", **form):
        links = []
        monkeypatch.setattr(views, "_qr_code", lambda link: links.append(link) or "")
        browser.post(f"/shops/{shop.pk}/settings/phone/", form, headers={"Host": host})
        return links

    return links_shown_to
