"""The switch on a real server, and a phone's way in through Chromium. 127.0.0.2 stands for the shop's network."""

import subprocess
import sys

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from tests import system_tools
from tests.integration.server import EMAIL, PASSWORD, Server, wait_for
from tools.rig.installation import session

pytestmark = [
    pytest.mark.slow,
    pytest.mark.needs("font", "chromium"),
    pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no 127.0.0.2"),
]

# The real command, on a computer with that one address, and with a camera that reads each QR code into a file.
ON_A_PRETEND_NETWORK = """
import sys
from ipaddress import IPv4Address
from pathlib import Path

import qrcode

from bookkeeping.cli import main
from bookkeeping.phone import addresses

def make(text, real=qrcode.make, **options):
    Path("scanned").write_text(text)
    return real(text, **options)

qrcode.make = make
addresses.own = lambda: [IPv4Address("127.0.0.2")]
sys.exit(main())
"""


class ShopComputer(Server):
    def launch(self, name):
        command = [sys.executable, "-c", ON_A_PRETEND_NETWORK, "web", "--port", str(self.port)]
        with (self.folder / "log").open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )

    def answers_on_the_network(self, http):
        try:
            return http.get(f"http://127.0.0.2:{self.port}/healthz").ok
        except requests.ConnectionError:
            return False


def test_turning_it_on_scanning_restarting_and_turning_it_off(tmp_path):
    expect.set_options(timeout=90_000)
    with (
        ShopComputer(tmp_path, JANGBU_LOG_LEVEL="DEBUG") as server,
        session() as kept_open,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=system_tools.chromium_path(), args=["--no-proxy-server"])
        laptop = browser.new_page()
        laptop.goto(server.url)
        laptop.get_by_label("가게 이름").fill("한결식당")
        laptop.get_by_label("이메일").fill(EMAIL)
        laptop.get_by_label("비밀번호").fill(PASSWORD)
        laptop.get_by_role("button", name="가게 만들기").click()
        laptop.wait_for_url("**/shops/**")
        assert not server.answers_on_the_network(kept_open)

        laptop.goto(f"{server.url}/shops/1/settings/phone/")
        laptop.get_by_role("button", name="휴대폰 연결 켜기").click()
        expect(laptop.get_by_alt_text("휴대폰 로그인용 QR 코드")).to_be_visible()
        link = (tmp_path / "scanned").read_text()
        phone = browser.new_page(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)
        phone.goto(link)
        phone.get_by_role("button", name="이 휴대폰에서 로그인").tap()
        phone.wait_for_url(f"http://127.0.0.2:{server.port}/shops/1/**")
        expect(laptop.get_by_text("휴대폰에서 QR 코드를 썼어요")).to_be_visible()
        phone.close()

        server.kill()
        server.start()
        wait_for(lambda: server.answers_on_the_network(kept_open))

        laptop.on("dialog", lambda question: question.accept())
        laptop.get_by_role("button", name="휴대폰 연결 끄기").click()
        expect(laptop.get_by_role("button", name="휴대폰 연결 켜기")).to_be_visible()
        wait_for(lambda: not server.answers_on_the_network(kept_open))
        assert not server.answers_on_the_network(kept_open)
        browser.close()
    assert link.partition("#")[2] not in server.log()
