"""Finds an amount in the model's answer that it did not get from a tool or from the user."""

import re
from collections.abc import Iterator

from bookkeeping.assistant.models import Turn
from bookkeeping.assistant.written_amounts import Written, amounts_in

_MOST_ROUNDING_PERCENT = 5


def has_unfounded_amount(turn: Turn) -> bool:
    """A model may add up or make up a figure, whatever it is told."""
    typed = re.findall("[0-9]+", turn.question.replace(",", ""))  # a user may leave out the 원
    results = [result.model_dump() for _call, result in turn.run.outcomes]
    figures = {0, *map(int, typed), *_figures_in([turn.question, *results])}
    return not all(any(states(written, figure) for figure in figures) for written in amounts_in(turn.run.answer))


def states(written: Written, figure: int) -> bool:
    """Whether the words give that figure, exactly or fairly rounded.

    A figure may be rounded or cut off at the last unit that is written: 1,234,567 may be called 123만 원, but not
    1,230,000원 or 120만 원. After 약 or the like, the zeros at the end may be rounding too, so 약 120만 원 will do.
    It may never move the figure by more than 5%, so 14,900 is not 1만 원.
    """
    digits = str(written.won)
    step = 10 ** (len(digits) - len(digits.rstrip("0")))
    if not written.is_hedged:
        step = min(step, written.last_unit)
    left_out = figure - written.won
    is_rounded = -step <= 2 * left_out < 2 * step
    return is_rounded and 100 * abs(left_out) <= _MOST_ROUNDING_PERCENT * figure


def _figures_in(value: object, key: str = "") -> Iterator[int]:
    """Amounts, without their signs. An id, a count or a year is not one."""
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _figures_in(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _figures_in(each, key)
    elif isinstance(value, str):
        yield from (written.won for written in amounts_in(value))
    elif isinstance(value, int) and key.endswith("_krw"):
        yield abs(value)
