"""Uses the built installer under Wine as an owner would, and ends at the first thing that is not as it should be."""

import io
import sqlite3
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from typing import Any

import pillow_heif
import xlsxwriter
from PIL import Image

from extraction.pipeline import today_in_korea
from tools.rig.installation import EMAIL, session
from tools.rig.servers import free_port, wait_for
from tools.windows import stubs
from tools.windows.places import INSTALLER, ROOT, WORK, require
from tools.windows.wine import Wine, fresh_windows

_PHOTO = ROOT / "static" / "samples" / "clean.jpg"
_PHOTO_TOTAL = 38_600
_LIST_ROWS = 2
_RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"
_PATIENCE_SECONDS = 600
# What the other steps never load, and trimming must not have broken. Making a client sends nothing.
_LOAD_THE_REST = (
    "import anthropic, boto3, google.genai, holidays, imapclient, msoffcrypto, openai, pdfplumber, psycopg; "
    "import pypdfium2, pyrage, pyzipper, redis; "
    "holidays.country_holidays('KR', years=2026); "
    "boto3.client('s3', 'none', endpoint_url='http://127.0.0.1', aws_access_key_id='-', aws_secret_access_key='-')"
)


def run() -> None:
    require("wine", "wineserver", "Xvfb", stubs.ASSEMBLER, stubs.LINKER)
    if not INSTALLER.exists():
        sys.exit("There is no installer yet. Run `python -m tools.windows build` first.")
    with fresh_windows(WORK / "wine") as wine:
        for step in Trial(wine).steps():
            began = time.monotonic()
            step()
            print(f"ok  {step.__name__.replace('_', ' ')} ({time.monotonic() - began:.0f} s)", flush=True)


def expect(is_so: object, what: str) -> None:
    if not is_so:
        sys.exit(f"FAILED: expected {what}. The Wine prefix and its log are in {WORK / 'wine'}.")


class Trial:
    def __init__(self, wine: Wine) -> None:
        self.wine = wine
        self.program = wine.profile / "AppData" / "Local" / "Programs" / "Jangbu"
        self.books = wine.profile / "AppData" / "Local" / "jangbu"
        self.shortcut = wine.profile / "Desktop" / "장부.lnk"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = session()
        self.opened = wine.drive / "opened.txt"
        self.opened.touch()
        (wine.drive / "browser.cmd").write_text("@echo %*>>C:\\opened.txt\n", encoding="ascii", newline="\r\n")
        wine.environment["BROWSER"] = "C:\\browser.cmd"

    def steps(self) -> list[Callable[[], None]]:
        return [
            self.install,
            self.start,
            self.start_a_second_time,
            self.make_a_shop,
            self.post_a_photo,
            self.read_an_iphone_photo,
            self.import_a_list,
            self.back_up,
            self.stop,
            self.load_the_other_libraries,
            self.start,
            self.install_over_the_running_one,
            self.start,
            self.uninstall_the_running_one,
        ]

    def install(self) -> None:
        self.wine.run(INSTALLER, "/S")
        expect(self.shortcut.exists(), "a shortcut on the desktop")
        expect(self._starts_with_windows(), "an entry that starts it with Windows")

    def start(self) -> None:
        self.tray = self._double_click()
        expect(self.http.get(self.url).ok, "a first page")
        script = self.http.get(f"{self.url}/service-worker.js")
        expect(script.headers["Content-Type"] == "text/javascript", "a script to be served as one")

    def start_a_second_time(self) -> None:
        expect(self._double_click().wait(_PATIENCE_SECONDS) == 0, "the second to end once it has opened the first")
        expect(self.tray.poll() is None, "the first to go on")

    def make_a_shop(self) -> None:
        self._jangbu("add-shop", "모퉁이 식당", "--owner", EMAIL)
        self.http = session(self._jangbu("add-token", EMAIL).strip())

    def post_a_photo(self) -> None:
        state = self._send("receipts", "영수증.jpg", _PHOTO.read_bytes())
        expect(state["status"] == "posted", f"the photo to be posted, not {state}")
        entries = self.http.get(f"{self.url}/api/v1/entries").text
        expect(str(_PHOTO_TOTAL) in entries, f"an entry of {_PHOTO_TOTAL} won, not {entries}")

    def read_an_iphone_photo(self) -> None:
        photo = self.wine.drive / "photo.heic"
        with Image.open(_PHOTO) as picture:
            pillow_heif.from_pillow(picture).save(photo, quality=90)
        read = self._jangbu("extract", "--json", self.wine.windows_path(photo))
        expect(f'"total_krw":{_PHOTO_TOTAL}' in read.replace(" ", ""), f"the same total from HEIC, not {read}")

    def import_a_list(self) -> None:
        state = self._send("statements", "카드.xlsx", _card_list())
        expect((state["status"], state["new_count"]) == ("imported", _LIST_ROWS), f"an imported list, not {state}")

    def back_up(self) -> None:
        backup = self.wine.profile / "백업.zip"
        self._jangbu("backup", self.wine.windows_path(backup))
        with zipfile.ZipFile(backup) as archive:
            expect(_PHOTO.read_bytes() in map(archive.read, archive.namelist()), "the photo in the backup")

    def stop(self) -> None:
        self._jangbu("stop")
        self._expect_orderly_end()
        expect("Warm shutdown" in self._log(), "the workers to have been asked to stop, not killed")

    def load_the_other_libraries(self) -> None:
        done = self.wine.output(self.program / "python.exe", "-c", _LOAD_THE_REST)
        expect(done.returncode == 0, f"every library to load, not: {done.stderr}")

    def install_over_the_running_one(self) -> None:
        stale = self.program / "Lib" / "site-packages" / "of_an_older_version.py"
        stale.touch()
        self.wine.run("reg", "delete", _RUN_KEY, "/v", "Jangbu", "/f")
        self.wine.run(INSTALLER, "/S")
        self._expect_orderly_end()
        expect(not stale.exists(), "no file of the older version")
        expect(not self._starts_with_windows(), "the choice not to start with Windows to be kept")
        self._expect_books_kept()
        self._jangbu("verify")

    def uninstall_the_running_one(self) -> None:
        self.wine.run(self.program / "uninstall.exe", "/S")  # it returns at once, while a copy of it does the work
        wait_for(lambda: not self.shortcut.exists(), _PATIENCE_SECONDS)
        self._expect_orderly_end()
        expect(not self.program.exists(), "the program's folder to be gone")
        self._expect_books_kept()

    def _double_click(self) -> subprocess.Popen[bytes]:
        """Runs the shortcut's command, on a port of its own, and waits for the browser."""
        before = self.opened.read_text(encoding="ascii").count(self.url)
        tray = self.wine.start(self.program / "pythonw.exe", "-m", "bookkeeping.desktop", "--port", str(self.port))
        wait_for(lambda: self.opened.read_text(encoding="ascii").count(self.url) > before, _PATIENCE_SECONDS)
        return tray

    def _jangbu(self, *arguments: str) -> str:
        done = self.wine.output(self.program / "python.exe", "-m", "bookkeeping.desktop", *arguments)
        expect(done.returncode == 0, f"`jangbu {arguments[0]}` to succeed, not: {done.stdout}{done.stderr}")
        return done.stdout

    def _send(self, route: str, name: str, content: bytes) -> Any:
        """Gives the file's state once the worker is done with it."""
        answer = self.http.post(f"{self.url}/api/v1/{route}", files={"file": (name, content)})
        expect(answer.ok, f"{name} to be taken, not: {answer.text}")
        address = f"{self.url}/api/v1/{route}/{answer.json()['id']}"

        def finished_state() -> Any:
            time.sleep(1)  # the API limits how often it is asked
            state = self.http.get(address).json()
            return None if state["status"] in ("queued", "reading") else state

        return wait_for(finished_state, _PATIENCE_SECONDS)

    def _starts_with_windows(self) -> bool:
        return "--background" in self.wine.output("reg", "query", _RUN_KEY, "/v", "Jangbu").stdout

    def _log(self) -> str:
        return (self.books / "jangbu.log").read_text(encoding="utf-8", errors="replace")

    def _expect_orderly_end(self) -> None:
        expect(self.tray.wait(_PATIENCE_SECONDS) == 0, "the tray icon to end without an error")
        log = self._log()
        expect("Traceback" not in log and "starting another" not in log, f"a clean log, not: {log}")

    def _expect_books_kept(self) -> None:
        """Only while Jangbu is stopped: SQLite's locks do not reach from Linux into Wine."""
        originals = [path.read_bytes() for path in (self.books / "files").rglob("*") if path.is_file()]
        expect(_PHOTO.read_bytes() in originals, "the photo among the books' files")
        with closing(sqlite3.connect(self.books / "jangbu.sqlite3")) as database:
            totals = database.execute("SELECT total_krw FROM ledger_entry").fetchall()
        expect((_PHOTO_TOTAL,) in totals, "the photo's entry in the ledger")


def _card_list() -> bytes:
    """A workbook, since that is opened in a child process."""
    yesterday = str(today_in_korea() - timedelta(days=1))
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["이용일자", "이용가맹점", "업종", "이용금액"])
        sheet.write_row(1, 0, [yesterday, "새벽 식자재", "식료품", 55_000])
        sheet.write_row(2, 0, [yesterday, "언덕 주유소", "주유소", 70_000])
    return content.getvalue()
