"""What is sent to a model and what comes back, whoever the vendor is."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

JsonSchema = dict[str, Any]


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    jpegs: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class JsonRequest:
    system: str
    messages: tuple[Message, ...]
    schema_name: str
    schema: JsonSchema  # already in the vendor's dialect
    max_tokens: int


class Stop(StrEnum):
    """Why a reply ended. A reason that is not known is ``BROKEN``, never ``COMPLETE``."""

    COMPLETE = "complete"
    REFUSAL = "refusal"
    CUT_OFF = "cut_off"
    FILTERED = "filtered"
    BROKEN = "broken"


class Feature(StrEnum):
    """Parts of a request with tools that a model may refuse, in the order in which they are given up."""

    FORCING = "forcing"  # a required tool choice
    STRICT = "strict"
    DEFERRAL = "deferral"  # the vendor's own deferred loading


@dataclass(frozen=True)
class Completion:
    stop: Stop
    text: str = ""
    vendor_reason: str = ""
    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0  # reasoning included
