"""Full-text search. The database indexes ``SearchText`` by itself: FTS5 on SQLite, GIN on PostgreSQL.

Korean words are often two syllables and run together, so the tokens are pairs of neighbouring characters.
"""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Concat

from bookkeeping.common.typed import squeezed
from bookkeeping.ledger.models import Entry, SearchText

MOST_WORDS = 10


def tokens(text: str) -> str:
    letters = squeezed(text)
    return " ".join(letters[at : at + 2] for at in range(len(letters)))


def entry_tokens(entry: Entry) -> str:
    texts = [entry.merchant, entry.memo, entry.business_number, entry.approval_number, str(entry.total_krw)]
    return " ".join(tokens(text) for text in [*texts, *(line["name"] for line in entry.lines)])


def index(entries: Iterable[Entry]) -> None:
    rows = [SearchText(entry_id=entry.pk, shop_id=entry.shop_id, own=entry_tokens(entry)) for entry in entries]
    SearchText.objects.bulk_create(rows, update_conflicts=True, unique_fields=["entry"], update_fields=["own"])


def add_paper_text(lines_by_entry: dict[int, list[str]]) -> None:
    """What is printed on each entry's evidence."""
    for entry_id, lines in lines_by_entry.items():
        added = Value(" " + " ".join(map(tokens, lines)))
        SearchText.objects.filter(pk=entry_id).update(paper=Concat("paper", added))


def matching_ids(shop_id: int, text: str) -> RawSQL:
    """Entries that hold every word; on SQLite, of any shop. Only letters and digits reach the query."""
    words = [word for word in map(squeezed, text.split()) if word][:MOST_WORDS]
    phrases = [tokens(word)[:-2] or word for word in words]
    if connection.vendor == "postgresql":
        pairs = [pair for phrase in phrases for pair in phrase.split() if len(pair) == 2]
        return RawSQL(
            "SELECT entry_id FROM ledger_searchtext WHERE shop_id = %s"
            " AND string_to_array(own || paper, ' ') @> %s::text[] AND own || paper LIKE ALL (%s::text[])",
            [shop_id, pairs, [f"%{phrase}%" for phrase in phrases] or [""]],
        )
    query = " ".join(f'"{phrase}"' if len(phrase) > 1 else f'"{phrase}"*' for phrase in phrases)
    return RawSQL("SELECT rowid FROM ledger_search WHERE ledger_search MATCH %s", [query or '""'])
