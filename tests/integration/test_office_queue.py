"""A bookkeeper works through two clients in Chromium, by keyboard alone."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import system_tools
from tests.bookkeeping.factories import PASSWORD
from tests.integration.server import EMAIL, ROOT, Server

pytestmark = [pytest.mark.slow, pytest.mark.needs("font", "chromium")]

FILL = f"""
from django.core.management import call_command
call_command("migrate", verbosity=0)
from tests.bookkeeping.office.waiting_work import fill_two_clients
fill_two_clients("{EMAIL}")
"""
TICK_BOTH_AND_BOOK = ["Tab", "Tab", "Tab", "Space", "Tab", "Space", "Control+Enter"]
REST = "new Promise((rested) => setTimeout(rested, 450))"
# A Korean layout sends other letters for the same physical keys.
KOREAN_KEY = (
    """([code, key]) => document.body.dispatchEvent(new KeyboardEvent("keydown", { code, key, bubbles: true }))"""
)
# A held key, and then at once a second press. Both are sent from within the page, so a slow machine adds no rest.
HOLD_AND_DRUM = """() => {
  const keys = [true, false].map((repeat) => new KeyboardEvent("keydown", { code: "Digit1", repeat, bubbles: true }));
  let answers = 0;
  const count = () => answers++;
  document.addEventListener("click", count);
  for (const key of keys) document.body.dispatchEvent(key);
  document.removeEventListener("click", count);
  return answers;
}"""


@pytest.fixture
def office(tmp_path):
    server = Server(tmp_path)
    subprocess.run([sys.executable, "manage.py", "shell", "-c", FILL], cwd=ROOT, env=server.environment, check=True)
    errors = []
    expect.set_options(timeout=90_000)
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_tools.chromium_path())
        page = browser.new_page()
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.goto(f"{server.url}/accounts/login/?next=/office/queue/")
        page.locator("[name=login]").fill(EMAIL)
        page.locator("[name=password]").fill(PASSWORD)
        page.locator("[name=password]").press("Enter")
        page.wait_for_url("**/shops/*/queue/*")
        yield server, page
        browser.close()
    assert errors == []


def test_two_clients_take_a_key_an_item(office):
    server, page = office
    pressed = []

    def press(code, korean=None):
        expect(page.locator(f"[data-key~={code}]")).to_be_attached()
        page.wait_for_load_state()
        page.evaluate(REST)
        with page.expect_navigation():
            if korean:
                page.evaluate(KOREAN_KEY, [code, korean])
            else:
                page.keyboard.press(code)
        pressed.append(code)

    def is_at(place):
        expect(page.locator(".queue-client")).to_contain_text(place)

    is_at("가온식당 1/5")
    press("Digit1")
    is_at("가온식당 2/5")
    press("KeyX", korean="ㅌ")
    is_at("가온식당 3/5")
    press("KeyU")
    is_at("가온식당 2/5")
    press("KeyN")
    is_at("가온식당 3/5")
    press("Digit1")
    is_at("가온식당 4/5")
    assert page.evaluate(HOLD_AND_DRUM) == 0
    press("Digit2")
    is_at("가온식당 5/5")
    press("Digit1")
    is_at("나루카페 1/2")
    expect(page.locator("[data-invoice]")).to_be_focused()
    expect(page.locator("[data-difference]")).to_have_text("110,000원")
    for key in TICK_BOTH_AND_BOOK:
        page.keyboard.press(key)
    is_at("나루카페 2/2")
    press("Digit1")
    expect(page.get_by_role("status").last).to_contain_text("가게가 1곳 남았어요")

    assert len(pressed) == 6 + 2  # one for each item but the invoice, and the discard with its undo
    assert server.query("SELECT status, closed_as FROM receipts_receipt ORDER BY id") == [
        ("posted", ""),
        ("confirm", ""),
    ]
    assert server.query("SELECT total_krw FROM ledger_entry WHERE merchant = '새벽상회' AND NOT is_void") == [
        (110_000,)
    ]
    assert server.query("SELECT id FROM statements_statementrow WHERE state = 'asked'") == []
    assert server.query("SELECT state FROM statements_statementrow WHERE merchant = '누리온'") == [("linked",)] * 2
