"""The tools as the model is told of them, each behind a fresh check of who is asking."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db import connection

from bookkeeping.assistant.holds import StaleHoldError
from bookkeeping.assistant.models import Turn
from bookkeeping.assistant.tools import arguments, reading, reports, writing
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops.access import Right, rights_in
from extraction.llm.tools import Result, Tool

APPLY = "ledger_apply_hold"
Outcome = TypeVar("Outcome", bound=Result | None)


def tools_for(turn_id: int) -> list[Tool]:
    """The same list for every role, so that a vendor can cache it. The turn names the shop and the user.

    What is not deferred goes with every request, so its wording is kept short: see ``tools.prompt_tokens``.
    """

    def reader(function: Callable[[Turn, Any], Result]) -> Callable[[Any], Result]:
        return _guarded(turn_id, "read_books", function)

    def editor(function: Callable[[Turn, Any], Outcome]) -> Callable[[Any], Outcome | Result]:
        return _guarded(turn_id, "edit_books", function)

    return [
        Tool(
            "ledger_search_entries",
            f"Lists up to {reading.MOST_ROWS} matching entries with their entry_id. Use it to show entries, or to find "
            "one to open or change. For a sum, use ledger_get_totals.",
            arguments.Search,
            reader(reading.search),
        ),
        Tool(
            "ledger_get_totals",
            "Adds up sales, spending or profit over some days, or estimates income tax. Use it for every question of "
            "how much, once for each period. For the VAT to pay, use ledger_get_vat.",
            arguments.Totals,
            reader(reports.totals),
        ),
        Tool(
            "ledger_get_entry",
            "Gives one entry's items, VAT, evidence and shares. Use it when the user asks what "
            "an entry holds. Do not use it without an entry_id: search first. It returns no photo, card number or "
            "business number, and no items of a pharmacy or clinic.",
            arguments.OneEntry,
            reader(reading.detail),
            deferred=True,
        ),
        Tool(
            "ledger_list_waiting",
            "Lists receipts and statement rows that wait for a check. Use it when "
            "the user asks what is left to do, or why a receipt is not in the books. Do not use it for purchases "
            "that lack evidence. It returns no entries, and cannot settle a receipt.",
            arguments.Nothing,
            reader(reading.waiting_receipts),
            deferred=True,
        ),
        Tool(
            "ledger_get_vat",
            "Estimates the 부가세 to pay, with its due date. Use it when the user asks "
            "how much VAT to pay, or by when. Do not use it for income tax or for one entry's VAT. It returns an "
            "estimate from the books so far, never a filed return.",
            arguments.VatPeriod,
            reader(reading.vat),
            deferred=True,
        ),
        Tool(
            "ledger_list_missing_evidence",
            "Lists a year's purchases without 적격증빙, and the penalty. Use it when the "
            "user asks about missing evidence or that penalty. Do not use it for receipts that wait for a check. "
            f"It returns only the {reading.MOST_ROWS} largest, though its sums cover all.",
            arguments.Year,
            reader(reading.missing_evidence),
            deferred=True,
        ),
        Tool(
            "ledger_preview_add",
            "Prepares a new purchase, or a day's sales. Use it when the user asks to record something and has given "
            "the amount. Do not use it for a refund, or for what is booked already. It returns a hold_id, and nothing "
            "is saved until ledger_apply_hold.",
            arguments.NewEntry,
            editor(writing.preview_add),
            deferred=True,
            examples=({"kind": "purchase", "day": "2026-03-14", "total_krw": 35000, "seller": "새벽상회"},),
        ),
        Tool(
            "ledger_preview_change",
            "Prepares a correction to one entry. Use it when the user "
            "asks to change an entry's account, date, amount, seller, evidence or memo. Do not use it to remove an "
            "entry, or without its entry_id. It returns a hold_id for ledger_apply_hold.",
            arguments.Change,
            editor(writing.preview_change),
            deferred=True,
            examples=({"entry_id": 1042, "account": "차량유지비"},),
        ),
        Tool(
            "ledger_preview_void",
            "Prepares taking one entry out of the books. Use it when the user asks to delete, "
            "cancel or void an entry. Do not use it for a refund of goods, or to correct a value. It returns a "
            "hold_id for ledger_apply_hold.",
            arguments.Voiding,
            editor(writing.preview_void),
            deferred=True,
        ),
        Tool(
            APPLY,
            "Asks the user to approve a previewed change, and then makes it. Use it once a preview has returned a "
            "hold_id. Never repeat it after the user declined.",
            arguments.Held,
            editor(writing.apply_hold),
            effect="write",
            before_approval=editor(writing.show_hold),
        ),
        Tool(
            "staff_hand_off",
            "Passes the conversation to this app's staff, and ends your turn. Use it when the user asks for a person, "
            "reports a fault, or needs what no tool can do. Staff reply in the chat later.",
            arguments.Referral,
            reader(writing.hand_off),
            effect="write",
            hands_off=True,
        ),
    ]


def _guarded(turn_id: int, right: Right, function: Callable[[Turn, Any], Outcome]) -> Callable[[Any], Outcome | Result]:
    def run(asked: Any) -> Outcome | Result:
        try:
            turn = Turn.objects.select_related("shop", "user").get(pk=turn_id)
            if right not in rights_in(turn.shop, turn.user):
                return Result.failed("The user's role does not allow that.", "Say so. The shop's owner can do it.")
            return function(turn, asked)
        except StaleHoldError as stale:
            return Result.needs_info(str(stale), "Call a preview tool for a new hold_id, if the user still wants it.")
        except RefusedError as refusal:
            return Result.failed(str(refusal), "Tell the user why, and do not repeat the call.")
        finally:
            connection.close()  # each call has a thread of its own

    return run
