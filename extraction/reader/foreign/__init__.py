"""Invoices and receipts in another currency than the won."""

from extraction.reader.foreign.invoice import read_foreign
from extraction.reader.foreign.money import may_be_foreign

__all__ = ["may_be_foreign", "read_foreign"]
