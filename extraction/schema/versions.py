"""Dispatch on ``schema_version``, and conversion between versions."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from extraction.schema.base import Core
from extraction.schema.v2 import ReceiptV2
from extraction.schema.v3 import ReceiptV3
from extraction.schema.v4 import ReceiptV4

Version = Literal["2", "3", "4"]
Document = Annotated[ReceiptV2 | ReceiptV3 | ReceiptV4, Field(discriminator="schema_version")]
# What a reader gives: a paper in won needs no more than version 3.
FullDocument = Annotated[ReceiptV3 | ReceiptV4, Field(discriminator="schema_version")]

MODELS: dict[Version, type[ReceiptV2] | type[ReceiptV3]] = {"2": ReceiptV2, "3": ReceiptV3, "4": ReceiptV4}
DEFAULT_VERSION: Version = "3"
_DOCUMENT: TypeAdapter[ReceiptV2 | ReceiptV3] = TypeAdapter(Document)
_SHARED_KEYS = set(Core.model_fields) - {"schema_version"}


def parse_document(data: object) -> ReceiptV2 | ReceiptV3:
    """A stored document of any version; raises pydantic's ValidationError."""
    return _DOCUMENT.validate_python(data)


def upgrade(document: ReceiptV2 | ReceiptV3) -> ReceiptV3:
    """At least version 3; what version 2 could not say is unknown."""
    if isinstance(document, ReceiptV3):
        return document
    known = {"schema_version": "3", "kind": "purchase", "evidence": "plain", "tenders": [], "adjustments": []}
    return ReceiptV3.model_validate(
        dict.fromkeys(ReceiptV3.model_fields) | known | document.model_dump(include=_SHARED_KEYS)
    )


def as_version(receipt: ReceiptV3, version: Version) -> ReceiptV2 | ReceiptV3:
    """Keys that the version lacks are dropped, and those that it adds are null."""
    if version == receipt.schema_version:
        return receipt
    model = MODELS[version]
    fields = {name: getattr(receipt, name, None) for name in model.model_fields}
    return model.model_validate(fields | {"schema_version": version})


def unread_receipt() -> ReceiptV3:
    """The document of a picture from which nothing could be read."""
    return upgrade(
        ReceiptV2(schema_version="2", total_krw=None, total_status="illegible", purchased_on=None, category="other")
    )
