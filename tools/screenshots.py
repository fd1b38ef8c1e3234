"""Makes the pictures of docs/guide.md from a new demo, as a phone shows it: ``python -m tools.screenshots``.

It needs Chromium and a Korean font. The demo follows the calendar, so the pictures are fullest late in a half-year.
"""

import argparse
import io
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tools.rig.installation import PASSWORD, ROOT, Installation
from tools.rig.servers import wait_for

_PHONE_WIDTH, _PHONE_HEIGHT = 360, 740
_PIXEL_RATIO = 1.5
_GAP = 24  # pixels between two screens
_GAP_COLOUR = "lightgrey"
_WEBP_QUALITY = 75


class Screen(NamedTuple):
    path: str  # under the shop's address
    heading: str = ""  # to scroll to


PICTURES = {
    "home": (Screen("home/"), Screen("profit/")),
    "month": (Screen("checklist/"), Screen("wages/")),
    "statements": (Screen("statements/"), Screen("statements/sellers/")),
    "vat": (Screen("vat/"), Screen("vat/", "신고서에 옮겨 적기")),
    "year-end": (Screen("income-tax/assets/"), Screen("income-tax/answers/")),
    "income-tax": (Screen("income-tax/"), Screen("income-tax/forms/")),
    "exports": (Screen("exports/"), Screen("unqualified/")),
}


def sign_in(page: Page, link: str) -> str:
    """Sets a password at the demo's link, and returns the shop's address."""
    page.goto(link)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.press("[name=password2]", "Enter")
    page.wait_for_url("**/shops/*/*/")
    return page.url.rsplit("/", 2)[0]


def capture(page: Page, shop_url: str, screen: Screen) -> Image.Image:
    response = page.goto(f"{shop_url}/{screen.path}", wait_until="networkidle")
    if response is None or not response.ok:
        raise RuntimeError(f"{screen.path} did not open")
    if screen.heading:
        heading = page.get_by_role("heading", name=screen.heading)
        heading.evaluate("heading => scrollBy(0, heading.getBoundingClientRect().top - 80)")  # clear of the top bar
    return Image.open(io.BytesIO(page.screenshot()))


def side_by_side(screens: list[Image.Image]) -> Image.Image:
    width, height = screens[0].size
    picture = Image.new("RGB", (len(screens) * (width + _GAP) - _GAP, height), _GAP_COLOUR)
    for at, screen in enumerate(screens):
        picture.paste(screen, (at * (width + _GAP), 0))
    return picture


def make_pictures(link: str, folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))  # or else Playwright's own
        page = browser.new_page(
            viewport={"width": _PHONE_WIDTH, "height": _PHONE_HEIGHT},
            device_scale_factor=_PIXEL_RATIO,
            locale="ko-KR",
            is_mobile=True,
            has_touch=True,
        )
        shop_url = sign_in(page, link)
        page.reload()  # so that the message about the password is not in a picture
        for name, screens in PICTURES.items():
            file = folder / f"guide-{name}.webp"
            side_by_side([capture(page, shop_url, screen) for screen in screens]).save(file, quality=_WEBP_QUALITY)
            print(f"{file.name}: {file.stat().st_size // 1000} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=ROOT / "docs" / "images", help="the folder for the pictures")
    folder = parser.parse_args().into
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary, Installation(Path(temporary)) as jangbu:
        demo = jangbu.command("demo")
        if demo.returncode:
            raise RuntimeError(demo.stderr)
        jangbu.start()
        wait_for(lambda: not jangbu.unread())
        make_pictures(jangbu.url + urlsplit(demo.stdout.split()[-1]).path, folder)


if __name__ == "__main__":
    main()
