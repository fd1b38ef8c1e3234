"""Dispatch on ``schema_version``, and conversion between versions."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from extraction.schema.base import Core
from extraction.schema.v2 import ReceiptV2
from extraction.schema.v3 import ReceiptV3

Version = Literal["2", "3"]
Document = Annotated[ReceiptV2 | ReceiptV3, Field(discriminator="schema_version")]

MODELS: dict[Version, type[ReceiptV2] | type[ReceiptV3]] = {"2": ReceiptV2, "3": ReceiptV3}
DEFAULT_VERSION: Version = "3"
_DOCUMENT: TypeAdapter[ReceiptV2 | ReceiptV3] = TypeAdapter(Document)
_SHARED_KEYS = set(Core.model_fields) - {"schema_version"}


def parse_document(data: object) -> ReceiptV2 | ReceiptV3:
    """A stored document of any version; raises pydantic's ValidationError."""
    return _DOCUMENT.validate_python(data)


def upgrade(document: ReceiptV2 | ReceiptV3) -> ReceiptV3:
    """The newest version; what an older one could not say is unknown."""
    if isinstance(document, ReceiptV3):
        return document
    known = {"schema_version": "3", "kind": "purchase", "evidence": "plain", "tenders": [], "adjustments": []}
    return ReceiptV3.model_validate(
        dict.fromkeys(ReceiptV3.model_fields) | known | document.model_dump(include=_SHARED_KEYS)
    )


def as_version(receipt: ReceiptV3, version: Version) -> ReceiptV2 | ReceiptV3:
    if version == "3":
        return receipt
    return ReceiptV2(schema_version="2", **receipt.model_dump(include=_SHARED_KEYS))


def unread_receipt() -> ReceiptV3:
    """The document of a picture from which nothing could be read."""
    return upgrade(
        ReceiptV2(schema_version="2", total_krw=None, total_status="illegible", purchased_on=None, category="other")
    )
