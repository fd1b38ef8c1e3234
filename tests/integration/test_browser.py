"""An owner's way through the app in Chromium."""

import base64
import io
from datetime import timedelta

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests import system_tools
from tests.integration.server import EMAIL, LAST_MONTHS_END, PASSWORD, Server
from tools.samples import sample

pytestmark = [pytest.mark.slow, pytest.mark.needs("font", "chromium")]

DAY = LAST_MONTHS_END
PHONE = {"viewport": {"width": 360, "height": 640}, "is_mobile": True, "has_touch": True}
HAND_OVER = """([kind, name, encoded]) => {
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(encoded), (c) => c.charCodeAt(0))], name));
  const Handing = kind === "paste" ? ClipboardEvent : DragEvent;
  document.dispatchEvent(new Handing(kind, { clipboardData: files, dataTransfer: files }));
}"""
# What a phone's share sheet does with the manifest.
SHARE_SHEET = """async () => {
  const target = (await (await fetch("/manifest.webmanifest")).json()).share_target;
  const form = Object.assign(document.createElement("form"), target);
  const files = { id: "gallery", type: "file", name: target.params.files[0].name, onchange: () => form.submit() };
  form.append(Object.assign(document.createElement("input"), files));
  document.body.append(form);
}"""


@pytest.fixture
def open_app(tmp_path, back_ends):
    """Opens a page on a new installation and goes through the first visit."""
    chromium, errors = system_tools.chromium_path(), []
    expect.set_options(timeout=90_000)
    with Server(tmp_path, **back_ends) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def first_visit(**device):
            page = browser.new_page(**device)
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
            page.goto(server.url)
            page.get_by_label("가게 이름").fill("한결식당")
            page.get_by_label("이메일").fill(EMAIL)
            page.get_by_label("비밀번호").fill(PASSWORD)
            page.get_by_role("button", name="가게 만들기").click()
            page.wait_for_url("**/receipts/")
            return page

        yield first_visit
        browser.close()
    assert errors == []


def settle(page):
    """A page ignores a tap on an answer in its first 400 ms, as one that was meant for the page before."""
    expect(page.locator(".question").first).to_be_visible()
    page.wait_for_load_state()
    page.evaluate("new Promise((settled) => setTimeout(settled, 450 - performance.now()))")


def jpeg(name, day=DAY):
    return {"name": f"{name}.jpg", "mimeType": "image/jpeg", "buffer": sample(name, day)}


def test_upload_confirm_and_ledger_by_keyboard(open_app):
    page = open_app()
    page.set_input_files("#files", [jpeg("mismatched")])
    for kind, name in (("drop", "blurred"), ("paste", "clean")):
        page.evaluate(HAND_OVER, [kind, name, base64.b64encode(sample(name, DAY)).decode()])
    for status in ("posted", "confirm", "retake"):
        expect(page.locator(f"[data-status={status}]")).to_have_count(1)

    page.get_by_role("link", name="확인이 필요한 영수증 2").press("Enter")
    expect(page.locator(".question")).to_be_focused()
    expect(page.locator("polygon.in-doubt").first).to_be_visible()
    page.keyboard.press("r")
    expect(page.locator(".page")).to_have_css("rotate", "90deg")
    page.get_by_label("금액", exact=True).first.fill("4,600")
    expect(page.locator("[data-sum]")).to_have_text("8,800원")
    page.keyboard.press("Escape")
    page.keyboard.press("2")

    page.get_by_role("link", name="직접 입력하기").press("Enter")
    expect(page.get_by_label("결제 금액")).to_be_focused()
    page.keyboard.type("12000")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{DAY:%y.%m.%d}")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#total")).to_have_text(f"{38_600 + 8_800 + 12_000:,}원")


def test_split_and_approve_old_dates_on_a_small_phone(open_app):
    page = open_app(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)

    def fits():
        return page.evaluate("document.documentElement.scrollWidth") == 360

    old = DAY - timedelta(days=900)
    page.set_input_files("#files", [jpeg("two_receipts", old), jpeg("mismatched")])
    expect(page.locator("[data-status=confirm]")).to_have_count(2)
    page.locator("[data-status=confirm]", has_text="어느 금액").get_by_role("link").tap()
    settle(page)
    assert fits()
    page.get_by_role("button", name="인쇄된 합계").tap()

    page.wait_for_url("**/receipts/1/")
    expect(page.locator("rect.part")).to_have_count(2)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="2장으로 나누기").tap()
    page.get_by_role("button", name="2건 모두 기록").tap(timeout=90_000)
    expect(page.locator("#total")).to_have_text(f"{38_600 + 8_690 + 8_600:,}원")
    expect(page.locator(".month-head")).to_have_count(2)
    assert fits()


@pytest.mark.parametrize("back_ends", ["embedded"], indirect=True)
def test_a_dropped_upload_is_retried_and_a_shared_photo_is_offered(open_app):
    page = open_app()
    page.route("**/uploads/", lambda route: route.abort(), times=1)
    page.set_input_files("#files", [jpeg("mismatched")])
    page.locator("#upload-notes").get_by_role("button", name="다시").click()
    expect(page.locator("[data-status=confirm]")).to_have_count(1)

    session = page.context.new_cdp_session(page)
    assert session.send("Page.getAppManifest")["errors"] == []
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.evaluate(SHARE_SHEET)
    page.set_input_files("#gallery", [jpeg("clean")])
    page.locator("#shared button[value=send]").click()
    expect(page.locator("[data-status=posted]")).to_have_count(1)
    page.reload()
    expect(page.locator("#shared")).to_be_hidden()


def part(name, top, bottom):
    """Of the clean sample, between two fractions of its height."""
    whole = Image.open(io.BytesIO(sample("clean", DAY)))
    output = io.BytesIO()
    whole.crop((0, whole.height * top, whole.width, whole.height * bottom)).save(output, "PNG")
    return {"name": f"{name}.png", "mimeType": "image/png", "buffer": output.getvalue()}


@pytest.mark.parametrize("back_ends", ["embedded"], indirect=True)
def test_a_long_receipt_is_photographed_in_parts_with_no_network_then_taken_apart_and_joined_again(open_app):
    page = open_app(**PHONE)
    page.context.set_offline(True)
    page.get_by_label("사진 찍기").set_input_files(part("top", 0, 0.52))
    page.get_by_label("이어서 찍기").set_input_files(part("foot", 0.34, 1))
    expect(page.locator("#upload-notes .error")).to_have_count(2)
    page.context.set_offline(False)
    expect(page.locator("[data-status=posted]")).to_contain_text("38,600원")
    expect(page.locator("[data-status]")).to_have_count(1)

    page.locator("[data-status=posted] a").tap()
    expect(page.locator("#pieces img")).to_have_count(2)
    page.get_by_role("button", name="합치기 취소").tap()
    expect(page.locator("[data-status]")).to_have_count(2)
    page.locator(".join-offer").get_by_role("button", name="한 영수증으로 합치기").tap()
    expect(page.locator(".big-amount")).to_have_text("38,600원")


@pytest.mark.parametrize("back_ends", ["embedded"], indirect=True)
def test_a_retake_with_no_network_outlasts_its_page(open_app):
    page = open_app(**PHONE)
    inbox = page.url
    page.set_input_files("#files", [jpeg("blurred")])
    page.locator("[data-status=retake] a").tap()
    page.wait_for_url("**/receipts/1/")
    page.context.set_offline(True)
    page.get_by_label("사진 찍기").set_input_files(jpeg("clean"))
    expect(page.locator("#upload-notes .error")).to_contain_text("이 기기에 보관")

    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(inbox)
    expect(page.locator("[data-status=posted]")).to_have_count(1)
    expect(page.locator("[data-status]")).to_have_count(1)


@pytest.mark.parametrize("back_ends", ["embedded"], indirect=True)
def test_uploads_go_on_after_a_new_sign_in(open_app):
    page = open_app()

    def sign_in():
        page.get_by_label("이메일").fill(EMAIL)
        page.get_by_label("비밀번호").fill(PASSWORD)
        page.get_by_role("button", name="로그인").click()

    # Signing in on another tab changes the token under this one.
    page.context.add_cookies([{"name": "csrftoken", "value": "a" * 32, "url": page.url.split("/shops/")[0]}])
    page.set_input_files("#files", [jpeg("mismatched")])
    expect(page.locator("[data-status=confirm]")).to_have_count(1)

    # The session ends while the camera is open, and the list's poll finds that out before the photo is taken.
    with page.expect_file_chooser() as camera:
        page.locator("#upload .choose").click()
    page.context.clear_cookies(name="jangbu_session")
    page.dispatch_event("body", "uploaded")
    expect(page.locator("#signed-out")).to_be_visible()
    camera.value.set_files(jpeg("clean"))
    page.locator("#upload-notes .error").get_by_role("link", name="로그인").click()
    sign_in()
    expect(page.locator("[data-status=posted]")).to_have_count(1)
