"""Invoices and receipts in another currency than the won."""

from extraction.reader.foreign.invoice import read_foreign

__all__ = ["read_foreign"]
