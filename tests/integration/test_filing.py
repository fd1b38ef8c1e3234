"""In Chromium: forms that keep what was typed, and the VAT worksheet on a phone, on the clipboard and on paper."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import system_tools
from tests.integration.server import BACKUP, EMAIL, PASSWORD, Server

pytestmark = [pytest.mark.slow, pytest.mark.needs("font", "chromium")]


@pytest.fixture
def page():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_tools.chromium_path())
        yield browser.new_page(viewport={"width": 360, "height": 640}, permissions=["clipboard-read"])


def test_the_first_visit_and_the_profile_lose_nothing(tmp_path, page):
    with Server(tmp_path) as server:
        page.goto(server.url)
        page.get_by_label("가게 이름").fill("한결식당")
        page.get_by_label("어떤 가게인가요?").select_option("restaurant")
        page.get_by_label("간이과세자").check()
        page.get_by_label("이메일").fill(EMAIL)
        page.get_by_label("비밀번호").fill(PASSWORD)
        page.get_by_role("button", name="English").click()
        page.get_by_label("Shop name").press("Enter")
        page.wait_for_url("**/receipts/")
        assert server.query("SELECT name, trade FROM shops_shop") == [("한결식당", "restaurant")]
        assert server.query("SELECT taxpayer FROM shops_taxstatus") == [("simplified",)]

        page.goto(f"{server.url}/shops/1/settings/profile/")
        page.fill("[name=vehicle-name]", "배달 트럭")
        page.check("[name=card-is_registered]")
        page.click("button[value=trade]")
        expect(page.locator("[data-unsaved]:visible")).to_have_count(2)
        expect(page.locator("[name=card-is_registered]")).to_be_checked()
        page.click("button[value=vehicle]")
        expect(page.locator(".kept", has_text="배달 트럭")).to_be_visible()
        expect(page.locator("[data-unsaved]:visible")).to_have_count(1)


def test_the_worksheet_fits_a_phone_copies_digits_and_prints_without_its_controls(tmp_path, page):
    server = Server(tmp_path)
    assert server.command("restore", str(BACKUP)).returncode == 0
    with server:
        page.goto(f"{server.url}/shops/1/vat/?period=2026-01-01")
        page.fill("[name=login]", EMAIL)
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url(lambda url: url.startswith(f"{server.url}/shops/1/vat/"))
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        page.get_by_role("button", name="신용카드·현금영수증 발행분 세액").click()
        assert page.evaluate("navigator.clipboard.readText()") == "1000000"

        page.emulate_media(media="print")
        expect(page.locator("#return")).to_be_visible()
        expect(page.locator(":is(button, select, nav):visible")).to_have_count(0)
