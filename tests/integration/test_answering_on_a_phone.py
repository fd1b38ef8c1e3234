"""The confirmation screen in Chromium, at 360×640."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from extraction.pipeline import today_in_korea
from tests.extraction.pdfs import text_pdf
from tests.integration.test_browser import open_app, settle  # noqa: F401
from tests.statement_files import as_text, table

pytestmark = [
    pytest.mark.slow,
    pytest.mark.needs("font", "chromium"),
    pytest.mark.parametrize("back_ends", ["embedded"], indirect=True),
]

DAY = today_in_korea() - timedelta(days=9)


@pytest.fixture
def page(open_app):  # noqa: F811
    return open_app(viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True)


def slip(total, day=DAY, foot="감사합니다"):
    head = ["영수증", "상호: 새벽상회", "사업자번호: 214-87-00018", *([f"{day} 12:30"] if day else [])]
    return text_pdf([*head, "품명\t금액", f"종이컵\t{total:,}", f"합계\t{total:,}", f"신용카드\t{total:,}", foot])


def invoice():
    return text_pdf(["Harbor Pixel Invoice", f"Invoice date:\t{DAY:%B %d, %Y}", "Total\t$22.00"])


def upload(page, *files, waiting):
    """Opens the first receipt that waits."""
    named = [{"name": f"{at}.pdf", "mimeType": "application/pdf", "buffer": data} for at, data in enumerate(files)]
    page.set_input_files("#files", named)
    expect(page.locator("[data-status=confirm], [data-status=posted]")).to_have_count(len(files))
    expect(page.locator("[data-status=confirm]")).to_have_count(waiting)
    page.locator("[data-status=confirm] a").last.tap()
    settle(page)


def answers_are_in_view(page):
    question = page.locator(".question").first.bounding_box()
    return question["y"] >= 0 and question["y"] + question["height"] <= page.locator("[data-save]").bounding_box()["y"]


def test_a_missing_date_is_tapped_picked_or_typed_short(page):
    upload(page, *(slip(total, day=None) for total in (1_100, 2_200, 3_300)), waiting=3)
    assert answers_are_in_view(page)
    button = page.get_by_role("button", name="어제")
    yesterday = date.fromisoformat(button.get_attribute("data-value"))
    assert DAY + timedelta(days=8) <= yesterday < today_in_korea()  # midnight may have passed since DAY was set
    button.tap()
    expect(page.get_by_role("status")).to_contain_text("1,100")

    settle(page)
    page.locator("[data-calendar]").fill(DAY.isoformat())
    expect(page.locator("[name=purchased_on]")).to_have_value(DAY.isoformat())
    page.locator("[data-save]").tap()
    expect(page.get_by_role("status")).to_contain_text("2,200")

    settle(page)
    page.locator(".question [name=purchased_on]").fill(f"{DAY - timedelta(days=1):%m%d}")
    page.locator("[data-save]").tap()
    expect(page.get_by_role("status")).to_contain_text("3,300")
    for entry_id, day in enumerate((yesterday, DAY, DAY - timedelta(days=1)), 1):
        page.goto(page.url.split("/shops/")[0] + f"/shops/1/entries/{entry_id}/")
        expect(page.locator(".panel")).to_contain_text(f"{day.year}년 {day.month}월 {day.day}일")


def test_a_duplicate_is_answered_without_scrolling_and_discarding_is_undone(page):
    upload(page, slip(8_800), slip(8_800, foot="또 오세요"), waiting=1)
    assert answers_are_in_view(page)
    page.locator("[data-submits=discard]").tap()
    page.get_by_role("button", name="되돌리기").tap()
    expect(page.locator("[data-question=likely_duplicate]")).to_be_visible()


def test_back_after_a_second_question_shows_a_page(page):
    upload(page, invoice(), waiting=1)
    assert answers_are_in_view(page)
    page.locator(".question [name=total_krw]").fill("3,124")
    page.locator("[data-save]").tap()
    expect(page.locator("[data-question=rate_unlikely]")).to_be_visible()
    settle(page)
    page.locator("[name=total_krw]").fill("31,240")
    page.locator("[data-save]").tap()
    expect(page.locator("#total")).to_have_text("31,240원")
    page.go_back()
    expect(page.locator(".big-amount")).to_have_text("31,240원")


def test_a_foreign_invoice_takes_an_offered_card_row(page):
    inbox = page.url
    rows = table("lotte", {"day": str(DAY), "seller": "PAYGATE.EXAMPLE", "amount": 31_240})
    page.goto(inbox.replace("receipts", "statements"))
    page.set_input_files("[type=file]", {"name": "card.csv", "mimeType": "text/csv", "buffer": as_text(rows)})
    page.get_by_role("button", name="가져오기").first.tap()
    expect(page.get_by_role("link", name="남은 내역 정리하기")).to_be_visible()
    page.goto(inbox)
    upload(page, invoice(), waiting=1)
    assert answers_are_in_view(page)
    page.get_by_role("button", name="PAYGATE.EXAMPLE").tap()
    expect(page.locator("#total")).to_have_text("31,240원")
