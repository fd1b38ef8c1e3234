"""Uploads receipts while processes are killed, servers vanish and the disk fills, then checks that none was lost.

    python -m tools.fault_drill embedded|servers

Linux, as root: it mounts a small tmpfs in a temporary folder, which is the only disk that it fills.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import requests
from PIL import Image

from tools.rig import faults, purchases, servers
from tools.rig.installation import ROOT, Installation, session
from tools.samples import as_jpeg

POISON = "poison"


def upload_all(app: Installation, token: str, files: dict[str, bytes], answers: Counter[str]) -> dict[str, int]:
    """Like a phone, it sends a file until it is acknowledged."""
    http, acknowledged = session(token), dict[str, int]()
    for name, data in files.items():
        deadline = time.monotonic() + 180
        while name not in acknowledged:
            if time.monotonic() > deadline:
                raise TimeoutError(f"upload {name} was never acknowledged: {answers}")
            time.sleep(0.8)
            try:
                answer = http.post(f"{app.url}/api/v1/receipts", files={"file": (name, data)}, timeout=60)
            except requests.RequestException:
                answers["no answer"] += 1
                continue
            answers[str(answer.status_code)] += 1
            if answer.ok:
                acknowledged[name] = answer.json()["id"]
    return acknowledged


def problems(app: Installation, acknowledged: dict[str, int]) -> list[str]:
    rows = app.query(
        "SELECT name, r.id, status, total_krw FROM receipts_receipt r"
        " LEFT JOIN receipts_posting ON receipt_id = r.id LEFT JOIN ledger_entry e ON e.id = entry_id"
    )
    print("Final states:", dict(Counter(status for _name, _id, status, _total in rows)))
    found = []
    if sorted((name, pk) for name, pk, *_rest in rows) != sorted(acknowledged.items()):
        found.append("The receipts are not exactly those that were acknowledged.")
    for name, _pk, status, total in rows:
        if (status == "failed") != (name == POISON) or status in ("queued", "reading"):
            found.append(f"Receipt {name} ended as {status}.")
        elif total != (purchases.total_of(int(name)) if status == "posted" else None):
            found.append(f"Receipt {name} is {status}, with an entry of {total} won.")
    [(entries,)] = app.query("SELECT count(*) FROM ledger_entry")
    if entries != sum(status == "posted" for _name, _id, status, _total in rows):
        found.append(f"There are {entries} entries.")
    if (verified := app.command("verify")).returncode:
        found.append(verified.stdout + verified.stderr)
    return found


def drill(app: Installation, harm: faults.Faults, files: dict[str, bytes]) -> list[str]:
    token, answers, done = app.token(), Counter[str](), Counter[str]()
    kinds = [harm.kill_a_worker] * 3 + [harm.kill_the_web_process] * 2 + [harm.kill_everything]
    kinds += [harm.restart_the_broker, harm.take_the_database_away, harm.fill_the_disk]
    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(upload_all, app, token, files, answers)
        while not uploading.done():
            for fault in harm.dice.sample(kinds, len(kinds)):
                time.sleep(harm.dice.uniform(8, 20))
                fault()
                harm.revive()
                done[fault.__name__] += 1
        acknowledged = uploading.result()
    print("Faults:", dict(done), "\nAnswers to uploads:", dict(answers))

    def all_read() -> bool:
        harm.revive()
        time.sleep(1)
        with suppress(psycopg.OperationalError):
            return not app.unread()
        return False

    servers.wait_for(all_read, 900)
    print("Readings cut short:", app.query("SELECT sum(attempt - 1) FROM receipts_receipt")[0][0])
    return problems(app, acknowledged)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setup", choices=["embedded", "servers"])
    parser.add_argument("--receipts", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    items = [(str(number), purchases.receipt(number)) for number in range(args.receipts)]
    items.insert(args.receipts // 3, (POISON, as_jpeg(Image.new("RGB", faults.POISON_SIZE))))
    (folder := Path(tempfile.mkdtemp(prefix="jangbu-drill-"))).chmod(0o711)
    (folder / "sitecustomize.py").write_text(faults.CRASHING_DECODER, encoding="utf-8")
    print(f"The log is in {folder}.")
    with ExitStack() as stack:
        disk = stack.enter_context(faults.small_disk(folder / "disk"))
        shared = stack.enter_context(servers.running(disk)) if args.setup == "servers" else None
        settings = {"JANGBU_DATA_DIR": str(disk / "data"), "TMPDIR": str(disk)}
        settings |= {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}
        app = stack.enter_context(Installation(folder, **settings, **(shared.fresh_settings() if shared else {})))
        app.start(*(["web", "worker 1", "worker 2", "sweeper"] if shared else ["serve"]))
        app.sign_in_as_new_owner()
        found = drill(app, faults.Faults(app, shared, disk, random.Random(args.seed)), dict(items))
    print("\n".join(found) or "Passed.")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
