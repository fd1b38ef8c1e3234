"""Give a finished extraction a model's second reading. Whatever goes wrong, the first still stands."""

from datetime import date

from extraction.findings import Decision, Finding, decide, finding
from extraction.model_reader import privacy
from extraction.model_reader.asking import ask
from extraction.model_reader.config import ModelReader
from extraction.model_reader.judgement import judge
from extraction.model_reader.prompt import first_request
from extraction.model_reader.record import Attempt, Stage
from extraction.pipeline import Extraction, today_in_korea
from extraction.schema import Version, as_version, foreign_of

_MAX_TEXT_CHARS = 20_000


def consult(
    first: Extraction,
    reader: ModelReader,
    *,
    image_of: bytes | None = None,
    tokens_left: int | None = None,
    today: date | None = None,
) -> Extraction:
    """``image_of`` is the file, if its picture may be sent. The result's ``consultation`` is None if nothing was."""
    if not _is_wanted(first, reader):
        return first
    if reason := _reason_to_withhold(first, tokens_left):
        return first.model_copy(update={"findings": [*first.findings, finding(reason)]})

    today, version = today or today_in_korea(), first.document.schema_version
    jpegs = privacy.outgoing_images(image_of, first.pages) if image_of else ()
    asked_version: Version = "2" if version == "2" else "3"  # of a paper in won, version 4 says no more
    request = first_request(reader.settings, asked_version, first.reading.rows, today, jpegs)
    asked = ask(reader.settings, request, asked_version, tokens_left)
    seconds = first.seconds | {"model": round(sum(attempt.seconds for attempt in asked.attempts), 3)}
    *earlier, last = asked.attempts
    if asked.document is None:
        findings = [*first.findings, _failure(last)]
        return first.model_copy(update={"findings": findings, "consultation": asked, "seconds": seconds})

    reading, findings, objections = judge(asked.document, first.reading, first.findings, first.pages, today)
    verdict = {
        "stage": Stage.MEANING if objections else Stage.PASSED,
        "problem": ", ".join(each.code for each in objections),
    }
    return first.model_copy(
        update={
            "document": as_version(reading.receipt, version),
            "decision": decide(findings),
            "findings": findings,
            "reading": reading,
            "reader": first.reader if reading is first.reading else reader.settings.vendor,
            "consultation": asked.model_copy(update={"attempts": [*earlier, last.model_copy(update=verdict)]}),
            "seconds": seconds,
        }
    )


def _is_wanted(first: Extraction, reader: ModelReader) -> bool:
    """A picture that is not a receipt stays here, and several receipts are read one by one once they are split."""
    if any(each.code in ("no_receipt", "several_purchases") for each in first.findings):
        return False
    if not first.reading.rows:  # a blur, which may be of anything
        return False
    if foreign_of(first.reading.receipt):  # the won is not on the paper, so a model could only guess it
        return False
    return reader.policy == "always" or first.decision is not Decision.POST


def _reason_to_withhold(first: Extraction, tokens_left: int | None) -> str | None:
    if privacy.is_health_data(first.reading):
        return "model_withheld"
    if sum(map(len, first.reading.rows)) > _MAX_TEXT_CHARS:
        return "model_text_too_long"
    return "model_cap_reached" if tokens_left is not None and tokens_left <= 0 else None


def _failure(attempt: Attempt) -> Finding:
    if attempt.stage is Stage.REQUEST:
        if attempt.problem in ("bad_key", "out_of_quota"):
            return finding(f"model_{attempt.problem}")
        return finding("model_unavailable", reason=attempt.problem)
    return finding(f"model_{attempt.problem if attempt.stage is Stage.COMPLETION else attempt.stage}")
