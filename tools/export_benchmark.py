"""Time and peak memory of a year's exports, each in a process of its own."""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from datetime import date

import psutil

from bookkeeping.cli import set_up_django
from tools.ledger_benchmark import make_shop

TARGET_MB = 300


def measure(shop_id: int, kind: str) -> None:
    from bookkeeping.reports.exports.rows import Books
    from bookkeeping.reports.exports.views import EXPORTS
    from bookkeeping.shops.models import Shop

    process, sizes = psutil.Process(), [0]

    def watch() -> None:
        while True:
            sizes.append(process.memory_info().rss)
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    shop, wall, cpu = Shop.objects.get(pk=shop_id), time.perf_counter(), time.process_time()
    written = sum(map(len, EXPORTS[kind].write(Books(shop, date.min, date.max))))
    wall, cpu, peak = time.perf_counter() - wall, time.process_time() - cpu, max(sizes) / 1e6
    verdict = "" if peak < TARGET_MB else f"  over {TARGET_MB} MB"
    print(f"{kind:16}{shop.entries.count():9,}{wall:8.1f}{cpu:8.1f}{peak:9.0f}{written / 1e6:9.1f}{verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["zip"], help="exports to run; the zip holds the xlsx and the CSV")
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--keep", metavar="FOLDER", help="keep the shops here, and use them again")
    parser.add_argument("--shop", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JANGBU_DATA_DIR"] = data = args.keep or folder
        set_up_django()
        if args.shop:
            measure(args.shop, args.kinds[0])
            return
        from bookkeeping.commands import migrate

        migrate()
        shops = [make_shop(args.entries // 10), make_shop(args.entries)]
        print(f"{'':16}{'entries':>9}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}{'file MB':>9}", flush=True)
        for kind in args.kinds:
            for shop in shops:
                command = [sys.executable, "-m", "tools.export_benchmark", kind, "--keep", data, "--shop", str(shop.pk)]
                subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
