"""The places that a figure can have in an explanation of the receipt, and how well each role suits them."""

import tomllib
from collections.abc import Mapping
from enum import Enum, auto
from importlib.resources import files

from extraction.reader.labels import Role

_WEIGHTS = tomllib.loads(files("extraction.reader").joinpath("weights.toml").read_text("utf-8"))
GAINS: dict[str, float] = _WEIGHTS["gains"]
COSTS: dict[str, float] = _WEIGHTS["costs"]
NO_SUM = (Role.IGNORED, Role.SHOP, Role.NOTICE, Role.CARD_DETAIL, Role.COLUMNS, Role.REFUND_TITLE, Role.UNKNOWN)
_LEAST_FIT = 0.002  # the labeller is sometimes wrong, however sure


class Place(Enum):
    TOTAL = auto()
    SUBTOTAL = auto()  # a sum before some of the discounts and fees
    STEP = auto()  # a discount or fee on the way from there to the total
    PAYMENT = auto()  # one of several
    HANDED_OVER = auto()
    CHANGE = auto()
    BASE = auto()
    VAT = auto()
    EXEMPT = auto()
    ASIDE = auto()


def _fits(place: Place) -> dict[Role, float]:
    fits = dict(_WEIGHTS["places"][place.name.lower()])
    no_sum = dict.fromkeys((*NO_SUM, Role.ITEM, Role.ITEM_NAME, Role.ITEM_NOTE), fits.pop("other"))
    return no_sum | {Role[name.upper()]: fit for name, fit in fits.items()}


_FITS = {place: _fits(place) for place in Place}


def fit_by_place(chances: Mapping[Role, float]) -> dict[Place, float]:
    """How readily a row with these chances of its roles stands in each place, from nearly 0 to 1."""
    return {
        place: _LEAST_FIT + sum(chances.get(role, 0) * fit for role, fit in by_role.items())
        for place, by_role in _FITS.items()
    }
