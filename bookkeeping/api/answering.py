"""Questions as a program gets them, and its answers."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from pydantic import BaseModel, ConfigDict, Field

from bookkeeping.api.errors import ApiError, Detail, invalid
from bookkeeping.api.fields import Id
from bookkeeping.common import typed
from bookkeeping.ledger.models import Entry
from bookkeeping.reconciliation import doubts
from extraction.findings import Finding

_MOST_COVERED = 5_000
_NULL_ANSWER = ""


class Answers(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # A program that copies every `answer` sends the nulls too.
    answered: list[str | None] = Field([], max_length=50, description="The `answer` of each question that is accepted.")
    covers: list[Id] | None = Field(
        None,
        max_length=_MOST_COVERED,
        description="For an invoice: those of the question's `candidate_ids` that it counts. "
        "By default, its `suggested_ids`.",
    )

    @property
    def accepted(self) -> list[str]:
        return [answer or _NULL_ANSWER for answer in self.answered]


@contextmanager
def asking(answered: Collection[str]) -> Iterator[None]:
    """Turns a service's questions into a 409 that lists those still open.

    A program that tries to accept what nothing accepts is refused, so that it does not go on answering for ever.
    """
    try:
        yield
    except doubts.UnansweredError as error:
        still_open = {doubts.answer_key(each): each for each in doubts.unanswered(error.findings, answered)}
        details = [_detail(finding) for finding in still_open.values()]
        unacceptable = [each.message for each in details if each.answer is None]
        if unacceptable and any(answer in answered for answer in (_NULL_ANSWER, *still_open)):
            raise ApiError(409, "refused", " ".join(unacceptable), details) from None
        message = "Correct the values, or list each `answer` in `answered`."
        raise ApiError(409, "unanswered", message, details) from None


def require_covered(invoice: Entry, covers: Collection[int] | None) -> None:
    """The services pass over an id that they did not offer, and it would count twice. Call in their transaction."""
    if not covers:
        return
    if passed_over := set(covers) - set(invoice.covers.values_list("pk", flat=True)):
        raise invalid(("covers", f"These are not among the question's `candidate_ids`: {sorted(passed_over)}."))


def _detail(finding: Finding) -> Detail:
    about = finding.values
    more = {
        "answer": doubts.answer_key(finding) if doubts.can_be_accepted(finding) else None,
        "entry_id": about.get("entry_id") or about.get("purchase_id"),
        "candidate_ids": typed.ids(str(about.get("candidate_ids", "")).split()),
        "suggested_ids": typed.ids(str(about.get("suggested_ids", "")).split()),
    }
    return Detail.model_validate(finding.public() | more)
