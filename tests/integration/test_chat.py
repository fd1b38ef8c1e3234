"""The assistant in Chromium, through its own worker and a vendor's SDK, across a restart."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import system_tools
from tests.extraction.tool_vendors import ToolVendors, calls
from tests.integration.server import BACKUP, EMAIL, PASSWORD, Server

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]

ANSWER = '#1 을 바꿨어요. <img src="/x.png"> [여기](https://example.com/)'


def test_a_change_waits_for_approval_across_a_restart(tmp_path, back_ends):
    expect.set_options(timeout=60_000)
    with ToolVendors() as vendor, sync_playwright() as playwright:
        vendor.will_say(
            calls(("ledger_preview_change", {"entry_id": 1, "account": "소모품비"})),
            lambda results: calls(("ledger_apply_hold", {"hold_id": results[-1]["data"]["hold_id"]})),
        )
        server = Server(tmp_path, **vendor.environment("anthropic"), **back_ends)
        assert server.command("restore", str(BACKUP)).returncode == 0
        with server:
            page = playwright.chromium.launch(executable_path=system_tools.chromium_path()).new_page()
            page.goto(f"{server.url}/shops/1/assistant/")
            page.fill("[name=login]", EMAIL)
            page.fill("[name=password]", PASSWORD)
            page.keyboard.press("Enter")
            page.get_by_role("link", name="안내 읽고 정하기").click()
            page.check("[name=assistant]")
            with page.expect_navigation():
                page.get_by_role("button", name="저장").click()

            page.goto(f"{server.url}/shops/1/assistant/")
            page.fill("#composer [name=question]", "별무리 영수증을 소모품비로 바꿔 줘")
            page.keyboard.press("Enter")
            expect(page.locator(".change.highlight")).to_contain_text("상품매입 → 소모품비")
            server.kill()
            vendor.will_say(ANSWER)
            server.start()
            assert server.query("SELECT account FROM ledger_entry WHERE id = 1") == [("goods",)]

            page.get_by_role("button", name="승인").click()
            answer = page.locator(".turn:not([aria-busy]) .bubble", has_text="바꿨어요")
            expect(answer).to_have_text(ANSWER)
            expect(answer.locator("*")).to_have_attribute("href", "/shops/1/entries/1/")
            assert server.query("SELECT account FROM ledger_entry WHERE id = 1") == [("supplies",)]
        assert vendor.refusals == []


def test_a_staff_reply_is_marked_read_once_it_is_on_the_screen(tmp_path):
    """The released backup has a hand-off that waits, from an owner who is also staff."""
    expect.set_options(timeout=60_000)
    server = Server(tmp_path)
    assert server.command("restore", str(BACKUP)).returncode == 0
    with server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=system_tools.chromium_path()).new_page()
        page.goto(f"{server.url}/admin/assistant/handoff/1/change/")
        page.fill("[name=login]", EMAIL)
        page.fill("[name=password]", PASSWORD)
        page.keyboard.press("Enter")
        page.fill("[name=reply]", "확인했어요.")
        with page.expect_navigation():
            page.click("[name=_save]")

        page.goto(f"{server.url}/shops/1/")
        page.locator("#ask", has_text="새 답변 1").click()
        expect(page.locator(".bubble.staff")).to_contain_text("확인했어요.")
        expect(page.locator("#ask .count")).to_have_count(0)
        assert server.query("SELECT is_reply_unread FROM assistant_handoff") == [(False,)]
