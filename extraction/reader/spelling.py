"""Prefer a syllable's runner-up where that spells a word of the trade."""

from dataclasses import replace
from functools import cache
from math import log

from extraction.ocr.types import Char
from extraction.reader.labels import LABELS
from extraction.reader.rows import Row
from extraction.reader.wording import LEXICON

# What a known word is worth, in the log of a chance: 택시 wins at one to five, 개인택시 at one to a hundred.
_WORTH_PER_SYLLABLE = 1.55


@cache
def _lexicon() -> tuple[frozenset[str], frozenset[str]]:
    """The words, and every beginning of one."""
    words = {*LEXICON, *LABELS.words}
    return frozenset(words), frozenset(word[:size] for word in words for size in range(1, len(word) + 1))


def _options(char: Char) -> list[tuple[str, float]]:
    """Digits are never respelt: only sums may choose among them."""
    others = [
        (text, min(0.0, log(chance / char.confidence))) for text, chance in char.runners_up if text >= "가" and chance
    ]
    return [(char.text, 0.0), *(others if char.text >= "가" else ())]


def respelt(row: Row) -> Row:
    places = [at for at, mark in enumerate(row.marks) if not mark.char.text.isspace()]
    options = [_options(row.marks[at].char) for at in places]
    if all(len(each) == 1 for each in options):
        return row
    words, beginnings = _lexicon()
    best = [(0.0, "")] + [(-1e9, "")] * len(places)
    for start in range(len(places)):
        score, text = best[start]
        best[start + 1] = max(best[start + 1], (score, text + options[start][0][0]), key=lambda each: each[0])
        growing = [("", 0.0)]
        for stop in range(start, len(places)):
            growing = [
                (word + more, odds + loss)
                for word, odds in growing
                for more, loss in options[stop]
                if word + more in beginnings
            ]
            if not growing:
                break
            for word, odds in growing:
                if (
                    word in words
                    and (worth := score + odds + _WORTH_PER_SYLLABLE * (len(word) - 1)) > best[stop + 1][0]
                ):
                    best[stop + 1] = (worth, text + word)
    marks = list(row.marks)
    for at, char in zip(places, best[-1][1], strict=True):
        marks[at] = marks[at]._replace(char=marks[at].char._replace(text=char))
    return replace(row, marks=tuple(marks))
