"""How a statement stands, as the API tells it."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from bookkeeping.statements import importing, wording
from bookkeeping.statements.models import Statement
from bookkeeping.statements.outlines import Outline
from extraction.statements import Problem
from extraction.statements.tables import Check, CheckKind

Status = Literal["queued", "imported", "needs_input", "failed"]
Need = Literal["password", "year", "accepts_mismatch", "owner"]

_NEEDS: dict[str, Need] = {"locked": "password", "wrong_password": "password", "needs_year": "year"}
_UNKNOWN_LAYOUT = "The layout is unknown. Choose the file's columns on its page."
_NO_READABLE_ROW = "No row could be read. Change the columns on the file's page, or discard it there."
_UNREAD_TABLE = "A part of the file was not read: see unread_rows."
_OTHER_SALES = "The ledger has other sales of this channel on these days. Say on the file's page if it adds to them."
_NOT_IMPORTED = "This file is not imported yet. Send it again, or import it on its page."
_UNDONE = "This import was undone. Sending the file again imports it anew."
_PARTIAL = "Only a part of this file is in the books. Sending it again imports the rest."


class UnreadRow(BaseModel):
    row: int = Field(description="Its number in the sheet.")
    code: str
    message: str
    value: str


class CheckedFigure(BaseModel):
    kind: CheckKind
    stated: int = Field(description="As the file states it.")
    read: int = Field(description="As the rows that were read give it.")
    agrees: bool


class StatementState(BaseModel):
    id: int
    status: Status
    needs: Need | None = Field(
        description="With `needs_input`: the field to send with the file, or `owner` if only its page can answer."
    )
    message: str = Field(description="Why it is not imported; otherwise empty.")
    row_count: int = Field(description="The rows that were read; while `queued`, those stored so far.")
    new_count: int = Field(description="Those of them that no earlier file had.")
    unread_rows: list[UnreadRow] = Field(description="These are not in the books, even if the file is imported.")
    checks: list[CheckedFigure] = Field(description="Empty if the file states no count, total or balance.")


def state_of(statement: Statement) -> StatementState:
    match statement.status:
        case Statement.Status.PREVIEW:
            return waiting_state(statement, importing.outline_of(statement), statement.refusal or _NOT_IMPORTED)
        case Statement.Status.UNDONE:
            return _stored_state(statement, "failed", _UNDONE)
        case Statement.Status.PARTIAL:
            return _stored_state(statement, "failed", f"{statement.refusal} {_PARTIAL}")
        case Statement.Status.IMPORTED:
            return _stored_state(statement, "imported")
    return _stored_state(statement, "queued")


def waiting_state(statement: Statement, outline: Outline | None, other_reason: str) -> StatementState:
    if outline is None:
        return _stored_state(statement, "queued")
    need, message = _question(outline)
    return StatementState(
        id=statement.pk,
        status="needs_input" if need else "failed",
        needs=need,
        message=message or other_reason,
        row_count=outline.row_count,
        new_count=outline.new_count,
        unread_rows=_unread(outline.problems),
        checks=_checked(outline.checks),
    )


def _question(outline: Outline) -> tuple[Need | None, str]:
    if outline.obstacle:
        return _NEEDS.get(outline.obstacle), wording.obstacle(outline.obstacle)
    if not outline.source:
        return "owner", _UNKNOWN_LAYOUT
    if not outline.row_count:
        return "owner", _NO_READABLE_ROW
    if outline.days_with_other_sales:
        return "owner", _OTHER_SALES
    if outline.has_mismatch:
        differences = [wording.mismatch(check) for check in outline.checks if not check.agrees]
        return "accepts_mismatch", " ".join(differences) or _UNREAD_TABLE
    return "owner", ""


def _stored_state(statement: Statement, status: Status, message: str = "") -> StatementState:
    return StatementState(
        id=statement.pk,
        status=status,
        needs=None,
        message=message,
        row_count=statement.row_count,
        new_count=statement.new_count,
        unread_rows=_unread(Problem(*each) for each in statement.problems),
        checks=_checked(Check(*each) for each in statement.checks),
    )


def _unread(problems: Iterable[Problem]) -> list[UnreadRow]:
    return [
        UnreadRow(row=each.number, code=each.code, message=wording.problem(each.code), value=each.value)
        for each in problems
    ]


def _checked(checks: Iterable[Check]) -> list[CheckedFigure]:
    return [CheckedFigure(kind=each.kind, stated=each.stated, read=each.read, agrees=each.agrees) for each in checks]
