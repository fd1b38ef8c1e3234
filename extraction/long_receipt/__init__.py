"""One long receipt, photographed in pieces."""

from extraction.long_receipt.extracting import MAX_PHOTOS, check_count, extract_joined, join_pages

__all__ = ["MAX_PHOTOS", "check_count", "extract_joined", "join_pages"]
