"""The ``jangbu`` command. Only the subcommands that need Django set it up."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

from bookkeeping.common.errors import RefusedError
from bookkeeping.environment import load_env_file
from extraction.errors import ExtractionError

DEFAULT_PORT = 8000
# Each module has add_arguments(parser) and run(args).
_MODULE_COMMANDS = {
    "extract": ("extraction.cli", "read receipt files, with no database"),
    "statement": ("extraction.statements.cli", "print a card or Hometax statement's rows, with no database"),
    "schema": ("extraction.schema_cli", "print the receipt document's JSON Schema"),
    "web": ("bookkeeping.processes.web", "run only the web server"),
    "worker": ("bookkeeping.processes.worker", "run only a worker"),
    "sweeper": ("bookkeeping.processes.sweeper", "run only the sweeper"),
    "add-token": ("bookkeeping.api.cli", "print a new API token"),
    "backup": ("bookkeeping.backups.cli.backup", "write all rows and files to one archive, while running"),
    "restore": ("bookkeeping.backups.cli.restore", "fill an empty data folder from a zip or a daily backup"),
    "verify": ("bookkeeping.backups.cli.verify", "check the rows against the files and their hashes"),
    "eval-tools": ("bookkeeping.assistant.evaluation.cli", "score the configured model on the assistant's tools"),
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    argv = list(sys.argv[1:] if argv is None else argv)
    try:
        load_env_file()
        if argv[:1] == ["manage"]:
            manage(["jangbu manage", *argv[1:]])
            return 0
        args = _parser(argv[0] if argv else "").parse_args(argv)
        module, function = args.handler
        if _needs_django(module):
            set_up_django()
        return int(getattr(import_module(module), function)(args))
    except (ImproperlyConfigured, ExtractionError, OSError, RefusedError) as error:
        print(f"jangbu: {error}", file=sys.stderr)
        return 1
    except OperationalError as error:
        print(f"jangbu: the database failed: {str(error).strip()}. Try `jangbu doctor`.", file=sys.stderr)
        return 1


def _needs_django(module: str) -> bool:
    return module.startswith("bookkeeping.") and module != "bookkeeping.instance"


def set_up_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookkeeping.settings")
    django.setup()


def manage(argv: list[str]) -> None:
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bookkeeping.settings")
    execute_from_command_line(argv)


def port_number(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65536):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="jangbu", description="Photograph a receipt, get a checked ledger entry.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="run the web app, its worker and the sweeper")
    serve.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets phones on the same network in")
    serve.add_argument("--port", type=port_number, default=DEFAULT_PORT)
    serve.add_argument("--open", action="store_true", help="open the app in a browser once it is ready")
    serve.set_defaults(handler=("bookkeeping.serve", "run"))

    stop = commands.add_parser("stop", help="stop the `serve` that runs on this data folder")
    stop.set_defaults(handler=("bookkeeping.instance", "stop"))

    for name, (module, summary) in _MODULE_COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        command.set_defaults(handler=(module, "run"))
        if name == chosen:  # their imports are slow
            if _needs_django(module):
                set_up_django()
            import_module(module).add_arguments(command)

    doctor = commands.add_parser("doctor", help="check OCR, the database, the broker and the model")
    doctor.set_defaults(handler=("bookkeeping.doctor", "run"))

    demo = commands.add_parser("demo", help="fill a separate shop with an invented year")
    demo.add_argument("--owner", metavar="EMAIL", help="who opens it; by default an account made for the demo")
    demo.set_defaults(handler=("bookkeeping.commands", "demo"))

    add_shop = commands.add_parser("add-shop", help="make a shop and its owner")
    add_shop.add_argument("name", metavar="NAME")
    add_shop.add_argument("--owner", required=True, metavar="EMAIL")
    add_shop.add_argument("--trade", default="", help="such as restaurant or retail; a wrong one lists them all")
    add_shop.add_argument("--taxpayer", choices=["general", "simplified", "exempt"], default="")
    add_shop.add_argument("--employees", choices=["yes", "no"], help="whether the shop has any")
    add_shop.add_argument("--business-number", default="", metavar="N", help="ten digits, with or without hyphens")
    add_shop.set_defaults(handler=("bookkeeping.commands", "add_shop"))

    reset = commands.add_parser("reset-password", help="print a link for setting a new password")
    reset.add_argument("email", metavar="EMAIL")
    reset.set_defaults(handler=("bookkeeping.commands", "reset_password"))

    commands.add_parser("manage", help="run a Django management command, such as createsuperuser")
    return parser
