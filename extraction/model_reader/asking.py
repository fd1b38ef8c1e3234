"""Stages 0 to 2: completion, syntax and schema, with one second chance for each kind of failure."""

import time
from dataclasses import replace

from extraction.llm.client import Client
from extraction.llm.errors import VendorError
from extraction.llm.replies import ReplySchemaError, ReplySyntaxError, parse_object, validate_object
from extraction.llm.settings import ModelSettings
from extraction.llm.types import Completion, JsonRequest, Stop
from extraction.model_reader.prompt import repair_messages, with_schema
from extraction.model_reader.record import Attempt, Consultation, Stage
from extraction.schema import MODELS, ReceiptV2, ReceiptV3, Version

_HIGHER_CAP = 4
MAX_ROUNDS = 3
LONGEST_WAIT_SECONDS = 600


def ask(
    settings: ModelSettings, request: JsonRequest, version: Version, tokens_left: int | None = None
) -> Consultation:
    """One round of at most four requests. A reply that reaches ``MEANING`` has yet to be judged there."""
    client = Client(settings)
    attempts: list[Attempt] = []
    document, retry_after = None, None
    may_repair = may_raise_cap = True
    while True:
        started = time.perf_counter()
        try:
            completion = client.complete(request)
        except VendorError as error:
            seconds = round(time.perf_counter() - started, 3)
            attempts.append(Attempt(stage=Stage.REQUEST, problem=error.fault, detail=error.detail, seconds=seconds))
            if error.is_bad_request and settings.output == "strict" and len(attempts) == 1:
                # Vendors refuse a strict schema above a size that they do not state, and not always in the same words.
                settings = replace(settings, output="instructions")
                client = Client(settings)
                request = replace(request, system=with_schema(request.system, request.schema))
                continue
            retry_after = (error.retry_after or 0.0) if error.fault.may_pass else None
            break
        stage, problem, document = _check(completion, version)
        attempts.append(
            Attempt(
                stage=stage,
                problem=problem,
                detail=completion.vendor_reason,
                raw_reply=completion.text,
                input_tokens=max(completion.input_tokens, 0),
                output_tokens=max(completion.output_tokens, 0),
                seconds=round(time.perf_counter() - started, 3),
            )
        )
        if tokens_left is not None and sum(each.input_tokens + each.output_tokens for each in attempts) >= tokens_left:
            break
        if completion.stop is Stop.CUT_OFF and may_raise_cap:
            request, may_raise_cap = replace(request, max_tokens=request.max_tokens * _HIGHER_CAP), False
        elif stage in (Stage.SYNTAX, Stage.SCHEMA) and may_repair:
            messages = (*request.messages, *repair_messages(completion.text, problem))
            request, may_repair = replace(request, messages=messages), False
        else:
            break
    return Consultation(
        vendor=settings.vendor,
        model=settings.model,
        output=settings.output,
        schema_version=version,
        sent_image=bool(request.messages[0].jpegs),
        attempts=attempts,
        document=document,
        retry_after=retry_after,
    )


def _check(completion: Completion, version: Version) -> tuple[Stage, str, ReceiptV2 | ReceiptV3 | None]:
    if completion.stop is not Stop.COMPLETE:
        return Stage.COMPLETION, completion.stop, None
    try:
        document = validate_object(parse_object(completion.text), MODELS[version])
    except ReplySyntaxError as error:
        return Stage.SYNTAX, str(error), None
    except ReplySchemaError as error:
        return Stage.SCHEMA, str(error), None
    assert isinstance(document, ReceiptV2 | ReceiptV3)
    return Stage.MEANING, "", document


def wait_before_next_round(consultation: Consultation | None, rounds: int) -> float | None:
    """Seconds to wait, or None if the built-in reading should stand now. ``rounds`` counts those made."""
    if consultation is None or consultation.retry_after is None or rounds >= MAX_ROUNDS:
        return None
    wait = max(consultation.retry_after, 2.0 ** (rounds - 1))
    return wait if wait <= LONGEST_WAIT_SECONDS else None
