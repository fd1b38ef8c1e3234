"""A subtotal, less discounts, plus fees, makes the total."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from extraction.reader.amounts import Amount
from extraction.reader.labels import Role
from extraction.reader.places import Place

_MAX_LINES = 8
_MAX_STEPS = 5
_COST_OF_A_STEP = 0.5  # the more lines may be combined, the likelier some sum fits by chance
_COST_OF_A_REPEAT = 1.5  # two lines of the same amount are most often one discount printed twice
_FOR_CANCELLING = re.compile("취소|환불|반품|위약")
_ADDED = (Role.FEE, Role.DEPOSIT, Role.VAT)


class Steps(NamedTuple):
    lines: tuple[Amount, ...]
    score: float


def signed(step: Amount) -> int:
    is_added = step.chance(*_ADDED) > 0.5 and not (step.role is Role.DEPOSIT and step.figure.negative)
    return step.value if is_added else -step.value


def _withheld_krw(steps: Sequence[Amount]) -> int:
    """A fee for cancelling, or one with a minus sign, may be kept back from a refund: it then comes off, not on."""
    fees = [step for step in steps if step.role is Role.FEE and signed(step) > 0]
    return sum(fee.value for fee in fees if fee.figure.negative or _FOR_CANCELLING.search(fee.label))


def steps_by_sum(amounts: Sequence[Amount], item_discounts_krw: int) -> dict[int, Steps]:
    """For each difference that the printed discounts and fees can make, the likeliest lines that make it."""
    lines = [each for each in amounts if each.value and each.may_be(Place.STEP)]
    lines = sorted(lines, key=lambda each: -each.suits[Place.STEP])[:_MAX_LINES]
    found: dict[int, Steps] = {}
    for size in range(_MAX_STEPS + 1):
        for some in combinations(lines, size):
            # VAT alone is the tax equation over again.
            if some and all(step.role is Role.VAT for step in some):
                continue
            score = sum(min(step.suits[Place.STEP], 0) - _COST_OF_A_STEP for step in some)
            score -= _COST_OF_A_REPEAT * (len(some) - len({step.value for step in some}))
            difference = sum(map(signed, some))
            for each in (difference, difference - item_discounts_krw, difference - 2 * _withheld_krw(some)):
                if each and (each not in found or score > found[each].score):
                    found[each] = Steps(some, score)
    return found
