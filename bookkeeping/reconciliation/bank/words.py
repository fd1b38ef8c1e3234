"""What a bank row's own words say of it. The words are in ``words.toml``."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from importlib.resources import files

from bookkeeping.ledger.identity import name_key
from bookkeeping.statements.models import StatementRow

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
_CARD_PURCHASE = re.compile(_WORDS["card_purchase"])
_MONTH = re.compile(r"(\d+년)?\d+월분?|\d+회차?")
_SERIAL_NUMBER = re.compile(r"(?<=[^\d])\d{4,}$")
_LONGEST_KEY = 200


class Collector(StrEnum):
    """Who takes what was withheld from wages."""

    INSURANCE = auto()
    LOCAL_TAX = auto()
    INCOME_TAX = auto()


@dataclass(frozen=True)
class _Rule:
    means: str
    direction: str
    name: str = ""
    either: str = ""
    only_suggests: bool = False

    def fits(self, name: str, method: str, direction: str) -> bool:
        if self.direction not in (direction, "both"):
            return False
        if self.name:
            return bool(re.search(self.name, name))
        return bool(re.search(self.either, name) or re.search(self.either, method))


_RULES = [_Rule(**rule) for rule in _WORDS["rules"]]


def counterparty_of(row: StatementRow) -> str:
    """Without what changes from month to month: "3월 월세" and "4월월세" are one counterparty."""
    name = name_key(row.merchant) or name_key(row.method)
    return (_SERIAL_NUMBER.sub("", _MONTH.sub("", name)) or name or "-")[:_LONGEST_KEY]


def is_card_purchase(row: StatementRow) -> bool:
    return bool(_CARD_PURCHASE.search(name_key(row.method)))


def meaning_of(row: StatementRow) -> str:
    """Only what is safe to act on without a question."""
    rule = _first_rule(row.merchant, row.method, row.amount_krw < 0)
    return rule.means if rule and not rule.only_suggests else ""


def suggestion_for(row: StatementRow) -> str:
    return suggested_by(row.merchant, row.method, is_deposit=row.amount_krw < 0)


def suggested_by(merchant: str, method: str, *, is_deposit: bool = False) -> str:
    rule = _first_rule(merchant, method, is_deposit)
    return rule.means if rule else ""


@lru_cache(maxsize=20_000)
def collector_named(merchant: str, method: str) -> Collector | None:
    text = f"{name_key(merchant)} {name_key(method)}"
    return next((Collector(name) for name, words in _WORDS["collectors"].items() if re.search(words, text)), None)


@lru_cache(maxsize=20_000)
def _first_rule(merchant: str, method: str, is_deposit: bool) -> _Rule | None:
    direction = "in" if is_deposit else "out"
    return next((rule for rule in _RULES if rule.fits(name_key(merchant), name_key(method), direction)), None)
