"""The tools as the model is told of them, each behind a fresh check of who is asking."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.db import connection

from bookkeeping.assistant.holds import StaleHoldError
from bookkeeping.assistant.models import Turn
from bookkeeping.assistant.tools import arguments, reading, writing
from bookkeeping.common.errors import RefusedError
from bookkeeping.shops.access import Right, rights_in
from extraction.llm.tools import Result, Tool

APPLY = "ledger_apply_hold"
Outcome = TypeVar("Outcome", bound=Result | None)


def tools_for(turn_id: int) -> list[Tool]:
    """The same list for every role, so that a vendor can cache it. The turn names the shop and the user."""

    def reader(function: Callable[[Turn, Any], Result]) -> Callable[[Any], Result]:
        return _guarded(turn_id, "read_books", function)

    def editor(function: Callable[[Turn, Any], Outcome]) -> Callable[[Any], Outcome | Result]:
        return _guarded(turn_id, "edit_books", function)

    return [
        Tool(
            "ledger_search_entries",
            "Lists entries that match days, words, accounts or amounts, with their entry_id. Use it to show entries, "
            "or to find the one to inspect, change or void. Do not use it for a sum: call ledger_get_totals. "
            f"It returns at most {reading.MOST_ROWS}, and no items, void entries or receipts that still wait.",
            arguments.Search,
            reader(reading.search),
            examples=({"start": "2026-03-13", "end": "2026-03-13", "words": "주유"},),
        ),
        Tool(
            "ledger_get_totals",
            "Adds up sales or spending over some days, as one figure or by day, month, account, seller or channel. "
            "Use it for every question of how much, and once for each period that is compared. Do not use it for the "
            "VAT to pay: call ledger_get_vat. It returns no single entries.",
            arguments.Totals,
            reader(reading.totals),
            examples=({"start": "2026-02-01", "end": "2026-02-28", "accounts": ["상품매입", "재료비매입"]},),
        ),
        Tool(
            "ledger_get_entry",
            "Gives one entry in full: its items, VAT, evidence and shares by account. Use it when the user asks what "
            "an entry holds. Do not use it without an entry_id: search first. It returns no photo, card number or "
            "business number, and no items of a pharmacy or clinic.",
            arguments.OneEntry,
            reader(reading.detail),
        ),
        Tool(
            "ledger_list_waiting",
            "Lists the receipts that wait for a check or a new photo, and counts unbooked statement rows. Use it when "
            "the user asks what is left to do, or why a receipt is not in the books. Do not use it for purchases "
            "that lack evidence. It returns no entries, and cannot settle a receipt.",
            arguments.Nothing,
            reader(reading.waiting_receipts),
        ),
        Tool(
            "ledger_get_vat",
            "Gives the 부가세 estimate of one tax period, with its credits and due date. Use it when the user asks "
            "how much VAT to pay, or by when. Do not use it for income tax or for one entry's VAT. It returns an "
            "estimate from the books so far, never a filed return.",
            arguments.VatPeriod,
            reader(reading.vat),
        ),
        Tool(
            "ledger_list_missing_evidence",
            "Lists a year's purchases that needed 적격증빙 and have none, with the possible 가산세. Use it when the "
            "user asks about missing evidence or that penalty. Do not use it for receipts that wait for a check. "
            f"It returns only the {reading.MOST_ROWS} largest, though its sums cover all.",
            arguments.Year,
            reader(reading.missing_evidence),
        ),
        Tool(
            "ledger_preview_add",
            "Prepares a new purchase, or one day's sales in one channel, and returns a hold_id. Use it when the user "
            "asks to record something and has given the amount. Do not use it for a refund, or for what is booked "
            "already. It returns no entry_id, since nothing is saved until ledger_apply_hold.",
            arguments.NewEntry,
            editor(writing.preview_add),
            examples=({"kind": "purchase", "day": "2026-03-14", "total_krw": 35000, "seller": "새벽상회"},),
        ),
        Tool(
            "ledger_preview_change",
            "Prepares a correction to one entry and returns a hold_id, with before and after. Use it when the user "
            "asks to change an entry's account, date, amount, seller, evidence or memo. Do not use it to remove an "
            "entry, or without its entry_id. It returns no saved change: that takes ledger_apply_hold.",
            arguments.Change,
            editor(writing.preview_change),
            examples=({"entry_id": 1042, "account": "차량유지비"},),
        ),
        Tool(
            "ledger_preview_void",
            "Prepares taking one entry out of the books and returns a hold_id. Use it when the user asks to delete, "
            "cancel or void an entry. Do not use it for a refund of goods, or to correct a value. It returns no "
            "saved change: that takes ledger_apply_hold.",
            arguments.Voiding,
            editor(writing.preview_void),
        ),
        Tool(
            APPLY,
            "Shows a previewed change to the user and makes it if they approve. Use it straight after a preview "
            "tool has returned a hold_id. Do not use it in the same reply as the preview, or again after the user "
            "declined. It returns the decision, not the entry's values.",
            arguments.Held,
            editor(writing.apply_hold),
            effect="write",
            before_approval=editor(writing.show_hold),
        ),
        Tool(
            "staff_hand_off",
            "Passes the conversation to the staff who run this app, and ends your turn. Use it when the user asks "
            "for a person, reports a fault, or needs something about the books that no tool can do. Do not use it "
            "where a tool or one question would do. It returns no answer: staff reply in the chat later.",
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
