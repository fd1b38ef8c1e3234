"""The tools that preview a change, make an approved one, or call staff."""

from typing import Any

from bookkeeping.assistant import holds
from bookkeeping.assistant.models import Hold, Turn
from bookkeeping.assistant.tools import arguments, outgoing
from bookkeeping.assistant.tools.reading import NO_SUCH_ENTRY, find_entry
from bookkeeping.ledger.values import EntryValues
from extraction.llm.tools import Result

_FIELDS = {"day": "purchased_on", "seller": "merchant"}
_IS_VOID = Result.failed("That entry is void.", "The user can restore it on its page.")


def preview_add(turn: Turn, asked: arguments.NewEntry) -> Result:
    if not asked.total_krw:
        return Result.needs_info("The amount is missing.", "Ask the user for it.")
    if asked.kind == "sale" and not asked.channel:
        return Result.needs_info("A sale needs a channel.", "Ask whether it was card, cash or a delivery app.")
    values = EntryValues.model_validate(
        {"kind": asked.kind, "total_krw": asked.total_krw, "purchased_on": asked.day, "memo": asked.memo}
    )
    if asked.kind == "sale":
        values = values.but(channel=asked.channel)
    else:
        account = arguments.ACCOUNT_KEYS.get(asked.account or "", "")
        values = values.but(merchant=asked.seller, account=account, vat_krw=asked.vat_krw, evidence=asked.evidence)
    return _held(holds.preview(turn, Hold.Action.ADD, values))


def preview_change(turn: Turn, asked: arguments.Change) -> Result:
    entry = find_entry(turn, asked.entry_id)
    if entry is None or entry.is_void:
        return _IS_VOID if entry else NO_SUCH_ENTRY
    changes = {_FIELDS.get(name, name): value for name, value in asked if value is not None and name != "entry_id"}
    if asked.account:
        changes["account"] = arguments.ACCOUNT_KEYS[asked.account]
    before = entry.values
    after = before.but(**changes)
    if (after.total_krw, after.vat_krw) != (before.total_krw, before.vat_krw):
        if before.vat_krw and asked.vat_krw is None:
            return Result.needs_info("The old VAT would not fit the new total.", "Ask the user for the new VAT.")
        if after.total_krw != before.total_krw and (entry.is_split or before.tax_free_krw or before.kind == "refund"):
            error = "This entry is split, partly exempt or a refund, so its total cannot be changed here."
            return Result.failed(error, f"Tell the user to edit #{entry.pk} on its page.")
    return _held(holds.preview(turn, Hold.Action.CHANGE, after, entry=entry))


def preview_void(turn: Turn, asked: arguments.Voiding) -> Result:
    entry = find_entry(turn, asked.entry_id)
    if entry is None or entry.is_void:
        return _IS_VOID if entry else NO_SUCH_ENTRY
    return _held(holds.preview(turn, Hold.Action.VOID, entry.values, entry=entry, reason=asked.reason))


def show_hold(turn: Turn, asked: arguments.Held) -> Result | None:
    hold = holds.show(turn, asked.hold_id)
    return _applied(hold) if hold.applied_at else None


def apply_hold(turn: Turn, asked: arguments.Held) -> Result:
    return _applied(holds.apply(turn, asked.hold_id))


def hand_off(turn: Turn, asked: arguments.Referral) -> Result:
    return Result.ok({"summary": asked.summary})


def _held(hold: Hold) -> Result:
    data: dict[str, Any] = {"hold_id": hold.token, "action": hold.action, "may_repeat_entry_ids": hold.alike}
    for name, values in (("before", hold.before), ("after", None if hold.action == Hold.Action.VOID else hold.after)):
        data[name] = values and outgoing.summary(EntryValues.model_validate(values))
    return Result.ok(data, "Nothing has changed yet. Call ledger_apply_hold, and the app will ask the user.")


def _applied(hold: Hold) -> Result:
    return Result.ok({"action": hold.action, "entry_id": hold.entry_id}, "The user approved, and it is done.")
