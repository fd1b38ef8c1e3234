"""The types of what a program sends, with the cleaning and the limits that a person's typing gets."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from pydantic import BeforeValidator, Field

from bookkeeping.api.errors import invalid
from bookkeeping.common.fields import BusinessNumberField
from bookkeeping.common.typed import clean_text

MOST_LINES = 500

_CARD_DIGITS = re.compile("([0-9]{4})?")
_CLEANED = BeforeValidator(lambda value: clean_text(value) if isinstance(value, str) else value)

Id = Annotated[int, Field(strict=True, ge=1, lt=2**63)]
Number = Annotated[str, Field(max_length=40), _CLEANED]
Text = Annotated[str, Field(max_length=200), _CLEANED]
Memo = Annotated[str, Field(max_length=500), _CLEANED]


def with_checked_numbers(fields: Mapping[str, Any], *, within: str = "") -> dict[str, Any]:
    """Refuses a wrong business number or card digits. ``within`` is the path to them in the body."""
    checked = dict(fields)
    problems = []
    if "business_number" in fields:
        try:
            checked["business_number"] = BusinessNumberField().to_python(fields["business_number"])
        except ValidationError as error:
            problems.append((f"{within}business_number", error.messages[0]))
    if not _CARD_DIGITS.fullmatch(fields.get("card_last4", "")):
        problems.append((f"{within}card_last4", "Give four digits, or none."))
    if problems:
        raise invalid(*problems)
    return checked
