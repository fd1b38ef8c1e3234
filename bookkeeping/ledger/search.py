"""Full-text search, in an FTS5 table whose row ids are entry ids.

Korean words are often two syllables and run together, so the tokens are pairs of neighbouring characters.
"""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models.expressions import RawSQL

from bookkeeping.common.typed import squeezed

MOST_WORDS = 10


def tokens(text: str) -> str:
    letters = squeezed(text)
    return " ".join(letters[at : at + 2] for at in range(len(letters)))


def entry_tokens(entry: Any) -> str:
    texts = [entry.merchant, entry.memo, entry.business_number, entry.approval_number, str(entry.total_krw)]
    return " ".join(tokens(text) for text in [*texts, *(line["name"] for line in entry.lines)])


def index(entries: Iterable[Any], *, are_new: bool) -> None:
    rows = [(entry_tokens(entry), entry.pk) for entry in entries]
    with connection.cursor() as cursor:
        if are_new:
            cursor.executemany("INSERT OR REPLACE INTO ledger_search (entry, rowid, paper) VALUES (%s, %s, '')", rows)
        else:
            cursor.executemany("UPDATE ledger_search SET entry = %s WHERE rowid = %s", rows)


def add_paper_text(lines_by_entry: dict[int, list[str]]) -> None:
    """What is printed on each entry's evidence."""
    rows = [(" " + " ".join(map(tokens, lines)), entry_id) for entry_id, lines in lines_by_entry.items()]
    with connection.cursor() as cursor:
        cursor.executemany("UPDATE ledger_search SET paper = paper || %s WHERE rowid = %s", rows)


def forget(entry_ids: Iterable[int]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany("DELETE FROM ledger_search WHERE rowid = %s", [(each,) for each in entry_ids])


def matching_ids(text: str) -> RawSQL:
    """Entries of any shop that hold every word. Only letters and digits reach the query."""
    words = [word for word in map(squeezed, text.split()) if word][:MOST_WORDS]
    phrases = [f'"{tokens(word)[:-2]}"' if len(word) > 1 else f'"{word}"*' for word in words]
    return RawSQL("SELECT rowid FROM ledger_search WHERE ledger_search MATCH %s", [" ".join(phrases) or '""'])
