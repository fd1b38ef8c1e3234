import os
from contextlib import suppress

import psutil
import pytest

from tests.integration.server import EMAIL, PASSWORD, Server, has_ended, wait_for
from tools.rig.purchases import receipt, total_of

pytestmark = pytest.mark.slow


@pytest.mark.needs("font")
def test_killing_everything_loses_no_receipt_and_doubles_no_entry(tmp_path, back_ends, request):
    with Server(tmp_path, JANGBU_LEASE_SECONDS="3", **back_ends) as server:
        server.sign_in_as_new_owner()
        server.upload({str(number): receipt(number) for number in range(1, 7)})
        cut_short = set()
        for kill in ("all", "worker", "all and the broker"):
            query = "SELECT id, attempt FROM receipts_receipt WHERE status = 'reading'"
            cut_short |= wait_for(lambda query=query, seen=frozenset(cut_short): set(server.query(query)) - seen)
            if kill == "worker":
                for child in server.children():
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
                continue
            server.kill()
            if kill == "all and the broker":
                for file in server.data.glob("broker.sqlite3*"):
                    file.unlink()
                if back_ends:
                    request.getfixturevalue("servers").redis.flush()
            server.start()
        assert server.results() == {str(number): ("posted", total_of(number)) for number in range(1, 7)}
        assert server.query("SELECT count(*) FROM ledger_entry") == [(6,)]
        assert server.query("SELECT max(attempt) > 1 FROM receipts_receipt") == [(1,)]


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_no_process_outlives_serve(tmp_path, how):
    with Server(tmp_path) as server:
        children = wait_for(server.children)
        getattr(server.processes["serve"], how)()
        status = server.processes["serve"].wait(60)
        wait_for(lambda: all(has_ended(child) for child in children), 60)
    if how == "terminate" and os.name != "nt":  # Windows has no gentle signal to send
        assert status == 0


def test_behind_a_proxy_that_ends_tls_one_setting_is_enough(tmp_path):
    (tmp_path / ".env").write_text("JANGBU_PUBLIC_URL=https://books.example.com\r\n", encoding="utf-8-sig")
    with Server(tmp_path) as server:

        def through_proxy(path, data=None, origin="https://books.example.com"):
            token = "a" * 32
            headers = {
                "Host": "books.example.com",
                "Origin": origin,
                "Cookie": f"csrftoken={token}",
                "X-CSRFToken": token,
            }
            return server.http.post(server.url + path, data, headers=headers, allow_redirects=False)

        account = {"name": "Diner", "email": EMAIL, "login": EMAIL, "password": PASSWORD}
        assert through_proxy("/setup/", account).status_code == 403
        wait_for(lambda: "one-time link" in server.log())
        link = server.log().partition("one-time link: https://books.example.com")[2].split()[0]
        assert through_proxy(link, account).status_code == 302
        assert through_proxy("/accounts/login/", account, origin="https://elsewhere.example").status_code == 403
        signed_in = through_proxy("/accounts/login/", account)
        assert [cookie.secure for cookie in signed_in.cookies if cookie.name == "jangbu_session"] == [True]
        assert "no issues" in server.command("manage", "check", "--deploy", "--fail-level", "WARNING").stdout


def test_a_request_that_a_local_proxy_forwarded_cannot_set_up(tmp_path):
    with Server(tmp_path) as server:
        assert server.http.get(server.url, headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403
        assert server.http.get(server.url).status_code == 200


def test_the_commands_name_what_is_wrong(tmp_path):
    server = Server(tmp_path)
    for arguments, cause in (
        (["add-shop", "Diner", "--owner", "nobody"], "valid email"),
        (["reset-password", EMAIL], "no account"),
    ):
        done = server.command(*arguments)
        assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    server.command("add-shop", "Diner", "--owner", EMAIL.upper())
    assert "/accounts/password/reset/key/" in server.command("reset-password", EMAIL).stdout
    assert "JANGBU_OCR must be one of" in Server(tmp_path, JANGBU_OCR="eyes").command("reset-password", EMAIL).stderr
