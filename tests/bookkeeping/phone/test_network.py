import socket
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.test import Client

from bookkeeping import library_internals
from bookkeeping.phone import network
from bookkeeping.shops import first_visit

pytestmark = pytest.mark.usefixtures("computer")


@pytest.fixture
def operator(browser, owner):
    owner.is_superuser = owner.is_staff = True
    owner.save()
    return browser


def places(links):
    return [link.partition("/accounts/phone/#")[0] for link in links]


def test_it_is_off_until_turned_on_and_is_remembered(computer, operator, scan):
    assert scan(operator) == []
    assert computer.listening == set()
    assert places(scan(operator, network="on")) == ["http://192.168.0.12:8000"]
    computer.start()
    assert computer.listening == {"192.168.0.12"}

    assert scan(operator, network="off") == []
    computer.server.update()
    assert computer.listening == set()
    computer.start()
    assert computer.listening == set()


@pytest.mark.parametrize("is_staff", [False, True])
def test_an_owner_who_does_not_run_it_cannot_switch_it(operator, browser_of, member, scan, shop, is_staff):
    client = member("owner")
    client.is_staff = is_staff
    client.save()
    browser = browser_of(client)
    assert "Ask whoever runs Jangbu" in browser.get(f"/shops/{shop.pk}/settings/phone/").text
    assert scan(browser, network="on") == []
    assert not network.is_on()

    scan(operator, network="on")
    scan(browser, network="off")
    assert network.is_on()
    assert len(scan(browser)) == 1


def test_the_sockets_follow_the_computers_addresses(computer, operator, scan, shop):
    computer.addresses = []
    assert scan(operator, network="on") == []
    page = operator.get(f"/shops/{shop.pk}/settings/phone/", headers={"Host": "localhost"})
    assert "No address was found" in page.text
    for addresses in (["192.168.0.12", "10.0.0.5"], ["192.168.0.30"]):
        computer.addresses = addresses
        computer.server.update()
        assert computer.listening == set(addresses)


def test_a_public_or_a_taken_address_is_left_out(computer, operator, scan):
    computer.addresses = ["211.1.2.3", "192.168.0.12", "10.0.0.5", "100.64.0.7"]
    computer.taken = {"10.0.0.5"}
    assert places(scan(operator, network="on")) == ["http://192.168.0.12:8000", "http://100.64.0.7:8000"]
    assert computer.listening == {"192.168.0.12", "100.64.0.7"}


@pytest.mark.parametrize(("host", "place"), [("0.0.0.0", "192.168.0.12"), ("10.0.0.5", "10.0.0.5")])
def test_a_chosen_host_needs_no_switch_and_has_none(computer, operator, scan, shop, host, place):
    computer.start(host)
    assert places(scan(operator)) == [f"http://{place}:8000"]
    assert "Turn phone access" not in operator.get(f"/shops/{shop.pk}/settings/phone/").text
    scan(operator, network="on")
    assert not network.is_on()


def test_the_address_in_use_comes_before_a_containers_own(computer, browser, scan):
    computer.addresses = ["172.17.0.2"]
    computer.start("0.0.0.0")
    assert places(scan(browser, host="192.168.0.12:8080")) == ["http://192.168.0.12:8080", "http://172.17.0.2:8000"]


def test_with_a_public_url_the_code_leads_there_and_nothing_is_opened(computer, operator, scan, settings):
    scan(operator, network="on")
    settings.PUBLIC_URL = "https://books.example.com"
    computer.start()
    assert places(scan(operator)) == ["https://books.example.com"]
    assert computer.listening == set()


@pytest.mark.parametrize("path", ["/setup/", "/setup/restore/"])
@pytest.mark.parametrize("host", ["192.168.0.12", "localhost"])
def test_a_switch_left_on_does_not_open_the_first_visit(db, tmp_path, path, host):
    (tmp_path / "phone-access").touch()
    assert network.is_on()
    phone = Client(REMOTE_ADDR="192.168.0.40", headers={"Host": host})
    assert phone.get(path).status_code == 403
    assert phone.get(path, {"key": first_visit.key()}).status_code == 200


def test_on_windows_the_port_is_bound_without_reuse(monkeypatch):
    monkeypatch.setattr(socket, "os", SimpleNamespace(name="nt"))
    with library_internals.listening_sockets("127.0.0.1", 0)[0] as first:
        assert not first.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR)
        with pytest.raises(OSError, match="while attempting to bind"):
            library_internals.listening_sockets(*first.getsockname())


def test_an_idle_watch_does_not_list_the_adapters_at_each_look(computer, operator, scan, monkeypatch):
    scan(operator, network="on")
    monkeypatch.setattr(network, "_ADDRESS_LOOK_SECONDS", 10**6)
    monkeypatch.setattr(computer.server, "update", Mock())
    computer.server.watch(Mock(wait=Mock(side_effect=[False] * 10 + [True])))
    assert computer.server.update.call_count == 1
