"""The demo's main pages in Chromium, on a phone and a laptop: axe finds nothing against WCAG 2.2 A and AA."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests import system_tools
from tests.integration.server import PASSWORD, Server, wait_for

pytestmark = [pytest.mark.slow, pytest.mark.needs("font", "chromium")]

PHONE = {"width": 360, "height": 640}
LAPTOP = {"width": 1366, "height": 768}
AXE_OPTIONS = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
PAGES = (
    "home/",
    "profit/",
    "checklist/",
    "receipts/",
    "receipts/review/",
    "ledger/",
    "entries/1/",
    "entries/new/",
    "statements/",
    "statements/sellers/",
    "vat/",
    "income-tax/",
    "exports/",
    "settings/",
)


def faults_of(page):
    """Playwright evaluates axe from outside the page, so the page's CSP stays in force."""
    faults = []
    for size in (PHONE, LAPTOP):
        page.set_viewport_size(size)
        where = f"{urlsplit(page.url).path} at {size['width']} px"
        for violation in Axe().run(page, options=AXE_OPTIONS).response["violations"]:
            faults += [f"{where}: {violation['id']}: {node['html']}" for node in violation["nodes"]]
        if page.evaluate("document.documentElement.scrollWidth") > size["width"]:
            faults.append(f"{where}: wider than the screen")
    return faults


def test_the_main_pages_are_accessible(tmp_path):
    server = Server(tmp_path)
    demo = server.command("demo")
    assert demo.returncode == 0, demo.stderr
    with server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=system_tools.chromium_path()).new_page(locale="ko-KR")
        page.set_default_timeout(90_000)
        page.goto(server.url + urlsplit(demo.stdout.split()[-1]).path)
        faults = faults_of(page)
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("**/shops/**")
        wait_for(lambda: not server.unread())

        for path in PAGES:
            assert page.goto(f"{server.url}/shops/1/{path}").status == 200
            faults += faults_of(page)
    assert faults == []
