"""The category of a purchase, from the seller's name, the items and the words on the paper."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, get_args

from extraction.reader.names import vocabulary
from extraction.reader.names.vocabulary import CATEGORY_CUES, WordSet, chains_in
from extraction.reader.wording import LEXICON, Words, letters
from extraction.schema import Category

_CATEGORIES: tuple[Category, ...] = get_args(Category)
_OF_CHAIN = {word: category for category in _CATEGORIES for word in vocabulary.CHAINS[category]}
_OF_TRADE = {word: category for category in _CATEGORIES for word in vocabulary.SHOP_WORDS[category]}
_OF_GOODS = {word: category for category in _CATEGORIES for word, section in LEXICON.items() if section == category}
CHAINS = Words(_OF_CHAIN)
TRADE_WORDS = Words([*_OF_TRADE, *_OF_CHAIN])

# With the other words of names and goods among them, 카페라떼 is not taken for a 카페.
_IN_NAMES = WordSet({*vocabulary.NAME_WORDS, *LEXICON})
_IN_ITEMS = WordSet(LEXICON)
_COMPANY_WORDS = WordSet(vocabulary.SHOP_WORDS["company"])
_LANDLORDS = WordSet(vocabulary.SHOP_WORDS["landlord"])
_BRANCH = re.compile(r"\s\S+점\)?$|\([^(]*점\)$")
_ROUND_PRICE = 100  # won; menus have such prices, and shelves have prices such as 3,980

# The votes that each sign gives to its category.
_WITH_NOTHING_TO_GO_BY = 0.5  # a slip is most often from a place to eat
_CHAIN = 6.0
_TRADE_WORD = 3.5
_LANDLORD = 1.5  # a department store holds restaurants too
_GOODS_IN_THE_NAME = 2.0
_COMPANY_OF_NO_KNOWN_TRADE = 0.8
_TRADE_WORD_IN_THE_HEAD = 0.7
_ANY_ITEM = 1.5
_ALL_ITEMS = 4.5
_CUE = 2.5
_SLIGHT_CUE = 0.6
_SHELF_GOODS = 1.5
_ALL_PRICES_ODD = 3.0
_ALL_PRICES_ROUND = 0.5
_HEAD_LENGTH = 150  # characters


class Trade(NamedTuple):
    category: Category
    votes: float


def trade_of(name: str) -> Trade | None:
    """What a name says that its shop sells, with the votes that this is worth.

    The branch is only an address: 달토끼 CGV점 is no cinema. A Korean name ends in what the shop is: 정육식당 is a
    restaurant, and 식당용품마트 is not.
    """
    for text in (_BRANCH.sub("", name), name):
        words = _IN_NAMES.within(text)
        chains = [word for word in chains_in(text) if not _LANDLORDS.within(word)]
        trades = [word for word in words if word in _OF_TRADE and not _LANDLORDS.within(word)]
        goods = [word for word in words if word in _OF_GOODS]
        if chains:
            return Trade(_OF_CHAIN[chains[-1]], _CHAIN)
        if trades:
            return Trade(_OF_TRADE[trades[-1]], _TRADE_WORD)
        if _LANDLORDS.within(text):
            return Trade("supplies", _LANDLORD)
        if goods:
            return Trade(_OF_GOODS[goods[-1]], _GOODS_IN_THE_NAME)
    return None


def _kind_of(item: str) -> Category | None:
    """A Korean compound ends in its head word: 고추튀김 is a dish and 튀김가루 is not."""
    known = [word for word in _IN_ITEMS.within(item) if word in _OF_GOODS]
    return _OF_GOODS[known[-1]] if known else None


def categorise(seller: str | None, items: Sequence[tuple[str, int]], text: str, shelf_goods: bool) -> Category:
    """``shelf_goods``: the items have barcodes or some are exempt, which is rare where meals are served.

    Each sign votes for a category. 메밀국수 at a department store is a meal, because the item outvotes the seller.
    """
    votes = dict.fromkeys(_CATEGORIES, 0.0)
    votes["meal"] += _WITH_NOTHING_TO_GO_BY
    votes["supplies"] += _SHELF_GOODS * shelf_goods

    if trade := trade_of(seller or ""):
        votes[trade.category] += trade.votes
    elif _COMPANY_WORDS.within(seller or "") and not items:
        votes["other"] += _COMPANY_OF_NO_KNOWN_TRADE
    for category in {_OF_TRADE.get(word) or _OF_CHAIN.get(word) for word in _IN_NAMES.within(text[:_HEAD_LENGTH])}:
        if category:
            votes[category] += _TRADE_WORD_IN_THE_HEAD

    for kind, count in Counter(_kind_of(name) for name, _ in items).items():
        if kind:
            votes[kind] += _ANY_ITEM + _ALL_ITEMS * count / len(items)
    if items:
        odd_share = sum(won % (_ROUND_PRICE // 2) > 0 for _, won in items) / len(items)
        votes["supplies"] += _ALL_PRICES_ODD * odd_share
        votes["meal"] += _ALL_PRICES_ROUND * all(won % _ROUND_PRICE == 0 for _, won in items)

    rows = map(letters, text.splitlines())
    packed = "".join(row for row in rows if not any(perk in row for perk in CATEGORY_CUES["perk"]))
    for category in _CATEGORIES:
        votes[category] += _CUE * sum(cue in packed for cue in CATEGORY_CUES[category])
        votes[category] += _SLIGHT_CUE * sum(cue in packed for cue in CATEGORY_CUES[f"{category} a little"])
    return max(votes, key=votes.__getitem__)
