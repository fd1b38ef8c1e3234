"""Card, bank, Hometax and sales lists as rows, with no database."""

from extraction.statements.layouts import Columns, Layout, Source
from extraction.statements.reading import Check, Table, read_sheets, read_statement
from extraction.statements.rows import Problem, Row
from extraction.statements.sheets import Sheet, load_sheets

__all__ = [
    "Check",
    "Columns",
    "Layout",
    "Problem",
    "Row",
    "Sheet",
    "Source",
    "Table",
    "load_sheets",
    "read_sheets",
    "read_statement",
]
