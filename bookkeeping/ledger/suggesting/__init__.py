"""Which account a purchase belongs to, from what its papers say. Nothing here reads the database."""

from bookkeeping.ledger.suggesting.values import Clues, Confidence, Suggestion
from bookkeeping.ledger.suggesting.weighing import ASSET_ABOVE_KRW, suggest

__all__ = ["ASSET_ABOVE_KRW", "Clues", "Confidence", "Suggestion", "suggest"]
