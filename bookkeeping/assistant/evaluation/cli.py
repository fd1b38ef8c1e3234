"""``jangbu eval-tools``: scores the configured model. It sends no shop's data, so it needs no consent."""

import sys
import time
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial

from rich.console import Console
from rich.progress import track

from bookkeeping.assistant.evaluation import cases, scoring, trial
from bookkeeping.llm.services import current_reader
from extraction.llm.client import Client
from extraction.llm.errors import SettingsError, VendorError
from extraction.llm.history import ChatRequest, Reply

_TRIES = 3
_LONGEST_WAIT_SECONDS = 60


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--no-argument-descriptions", action="store_true", help="drop them, to see what they are worth")
    parser.add_argument("--misses", action="store_true", help="also print each request that was missed")


def run(args: Namespace) -> int:
    reader = current_reader()
    if reader is None:
        raise SettingsError("no model is configured. Set JANGBU_READER and JANGBU_MODEL: see docs/models.md.")
    client, requests = Client(reader.settings), cases.load()
    first = trial.first_request(reader.settings.vendor, describe_arguments=not args.no_argument_descriptions)
    first = replace(first, max_tokens=reader.settings.max_tokens)
    ask = partial(_ask, client)
    bare = ask(replace(first, tools=(), deferred=()))  # a model that is out of reach stops the run here
    equipped = ask(first)
    answered: list[tuple[cases.Case, Reply]] = []
    for case in track(requests, "Asking", console=Console(stderr=True), transient=True):
        try:
            answered.append((case, trial.reply_after_loading(ask, replace(first, history=case.history))))
        except VendorError as error:
            print(f"jangbu: no reply to {case.request}: {error}", file=sys.stderr)
    marks = [scoring.judge(case, reply, trial.tools()) for case, reply in answered]
    print(f"{reader.settings.model} replied to {len(answered)} of {len(requests)} model-labelled requests.")
    for measure, label in scoring.MEASURES.items():
        judged = [each[measure] for each in marks if measure in each]
        share = f"{sum(judged) / len(judged):.0%}" if judged else "-"
        print(f"{label:<34}{sum(judged):>3} of {len(judged):<3}{share:>5}")
    spent = f"{equipped.input_tokens - bare.input_tokens:,}" if bare.input_tokens else "not reported"
    print(f"{'tokens on definitions, a request':<35}{spent}")
    if spent == "0":
        print(
            "jangbu: the model was never shown the tools. Give the server a chat template that has them.",
            file=sys.stderr,
        )
    for (case, reply), each in zip(answered, marks, strict=True):
        if args.misses and not all(each.values()):
            gave = [(call.name, call.arguments) for call in reply.calls] or f"no call ({reply.stop})"
            print(f"\n{case.request}\n  wanted {case.tool} {case.expected}\n  gave   {gave}")
    return int(len(answered) < len(requests))


def _ask(client: Client, request: ChatRequest, tries: int = _TRIES) -> Reply:
    try:
        return client.converse(request, seconds=client.settings.timeout_seconds)
    except VendorError as error:
        if tries == 1 or not error.fault.may_pass:
            raise
        time.sleep(min(error.retry_after or 1, _LONGEST_WAIT_SECONDS))
        return _ask(client, request, tries - 1)
