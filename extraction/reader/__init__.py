"""The built-in reader: rows, labels, items, and the arithmetic that picks the total."""

from extraction.reader.builtin import BuiltinReader

__all__ = ["BuiltinReader"]
