"""A running Jangbu on loopback, and an owner's browser session."""

from datetime import timedelta

import psutil

from extraction.pipeline import today_in_korea
from tools.rig.installation import EMAIL, PASSWORD, ROOT, Installation
from tools.rig.servers import wait_for

__all__ = ["EMAIL", "PASSWORD", "ROOT", "Server", "has_ended", "wait_for"]

RELEASED = ROOT / "tests" / "released"
BACKUP = RELEASED / "0.1" / "backup.zip"
# The date of rendered receipts: recent, yet the same pixels for the OCR on every day of a month.
LAST_MONTHS_END = today_in_korea().replace(day=1) - timedelta(days=1)


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Server(Installation):
    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def sign_in(self):
        self.post(self.http.get(f"{self.url}/accounts/login/").url, {"login": EMAIL, "password": PASSWORD})

    def upload(self, files):
        self.post(f"{self.shop_url}/uploads/", files=[("file", each) for each in files.items()]).raise_for_status()

    def results(self):
        """Each receipt's status and booked total, by file name, once all have been read."""
        wait_for(lambda: not self.unread())
        rows = self.query(
            "SELECT name, status, total_krw FROM receipts_receipt r"
            " LEFT JOIN receipts_posting ON receipt_id = r.id LEFT JOIN ledger_entry e ON e.id = entry_id"
        )
        return {name: (status, total) for name, status, total in rows}
