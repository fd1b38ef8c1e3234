"""An owner's half-year in Chromium: profile, statement, sales, the VAT estimate and the hand-over."""

import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import system_tools
from tests.integration.server import EMAIL, PASSWORD, Server

pytestmark = [pytest.mark.slow, pytest.mark.needs("chromium")]

HOMETAX = """\
승인일자,카드사,카드번호,가맹점사업자번호,가맹점명,공급가액,세액,비과세,합계,가맹점유형,업태,업종,공제여부결정,비고
2026-02-03,신한카드,1234-****-****-1111,123-45-67891,새벽식자재마트,200000,20000,1090000,1310000,일반과세자,소매,슈퍼마켓,공제,
"""


def test_from_a_statement_to_the_accountants_zip(tmp_path, back_ends):
    expect.set_options(timeout=30_000)
    with Server(tmp_path, **back_ends) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=system_tools.chromium_path()).new_page()
        page.goto(server.url)
        page.get_by_label("가게 이름").fill("한결식당")
        page.get_by_label("이메일").fill(EMAIL)
        page.get_by_label("비밀번호").fill(PASSWORD)
        page.get_by_role("button", name="가게 만들기").click()
        page.wait_for_url("**/receipts/")
        shop = page.url.removesuffix("/receipts/")
        worksheet = f"{shop}/vat/?period=2026-01-01"

        page.goto(worksheet)
        page.get_by_role("link", name="입력하러 가기").click()
        page.select_option("[name=trade-trade]", "restaurant")
        with page.expect_navigation():
            page.click("button[value=trade]")
        page.select_option("[name=taxpayer-taxpayer]", "general")
        page.fill("[name=taxpayer-starts_on]", "25.1.1")
        with page.expect_navigation():
            page.click("button[value=taxpayer]")

        page.goto(f"{shop}/statements/")
        page.set_input_files("input[name=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": HOMETAX.encode()})
        with page.expect_navigation():
            page.get_by_role("button", name="가져오기", exact=True).click()
        page.goto(f"{shop}/statements/?tab=unbooked")
        with page.expect_navigation():
            page.click("button[value=book_all]")
        expect(page.locator(".account-question")).to_contain_text("새벽식자재마트")
        with page.expect_navigation():
            page.click(".account-question button[value=goods]")

        page.goto(worksheet)
        page.get_by_role("link", name="매출 입력").click()
        page.fill("input[name=card]", "11,000,000")
        with page.expect_navigation():
            page.get_by_role("button", name="합계 저장").click()

        page.goto(worksheet)
        expect(page.get_by_text("매출이 빠진 달이 있어요")).to_be_visible()
        page.get_by_role("button", name="식재료예요").click()
        expect(page.locator("#payable")).to_have_text(f"{1_000_000 - 20_000 - 90_000 - 143_000:,}원")
        page.get_by_role("link", name="공제받는 매입세액").click()
        expect(page.get_by_role("link", name="새벽식자재마트")).to_contain_text("20,000원")

        page.get_by_role("link", name="내보내기").click()
        page.select_option("[name=span]", "2026년 1기")
        with page.expect_download() as download:
            page.get_by_role("button", name="세무사 전달용").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert "새벽식자재마트" in archive.read("전체 거래.csv").decode("utf-8-sig")
