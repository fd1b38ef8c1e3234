"""``jangbu doctor``: try each part for real, and say how to mend what fails. No shop's data is used."""

import sqlite3
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from bookkeeping import celery
from bookkeeping.arrivals.inlets import CheckError
from bookkeeping.arrivals.models import Failure
from bookkeeping.arrivals.trial import try_folder, try_mailbox
from bookkeeping.assistant.evaluation import trial
from bookkeeping.common.sqlite import has_wal_reset_bug
from bookkeeping.llm.services import current_reader, recipient
from extraction.errors import ExtractionError
from extraction.imaging.text_pages import korean_font
from extraction.llm import execution
from extraction.llm.client import Client
from extraction.llm.errors import Fault, VendorError
from extraction.llm.settings import KEY_VARIABLES, ModelSettings
from extraction.llm.tools import Result
from extraction.llm.types import Feature, Stop
from extraction.model_reader.asking import ask
from extraction.model_reader.prompt import first_request
from extraction.model_reader.record import Stage
from extraction.pipeline import extract, today_in_korea
from extraction.schema import DEFAULT_VERSION

_INVENTED_ROWS = ("달토끼 분식", "2026-01-05 12:30", "김밥\t1\t4,500", "합계\t4,500")
_OTHER_OUTPUT = "If the server lacks strict output, set JANGBU_MODEL_OUTPUT to json or instructions."
_WITHOUT_STRICT = " Strict schemas were refused, so it went without; replies are checked all the same."
_LOCAL_TOOLS = (
    "Start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser, and llama.cpp with --jinja. "
    "In Ollama, choose a model for which `ollama show` lists tools."
)
_LOCAL_CONTEXT = (
    "A conversation needs more context than Ollama's default of 4,096 tokens, and Ollama drops the excess silently: "
    "start it with OLLAMA_CONTEXT_LENGTH=32768. In vLLM that is --max-model-len, and in llama.cpp -c."
)
_REQUESTS_A_CHANGE = 5  # find the entry, load a tool, preview, apply, answer
_MENDS = {
    "timeout": "Raise JANGBU_MODEL_TIMEOUT, or choose a faster model.",
    "unreachable": "Check the network and JANGBU_BASE_URL, and that the server is running.",
    "rate_limited": "Wait a minute, or raise the account's rate limits.",
    "out_of_quota": "Add credit or raise the spending limit at the vendor. A daily quota comes back the next day.",
    "server_error": "The trouble is on the server's side. Try again later.",
    "rejected": f"Check the name in JANGBU_MODEL, and that JANGBU_BASE_URL has the right path. {_OTHER_OUTPUT}",
    "cut_off": "Raise JANGBU_MODEL_MAX_TOKENS.",
}
_ARRIVAL_MENDS = {
    Failure.UNREACHABLE: "Check the network, JANGBU_IMAP_HOST, and that JANGBU_IMAP_PORT is the port for TLS.",
    Failure.CERTIFICATE: "Use the host name on the certificate, and name a private CA in JANGBU_IMAP_CA.",
    Failure.SIGN_IN: "Check JANGBU_IMAP_USER and JANGBU_IMAP_PASSWORD. Many providers want an app password.",
    Failure.NO_FOLDER: "Make the folder, or correct JANGBU_IMAP_FOLDER or JANGBU_WATCH_DIR.",
    Failure.UNREADABLE: "Check the folder's permissions.",
    Failure.OTHER: "A shop's number is in the address of its pages: /shops/NUMBER/.",
}


class UnwellError(Exception):
    """The message ends with the remedy."""


def check_ocr() -> str:
    result = extract((settings.ASSETS / "static" / "samples" / "clean.jpg").read_bytes(), engine=settings.OCR_ENGINE)
    if not result.reading.support:
        raise UnwellError(f"{settings.OCR_ENGINE} misread the sample receipt. Install Jangbu again.")
    report = f"{settings.OCR_ENGINE} read the sample receipt in {sum(result.seconds.values()):.1f} s."
    if korean_font() is None:
        report += " An e-mail is read, but cannot be shown without a Korean font: apt-get install fonts-nanum."
    return report


def check_database() -> str:
    name = connection.settings_dict["NAME"]
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check" if connection.vendor == "sqlite" else "SELECT 'ok'")
            if cursor.fetchone() != ("ok",):
                raise DatabaseError("it is damaged")
        executor = MigrationExecutor(connection)
        pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
    except DatabaseError as error:
        remedy = "Check the folder's permissions and free space; if the file is damaged, restore a backup."
        remedy = remedy if connection.vendor == "sqlite" else "Check JANGBU_DATABASE_URL, and that the server runs."
        raise UnwellError(f"{name}: {error}. {remedy}") from error
    found = [f"{name} is sound."]
    if pending:
        found.append(f"jangbu serve will apply {len(pending)} migrations.")
    if connection.vendor == "sqlite":
        found.append(_sqlite_version())
    return " ".join(found)


def _sqlite_version() -> str:
    if has_wal_reset_bug(sqlite3.sqlite_version_info):
        return (
            f"SQLite {sqlite3.sqlite_version} may have the WAL-reset bug. Jangbu avoids it, "
            "but let no other program write to the database while Jangbu runs."
        )
    return f"SQLite is version {sqlite3.sqlite_version}."


def check_files() -> str:
    try:
        default_storage.delete(default_storage.save("doctor", ContentFile(b"ok")))
    except Exception as error:  # their text may hold a key
        remedy = "Check the data folder's permissions and free space, or the JANGBU_S3_ settings."
        raise UnwellError(f"{type(error).__name__}. {remedy}") from error
    return "one was stored and deleted."


def check_broker() -> str:
    try:
        with celery.app.connection_for_write(connect_timeout=5) as broker:
            broker.ensure_connection(max_retries=0)
            celery.declare_queue()
            return f"{broker.transport.driver_name} answers."
    except Exception as error:  # each transport has errors of its own, and their text may hold a password
        remedy = (
            "Start the broker that JANGBU_BROKER_URL names and install its client. "
            "For the default broker, stop the app and delete broker.sqlite3."
        )
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            remedy = "Its certificate was refused. Use the host name on it, and name a private CA in JANGBU_BROKER_CA."
        raise UnwellError(f"{type(error).__name__}. {remedy}") from error


def check_arrivals(try_channel: Callable[[], str]) -> str:
    try:
        return try_channel()
    except CheckError as error:
        raise UnwellError(f"{str(error).rstrip(':. ')}. {_ARRIVAL_MENDS[error.failure]}") from error
    except DatabaseError as error:
        raise UnwellError("the shops could not be read. Start jangbu serve once, and try again.") from error


def check_model() -> str:
    reader = current_reader()
    if reader is None:
        return "none is configured, so the built-in reader works alone."
    model = reader.settings
    asked = ask(model, first_request(model, DEFAULT_VERSION, _INVENTED_ROWS, today_in_korea()), DEFAULT_VERSION)
    last = asked.attempts[-1]
    if last.stage is not Stage.MEANING:
        remedy = _mends(model).get(last.problem, "Choose a more capable model, on a server with strict output.")
        raise UnwellError(f"{recipient(reader)} stopped at {last.stage}: {last.problem} {last.detail}. {remedy}")
    found = f"{model.model} at {recipient(reader)} gave a valid document in {last.seconds:.1f} s."
    return found + (_WITHOUT_STRICT if asked.output != model.output else "") + " Each shop must opt in."


def check_assistant() -> str:
    """Sends the assistant's real first request, with a question that needs a tool."""
    reader = current_reader()
    if reader is None:
        return "it is off, since no model is configured."
    model = reader.settings
    is_local = model.vendor == "openai-compatible"
    no_tools = f"{_LOCAL_TOOLS} {_LOCAL_CONTEXT}" if is_local else "Choose a model that can call tools."
    request = replace(trial.first_request(model.vendor), max_tokens=model.max_tokens)
    began = time.monotonic()
    try:
        reply = trial.reply_after_loading(partial(Client(model).converse, seconds=model.timeout_seconds), request)
    except VendorError as error:
        # llama.cpp answers a request with tools that it cannot take with 500.
        is_about_tools = error.is_bad_request or (is_local and error.fault is Fault.SERVER_ERROR)
        remedy = no_tools if is_about_tools else _mends(model)[error.fault]
        raise UnwellError(f"a request with tools failed: {error}. {remedy}") from error
    seconds = time.monotonic() - began
    if reply.stop is not Stop.COMPLETE or not reply.calls:
        remedy = _MENDS.get(reply.stop, no_tools)
        raise UnwellError(f"{model.model} called no tool for a question that needs one. {remedy}")
    checked = execution.check(reply.calls[0], trial.tools())
    if isinstance(checked, Result):
        raise UnwellError(f"{model.model} made a call that is not valid: {checked.error} {no_tools}")

    found = f"{model.model} called {reply.calls[0].name} in {seconds:.1f} s."
    if reply.input_tokens:
        found += f" The request took {reply.input_tokens:,} tokens."
    if Feature.STRICT in reply.refused:
        found += _WITHOUT_STRICT
    if seconds * _REQUESTS_A_CHANGE > model.timeout_seconds:
        found += f" A change takes up to {_REQUESTS_A_CHANGE} such requests in one turn: raise JANGBU_MODEL_TIMEOUT."
    return f"{found} {_LOCAL_CONTEXT}" if is_local else found


def _mends(model: ModelSettings) -> dict[str, str]:
    return _MENDS | {"bad_key": f"Put a valid key in {KEY_VARIABLES[model.vendor][0]}."}


CHECKS: dict[str, Callable[[], str]] = {
    "OCR": check_ocr,
    "Database": check_database,
    "Files": check_files,
    "Broker": check_broker,
    "Mailbox": partial(check_arrivals, try_mailbox),
    "Watched folder": partial(check_arrivals, try_folder),
    "Model": check_model,
    "Assistant": check_assistant,
}


def run(args: Namespace) -> int:
    failed = False
    for name, check in CHECKS.items():
        try:
            print(f"ok    {name}: {check()}")
        except (UnwellError, ExtractionError) as error:
            print(f"FAIL  {name}: {error}")
            failed = True
    return int(failed)
