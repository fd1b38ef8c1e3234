"""The receipt document: the contract between a reader and whatever books it."""

from extraction.schema.base import MAX_KRW, Category, TotalStatus
from extraction.schema.v2 import ReceiptV2
from extraction.schema.v3 import Adjustment, AdjustmentKind, Evidence, Item, Kind, PaymentMethod, ReceiptV3, Tender
from extraction.schema.v4 import Foreign, ReceiptV4, foreign_of
from extraction.schema.versions import (
    DEFAULT_VERSION,
    MODELS,
    Document,
    FullDocument,
    Version,
    as_version,
    parse_document,
    unread_receipt,
    upgrade,
)

__all__ = [
    "DEFAULT_VERSION",
    "MAX_KRW",
    "MODELS",
    "Adjustment",
    "AdjustmentKind",
    "Category",
    "Document",
    "Evidence",
    "Foreign",
    "FullDocument",
    "Item",
    "Kind",
    "PaymentMethod",
    "ReceiptV2",
    "ReceiptV3",
    "ReceiptV4",
    "Tender",
    "TotalStatus",
    "Version",
    "as_version",
    "foreign_of",
    "parse_document",
    "unread_receipt",
    "upgrade",
]
