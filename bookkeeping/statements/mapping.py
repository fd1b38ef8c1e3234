"""What a list is and which column holds what, as the owner or a known layout says."""

import hashlib
from functools import cached_property

from pydantic import BaseModel

from bookkeeping.statements.models import Source, Statement
from extraction.statements.layouts import label


class Mapping(BaseModel):
    """Stored, so a new field needs a default."""

    signature: str
    source: Source
    channel: str = ""
    columns: dict[str, int]
    overrides_layout: bool = False  # False in one of release 0.1, which knew few layouts

    @cached_property
    def layout(self) -> str:
        """Rows read through other columns are not recognised as repeats, so they are matched as another list's."""
        key = digest(f"{self.signature}{sorted(self.columns.items())}")
        return f"bank_{key}"[: len(key)] if self.source == Source.BANK else key


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def signature(header: list[str]) -> str:
    return digest("\t".join(map(label, header)).rstrip())


def mappings(statement: Statement) -> dict[str, Mapping]:
    """The shop's, by signature; the file's own comes before a remembered one."""
    saved = statement.shop.saved_mappings.values_list("mapping", flat=True)
    return {each["signature"]: Mapping(**each) for each in [*saved, statement.mapping] if each}
