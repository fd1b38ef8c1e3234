"""A turn as the chat shows it. The model's words stay text; every link is the server's own."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bookkeeping.assistant import conversation
from bookkeeping.assistant.amounts import has_unfounded_amount
from bookkeeping.assistant.models import Hold, Turn
from bookkeeping.assistant.tools import arguments
from bookkeeping.assistant.tools.catalogue import APPLY
from bookkeeping.assistant.tools.reading import filters_of
from bookkeeping.entries.describing import described
from bookkeeping.ledger.filtering import ledger_url
from bookkeeping.ledger.values import EntryValues
from extraction.llm.replies import ReplySchemaError, validate_object
from extraction.llm.tools import Result, ToolCall

LABELS = {
    "ledger_search_entries": _("Searched the ledger"),
    "ledger_get_totals": _("Added up the ledger"),
    "ledger_get_entry": _("Opened an entry"),
    "ledger_list_waiting": _("Looked at what waits"),
    "ledger_get_vat": _("Worked out the VAT"),
    "ledger_list_missing_evidence": _("Looked for missing evidence"),
    "ledger_preview_add": _("Prepared a new entry"),
    "ledger_preview_change": _("Prepared a change"),
    "ledger_preview_void": _("Prepared to void an entry"),
    APPLY: _("Asked for approval"),
    "staff_hand_off": _("Called the staff"),
}
_CITATION = re.compile(r"#([0-9]{1,15})(?![0-9])")
_ALWAYS_SHOWN = ("purchased_on", "merchant", "channel", "total_krw", "account")
_SHOWN = (*_ALWAYS_SHOWN, "vat_krw", "supply_krw", "evidence", "memo", "kind", "exempt_is_food")


class Link(NamedTuple):
    text: str
    url: str = ""


class Step(NamedTuple):
    link: Link
    status: str


@dataclass(frozen=True)
class Card:
    hold: Hold
    rows: list[tuple[str, str, str]]  # a label, the old value if it changes, and the new one
    is_waiting: bool


@dataclass(frozen=True)
class Shown:
    turn: Turn
    steps: list[Step]
    cards: list[Card]
    answer: list[Link]
    has_unfounded_amount: bool


def shown(turn: Turn) -> Shown:
    run, waiting = turn.run, conversation.waiting_hold(turn)
    steps = [_step(turn, call, result) for call, result in run.outcomes if call.name in LABELS and call.name != APPLY]
    cards = [Card(hold, _rows(hold), hold == waiting) for hold in turn.shown_holds.order_by("pk")]
    answer = turn.draft if turn.is_busy else run.answer
    return Shown(turn, steps, cards, _linked(turn, answer), not turn.is_busy and has_unfounded_amount(turn))


def _linked(turn: Turn, text: str) -> list[Link]:
    pieces = _CITATION.split(text)
    entries = turn.shop.entries.only("shop").in_bulk(map(int, pieces[1::2][:100]))
    links = []
    for at, piece in enumerate(pieces):
        entry = entries.get(int(piece)) if at % 2 else None
        links.append(Link(f"#{piece}" if at % 2 else piece, entry.get_absolute_url() if entry else ""))
    return links if text else []


def _step(turn: Turn, call: ToolCall, result: Result) -> Step:
    url = ""
    if result.status == "ok" and isinstance(call.arguments, dict):
        with suppress(ReplySchemaError):  # stored by a release with other arguments
            url = _source(turn, call.name, call.arguments)
    return Step(Link(str(LABELS[call.name]), url), result.status)


def _source(turn: Turn, name: str, asked: dict[str, object]) -> str:
    """The page on which a person can check the tool's figures."""
    shop = [turn.shop_id]
    match name:
        case "ledger_search_entries":
            return ledger_url(turn.shop, **vars(filters_of(validate_object(asked, arguments.Search))))
        case "ledger_get_totals":
            return _source_of_totals(turn, validate_object(asked, arguments.Totals))
        case "ledger_get_entry":
            return reverse("entry", args=[*shop, asked["entry_id"]])
        case "ledger_list_waiting":
            return reverse("inbox", args=shop, query={"show": "waiting"})
        case "ledger_get_vat":
            return reverse("vat", args=shop, query={"period": asked["day"]} if asked.get("day") else None)
        case "ledger_list_missing_evidence":
            return reverse("unqualified", args=shop, query={"year": asked["year"]})
    return ""


def _source_of_totals(turn: Turn, asked: arguments.Totals) -> str:
    last_day = min(asked.end, timezone.localdate())
    match asked.report:
        case "profit":
            return reverse("profit", args=[turn.shop_id], query={"year": last_day.year, "month": last_day.month})
        case "income_tax":
            return reverse("income_tax", args=[turn.shop_id], query={"year": last_day.year})
    return ledger_url(turn.shop, **vars(filters_of(asked)))


def _rows(hold: Hold) -> list[tuple[str, str, str]]:
    before, after = (dict(EntryValues.model_validate(each)) for each in (hold.before or hold.after, hold.after))
    usual = _SHOWN[:-2] if hold.action == Hold.Action.ADD else _ALWAYS_SHOWN
    rows = []
    for name in _SHOWN:
        label, old, new = described(name, before[name], after[name])
        if old != new or (name in usual and after[name] not in ("", None)) or after[name] in ("refund", "sale_refund"):
            rows.append((label, old if old != new else "", new))
    return rows
