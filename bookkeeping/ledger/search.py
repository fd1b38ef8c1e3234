"""Full-text search. The database indexes ``SearchText`` by itself: FTS5 on SQLite, GIN on PostgreSQL.

Korean words are often two syllables and run together, so text is indexed as pairs of neighbouring characters:
"참치김밥" becomes "참치 치김 김밥 밥", and a word is found where its own pairs stand in a row.

Pairs would find 22,000 inside 220,000. So every number is also indexed whole, as "₩220000", and a search for an amount
looks only at those tokens. Digits with no comma or unit may also be part of an approval, business or card number, whose
pairs have a mark of their own: "№30 №00 №01". No typed word can hold either mark.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from django.conf import settings
from django.db import connection
from django.db.models import Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Concat
from django.utils import translation

from bookkeeping.common.typed import parse_won, plain, squeezed
from bookkeeping.ledger.models import Channel, Entry, SearchText

MOST_WORDS = 10

Phrase = list[str]  # tokens that must stand in a row

_WHOLE_NUMBER_MARK = "₩"
_IDENTIFIER_MARK = "№"
_NICKNAMES: dict[str, list[str]] = {Channel.BAEMIN: ["배민"]}

_NUMBER = re.compile(r"[0-9]{1,3}(?:[,.][0-9]{3})+(?![0-9])|[0-9]+")  # OCR reads some commas as points
_HYPHENATED_NUMBER = re.compile(r"(?<![0-9])[0-9]+(?:-[0-9]+)+")
_PART_OF_IDENTIFIER = re.compile(r"[0-9]{4,}")
_POINT_FOR_COMMA = re.compile(r"\.(?=[0-9]{3}(?![0-9]))")
_SPACE_IN_AMOUNT = re.compile(
    r"(?<=[0-9만천]) (?=(?:원|won|krw)(?: |$))|(?<=₩) |(?<=[0-9]만) (?=[0-9]천)", re.IGNORECASE
)
_SPOKEN_AMOUNT = re.compile(r"(?=[0-9])(?:(?P<ten_thousands>[0-9]+)만)?(?:(?P<thousands>[0-9])천)?원?")


@lru_cache(maxsize=5_000)  # an import repeats its sellers
def tokens(text: str) -> str:
    letters = squeezed(text)
    return " ".join(letters[at : at + 2] for at in range(len(letters)))


def number_tokens(texts: Iterable[str]) -> str:
    """Each whole number in the texts, once. A telephone number counts both in its parts and as one."""
    text = " ".join(map(plain, texts))
    numbers = _NUMBER.findall(text) + _HYPHENATED_NUMBER.findall(text)
    return " ".join(sorted({_WHOLE_NUMBER_MARK + squeezed(number) for number in numbers}))


def entry_tokens(entry: Entry) -> str:
    texts = [entry.merchant, entry.memo, *(line["name"] for line in entry.lines)]
    identifiers = [entry.business_number, entry.approval_number, entry.card_last4]
    amounts = [entry.total_krw, *(line["amount_krw"] for line in entry.lines)]
    pieces = [tokens(text) for text in [*texts, *identifiers, *_channel_names(entry.channel)]]
    pieces += [" ".join(_identifier_phrase(identifier)) for identifier in identifiers]
    pieces.append(number_tokens([*texts, *map(str, amounts)]))
    return " ".join(filter(None, pieces))


def index(entries: Iterable[Entry]) -> None:
    rows = [SearchText(entry_id=entry.pk, shop_id=entry.shop_id, own=entry_tokens(entry)) for entry in entries]
    SearchText.objects.bulk_create(rows, update_conflicts=True, unique_fields=["entry"], update_fields=["own"])


def add_paper_text(lines_by_entry: dict[int, list[str]]) -> None:
    """What is printed on each entry's evidence."""
    for entry_id, lines in lines_by_entry.items():
        added = " ".join(["", *map(tokens, lines), number_tokens(lines)])
        SearchText.objects.filter(pk=entry_id).update(paper=Concat("paper", Value(added)))


def matching_ids(shop_id: int, text: str) -> RawSQL:
    """Entries that hold every word; on SQLite, of any shop. Only letters, digits and our marks reach the query."""
    words = [word for word in _SPACE_IN_AMOUNT.sub("", plain(text)).split() if squeezed(word)]
    wanted = [_phrases_for(word) for word in words[:MOST_WORDS]]
    if connection.vendor == "postgresql":
        return _postgresql_query(shop_id, wanted)
    return _sqlite_query(wanted)


def _phrases_for(word: str) -> list[Phrase]:
    """The word is found where any one of these is."""
    as_text = _pairs(word) or [squeezed(word)]
    if spoken := _SPOKEN_AMOUNT.fullmatch(word):  # 1만5천원, which may also stand in an item's name
        spoken_krw = 10_000 * int(spoken["ten_thousands"] or 0) + 1_000 * int(spoken["thousands"] or 0)
        return [[f"{_WHOLE_NUMBER_MARK}{spoken_krw}"], as_text]
    amount_krw = _amount_in(word)
    if amount_krw is None:
        return [as_text]
    as_amount = [f"{_WHOLE_NUMBER_MARK}{amount_krw}"]
    if _PART_OF_IDENTIFIER.fullmatch(word):
        return [as_amount, _identifier_phrase(word)]
    return [as_amount]


def _amount_in(word: str) -> int | None:
    """Without its sign, so that a refund is found like its purchase."""
    if re.match("0[0-9]", word):  # a telephone or approval number
        return None
    try:
        return abs(parse_won(_POINT_FOR_COMMA.sub(",", word)))
    except ValueError:
        return None


def _pairs(text: str) -> Phrase:
    return tokens(text).split()[:-1]


def _identifier_phrase(identifier: str) -> Phrase:
    return [_IDENTIFIER_MARK + pair for pair in _pairs(identifier)]


@cache
def _channel_names(channel: str) -> list[str]:
    """In every language of the pages, since one index serves all of a shop's members."""
    if not channel:
        return []
    names = [channel, *_NICKNAMES.get(channel, [])]
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            names.append(str(Channel(channel).label))
    return list(dict.fromkeys(names))


def _is_one_letter(phrase: Phrase) -> bool:
    """It matches any pair that begins with it."""
    return len(phrase[0]) == 1


def _sqlite_query(wanted: list[list[Phrase]]) -> RawSQL:
    def quoted(phrase: Phrase) -> str:
        text = " ".join(phrase)
        return f'"{text}"*' if _is_one_letter(phrase) else f'"{text}"'

    query = " AND ".join("(" + " OR ".join(map(quoted, phrases)) + ")" for phrases in wanted)
    return RawSQL("SELECT rowid FROM ledger_search WHERE ledger_search MATCH %s", [query or '""'])


def _postgresql_query(shop_id: int, wanted: list[list[Phrase]]) -> RawSQL:
    """The index finds the rows that have all of a phrase's tokens, and LIKE checks that they stand in a row."""
    has_phrase = "(string_to_array(own || paper, ' ') @> %s::text[] AND own || paper LIKE %s)"
    conditions = []
    parameters: list[object] = [shop_id]
    for phrases in wanted:
        conditions.append("(" + " OR ".join([has_phrase] * len(phrases)) + ")")
        for phrase in phrases:
            parameters.append([] if _is_one_letter(phrase) else phrase)
            parameters.append(f"%{' '.join(phrase)}%")
    has_every_word = " AND ".join(conditions) or "false"
    return RawSQL(f"SELECT entry_id FROM ledger_searchtext WHERE shop_id = %s AND {has_every_word}", parameters)
