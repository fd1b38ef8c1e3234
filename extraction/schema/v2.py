"""Version "2": five keys, for consumers that want the minimum."""

from typing import Literal

from extraction.schema.base import Core


class ReceiptV2(Core):
    schema_version: Literal["2"]
