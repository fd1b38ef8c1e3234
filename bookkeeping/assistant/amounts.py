"""Finds an amount in the model's answer that it did not get from a tool or from the user."""

import re

from bookkeeping.assistant.models import Turn

_AMOUNT = re.compile(r"(?<![0-9.,])([0-9][0-9,]{0,19}) ?원")


def has_unfounded_amount(turn: Turn) -> bool:
    """A model may add up or make up a figure, whatever it is told."""
    sources = [turn.question.replace(",", ""), *(result.model_dump_json() for _call, result in turn.run.outcomes)]
    known = {"0", *re.findall("[0-9]+", " ".join(sources))}
    return any(amount.replace(",", "") not in known for amount in _AMOUNT.findall(turn.run.answer))
