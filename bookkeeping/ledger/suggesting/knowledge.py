"""Reads ``knowledge.toml``, whose head explains each key."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, NamedTuple

from bookkeeping.common.typed import squeezed
from bookkeeping.ledger.suggesting.values import Confidence

_DATA = tomllib.loads(files(__package__).joinpath("knowledge.toml").read_text("utf-8"))
_WORD_LISTS = ("payees", "names", "hints", "industries", "items")


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of spending, such as fuel or food, and how it is booked."""

    name: str
    account: str = ""
    confidence: Confidence = Confidence.SURE
    also: tuple[str, ...] = ()
    stock_for: tuple[str, ...] = ()
    maybe_stock_for: tuple[str, ...] = ()
    asset: str = ""
    items_are_assets: bool = False
    sure_up_to_krw: int | None = None
    sure_from_krw: int = 0
    is_vague: bool = False
    is_service: bool = False
    for_trade: dict[str, str] = field(default_factory=dict)
    without_employees: str = ""
    if_supplier: str = ""


class Match(NamedTuple):
    start: int
    end: int
    word: str
    kind: Kind


class Vocabulary:
    """Word lists of the file, gathered from every kind."""

    def __init__(self, *word_lists: str) -> None:
        self.words: dict[str, tuple[str, Kind]] = {}
        for word, kind in _listed(*word_lists):
            if squeezed(word) in self.words:
                raise ValueError(f"knowledge.toml has {word} twice among its {' and '.join(word_lists)}")
            self.words[squeezed(word)] = (word, kind)
        self.by_beginning: dict[str, list[str]] = {}
        for key in self.words:
            for length in range(1, len(key) + 1):
                self.by_beginning.setdefault(key[:length], []).append(key)

    def matches(self, letters: str) -> Iterator[Match]:
        """Every word that occurs in the squeezed text, overlapping or not."""
        for start in range(len(letters)):
            for end in range(start + 1, len(letters) + 1):
                piece = letters[start:end]
                if piece not in self.by_beginning:
                    break
                if piece in self.words:
                    yield Match(start, end, *self.words[piece])


def _listed(*word_lists: str) -> Iterator[tuple[str, Kind]]:
    for name, table in _DATA["kinds"].items():
        for word_list in word_lists:
            for word in table.get(word_list, "").split():
                yield word, KINDS[name]


def _kind(name: str, table: dict[str, Any]) -> Kind:
    settings = {key: value for key, value in table.items() if key not in _WORD_LISTS}
    settings["confidence"] = Confidence(settings.get("confidence", Confidence.SURE))
    for key in ("also", "stock_for", "maybe_stock_for"):
        settings[key] = tuple(settings.get(key, ()))
    return Kind(name, **settings)


KINDS = {name: _kind(name, table) for name, table in _DATA["kinds"].items()}
PAYEES = Vocabulary("payees")
NAMES = Vocabulary("names", "hints")
HINTS = {word for word, _ in _listed("hints")}
INDUSTRIES = Vocabulary("industries")
ITEMS = Vocabulary("items")

LEGAL_FORMS: list[str] = _DATA["legal_forms"].split()
SHORT_LEGAL_FORMS: list[str] = _DATA["short_legal_forms"].split()
TELLING_ANYWHERE: list[str] = _DATA["telling_anywhere"].split()
BRANCH_ENDINGS: tuple[str, ...] = tuple(_DATA["branch_endings"].split())
NAME_ENDINGS: list[str] = _DATA["name_endings"].split()
SUPPLIER_TYPES: list[str] = _DATA["supplier_types"].split()
ITEM_ENDINGS: list[str] = _DATA["item_endings"].split()
STOCK_ACCOUNTS: dict[str, str] = _DATA["stock_accounts"]
CATEGORIES = {category: KINDS[name] for category, name in _DATA["categories"].items()}
EXEMPT = KINDS[_DATA["exempt"]]
