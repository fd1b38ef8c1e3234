from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from ninja import Schema
from pydantic import BaseModel, Field

Row = TypeVar("Row")


class Page(BaseModel, Generic[Row]):
    count: int = Field(description="Of all that match, on every page.")
    items: list[Row]


class Paging(Schema):
    limit: int = Field(default=50, ge=1, le=200)
    offset: int = Field(default=0, ge=0, le=10**9)

    def page(self, rows: QuerySet[Any], describe: Callable[[Any], Row]) -> Page[Row]:
        return Page(count=rows.count(), items=[describe(row) for row in rows[self.offset : self.offset + self.limit]])
