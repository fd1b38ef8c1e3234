"""The record of asking a model about one receipt."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from extraction.schema import Document


class Stage(StrEnum):
    """Where a reply stopped."""

    REQUEST = "request"  # none came
    COMPLETION = "completion"
    SYNTAX = "syntax"
    SCHEMA = "schema"
    MEANING = "meaning"
    PASSED = "passed"


class Attempt(BaseModel):
    model_config = ConfigDict(frozen=True)

    stage: Stage
    problem: str = ""  # a Fault, a Stop, the errors that were quoted back, or finding codes
    detail: str = ""
    raw_reply: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0


class Consultation(BaseModel):
    model_config = ConfigDict(frozen=True)

    vendor: str
    model: str
    output: str
    schema_version: str
    sent_image: bool
    attempts: list[Attempt]
    document: Document | None = None
    # Set when the vendor's trouble may pass: the least wait that it asked for.
    retry_after: float | None = None

    @property
    def stage(self) -> Stage:
        return self.attempts[-1].stage

    @property
    def tokens(self) -> int:
        return sum(attempt.input_tokens + attempt.output_tokens for attempt in self.attempts)
