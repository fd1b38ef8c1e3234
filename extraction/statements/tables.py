"""A table as it was read."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from extraction.statements.layouts import Columns, Layout
from extraction.statements.problems import Problem
from extraction.statements.rows import Row

CheckKind = Literal["count", "total", "balance", "payout"]


@dataclass(frozen=True)
class Check:
    """A figure that the file states, beside the same figure from the rows as read."""

    kind: CheckKind
    stated: int
    read: int
    number: int = 0  # of the row at which a running balance or a payout first fails

    @property
    def agrees(self) -> bool:
        return self.stated == self.read


@dataclass
class Table:
    sheet: str
    header: list[str]
    layout: Layout | None  # None: a person mapped the columns, or there is a doubt other than UNNAMED_KIND
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    period: tuple[date, date] | None = None  # as its title states
    account: str = ""  # the last four digits of the account that its title names
    member: str = ""  # the file in a zip that it came from
    columns: Columns = field(default_factory=dict)
    is_mapped: bool = False
    doubt: str = ""  # one of DOUBTS: its rows are a guess, and must not be imported as they are
