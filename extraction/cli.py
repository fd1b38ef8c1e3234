"""``jangbu extract``: read receipts with no database."""

import argparse
import json
import logging
import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from extraction.errors import BadFileError, ExtractionError
from extraction.findings import Decision
from extraction.imaging import MAX_FILE_BYTES, inspect_file
from extraction.long_receipt import check_count, extract_joined
from extraction.long_receipt.binding import bind
from extraction.model_reader.asking import wait_before_next_round
from extraction.model_reader.config import READERS, ModelReader, configured_reader
from extraction.model_reader.consulting import consult
from extraction.ocr.engines import DEFAULT_ENGINE, ENGINES, get_engine
from extraction.pipeline import Extraction, extract
from extraction.schema import DEFAULT_VERSION, MODELS
from extraction.statements.file_kinds import is_statement
from extraction.validation import amount_to_book

logger = logging.getLogger(__name__)
_LONGEST_WAIT_SECONDS = 30  # someone is waiting at the terminal
_STYLES = {Decision.POST: "green", Decision.CONFIRM: "yellow", Decision.RETAKE: "red"}


@dataclass(frozen=True)
class Outcome:
    file: str
    result: Extraction | None = None
    error: str | None = None

    def as_json(self) -> str:
        result = self.result
        line = {
            "file": self.file,
            "decision": result and result.decision,
            "findings": [finding.public() for finding in result.findings] if result else [],
            "receipt": result and result.document.model_dump(mode="json"),
            "error": self.error,
        }
        return json.dumps(line, ensure_ascii=False)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number of 1 or more")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="JPEG, PNG, WebP, HEIC, TIFF, PDF, e-mail or HTML")
    parser.add_argument("--json", action="store_true", help="print one JSON line a file, in UTF-8")
    parser.add_argument("--join", action="store_true", help="the files are photos of one long receipt, in any order")
    parser.add_argument(
        "--ocr", choices=ENGINES, default=os.environ.get("JANGBU_OCR") or DEFAULT_ENGINE, help="default: %(default)s"
    )
    parser.add_argument("--reader", choices=READERS, help="ask this model about every file (default: JANGBU_READER)")
    parser.add_argument("--send-image", action="store_true", help="send the model the picture, not only masked text")
    parser.add_argument("--schema", choices=list(MODELS), default=DEFAULT_VERSION, help="the document's version")
    parser.add_argument("--jobs", type=_positive, default=1, metavar="N", help="files to read at once (default: 1)")


def run(args: argparse.Namespace) -> int:
    """0 if every file was read, whatever the decisions; 1 if any was not; 2 if nothing could be tried."""
    messages = Console(stderr=True)
    try:
        model = configured_reader(os.environ, args.reader)
        get_engine(args.ocr)
    except ExtractionError as error:
        messages.print(Text(str(error)), soft_wrap=True)
        return 2
    table, failed = _empty_table(), False
    pool = ThreadPoolExecutor(args.jobs)
    try:
        receipts = [args.files] if getattr(args, "join", False) else [[name] for name in args.files]
        outcomes = pool.map(partial(_read_receipt, args, model), receipts)
        quiet = args.json or not messages.is_terminal
        for outcome in track(outcomes, "Reading", len(receipts), console=messages, transient=True, disable=quiet):
            failed |= outcome.error is not None
            if args.json:
                # JSON is UTF-8 whatever the locale; a file name that is not valid text stays an escape.
                sys.stdout.buffer.write(outcome.as_json().encode("utf-8", "backslashreplace") + b"\n")
                sys.stdout.buffer.flush()
            else:
                table.add_row(*_cells(outcome))
    finally:
        pool.shutdown(cancel_futures=True)
    if not args.json:
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
        Console().print(table)
    return int(failed)


def _read_receipt(args: argparse.Namespace, model: ModelReader | None, names: Sequence[str]) -> Outcome:
    """The line of a joined receipt bears the name of its first file, or of the file that is at fault."""
    name = names[0]
    try:
        check_count(len(names))
        files = []
        for name in names:
            files.append(_load(name))
        name = names[0]
        return Outcome(name, _extract(args, model, files))
    except ExtractionError as error:
        return Outcome(name, error=str(error))
    except Exception as error:  # one file's fault must not cost the rest of the batch
        logger.exception("Reading %s failed", name)
        return Outcome(name, error=f"Reading failed unexpectedly ({type(error).__name__}).")


def _load(name: str) -> bytes:
    try:
        with Path(name).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadFileError("unopened", f"The file cannot be opened: {error.strerror}.") from error
    if is_statement(data):
        raise BadFileError("statement", "This is a list or an electronic invoice. Read it with `jangbu statement`.")
    inspect_file(data)
    return data


def _extract(args: argparse.Namespace, model: ModelReader | None, files: Sequence[bytes]) -> Extraction:
    is_joined = len(files) > 1
    if is_joined:
        result = extract_joined(files, engine=args.ocr, version=args.schema)
    else:
        result = extract(files[0], engine=args.ocr, version=args.schema)
    if model is None:
        return result
    if not args.send_image:
        return _consult_patiently(result, model, None)
    return _consult_patiently(result, model, bind(files) if is_joined else files[0])


def _consult_patiently(first: Extraction, model: ModelReader, image_of: bytes | None) -> Extraction:
    rounds = 0
    while True:
        result, rounds = consult(first, model, image_of=image_of), rounds + 1
        wait = wait_before_next_round(result.consultation, rounds)
        if wait is None or wait > _LONGEST_WAIT_SECONDS:
            return result
        time.sleep(wait)


def _empty_table() -> Table:
    table = Table(box=None)
    table.add_column("File", overflow="fold")
    table.add_column("Decision", no_wrap=True)
    table.add_column("Date", no_wrap=True)
    table.add_column("Seller")
    table.add_column("Won", justify="right", no_wrap=True)
    table.add_column("Notes")
    return table


def _cells(outcome: Outcome) -> list[Text]:
    """Text objects, so that brackets in a name are never taken for markup."""
    name = Text(Path(outcome.file).name)
    if outcome.result is None:
        return [name, Text("error", "bold red"), Text(), Text(), Text(), Text(outcome.error or "")]
    receipt = outcome.result.reading.receipt
    amount = amount_to_book(receipt)
    return [
        name,
        Text(outcome.result.decision, _STYLES[outcome.result.decision]),
        Text(str(receipt.purchased_on or "")),
        Text(receipt.merchant or ""),
        Text("" if amount is None else f"{-amount if receipt.kind == 'refund' else amount:,}"),
        Text("\n".join(finding.message for finding in outcome.result.findings)),
    ]
