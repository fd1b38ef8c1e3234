"""Prefer a syllable's runner-up, or a syllable one stroke away, where that spells a known word."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import combinations
from math import log
from typing import NamedTuple

from extraction.ocr.types import Char
from extraction.reader.labels import LABELS
from extraction.reader.names import vocabulary
from extraction.reader.names.strokes import lookalikes
from extraction.reader.names.vocabulary import WordSet
from extraction.reader.rows import Row
from extraction.reader.wording import LEXICON

# How much the words count beside the recogniser, which has seen the print.
_TRUST_IN_WORDS = 0.6
_CHANCE_OF_A_WORD = 1 / 5_000
_USES_OF_A_COMMON_WORD = 10
_CHANCE_OF_A_LIKELY_WORD = 1 / 50
# The chance that a syllable is really a certain lookalike: always a little, and more when the recogniser is unsure.
_LOOKALIKE_FLOOR = 0.001
_LOOKALIKE_SHARE_OF_DOUBT = 0.05
_UNLISTED_SYLLABLE_COUNT = 0.5
# Among a character's options, any syllable that was not thought of at all.
ANY_SYLLABLE = ""
_BLOTTED = 0.7
_ANY_SHARE_OF_DOUBT = 0.003
_SURE = 0.98  # in ordinary rows, trying the lookalikes of such a syllable costs time and mends nothing


class Spelt(NamedTuple):
    text: str
    is_in_a_word: bool


def is_syllable(text: str) -> bool:
    return "가" <= text <= "힣"


def options(char: Char, *, with_lookalikes: bool = True) -> dict[str, float]:
    """What a character may be, each with its chance. Digits are never respelt: only sums may choose among them."""
    if not is_syllable(char.text):
        return {char.text: 1.0}
    chances = {char.text: max(char.confidence, _LOOKALIKE_FLOOR)}
    if with_lookalikes:
        chance = _LOOKALIKE_FLOOR + _LOOKALIKE_SHARE_OF_DOUBT * (1 - char.confidence)
        chances |= dict.fromkeys(lookalikes(char.text), chance)
        if char.confidence < _BLOTTED:
            chances[ANY_SYLLABLE] = _ANY_SHARE_OF_DOUBT * (1 - char.confidence)
    for text, chance in char.runners_up:
        if is_syllable(text) and chance:
            chances[text] = min(chances.get(text, 0) + chance, chances[char.text])
    return chances


class Speller:
    """Finds the likeliest spelling of some print, as a run of known words and lone syllables.

    A spelling's score adds up how likely the recogniser found each syllable, and how likely such text is to be
    printed. A known word is far likelier than its syllables by chance, and the more so the longer it is. So 태시
    becomes 택시 only if 택 was a close runner-up, but 개인태시 becomes 개인택시 on much less.
    """

    def __init__(self, words: Iterable[str], common_words: Iterable[str] = ()) -> None:
        self._words = WordSet(word for word in words if len(word) > 1 and all(map(is_syllable, word)))
        syllables = Counter("".join(self._words.words))
        total = syllables.total()
        self._syllable_scores = {text: _score(count / total) for text, count in syllables.items()}
        self._unlisted_score = _score(_UNLISTED_SYLLABLE_COUNT / total)
        # The lists have no frequencies, but a word that many others contain, as 초코 is, is a frequent one.
        uses = Counter(word[start:stop] for word in self._words.words for start, stop in _spans(len(word)))
        uses.update(dict.fromkeys(common_words, _USES_OF_A_COMMON_WORD))
        self._word_scores = {word: _score(uses[word] * _CHANCE_OF_A_WORD) for word in self._words.words}

    def spell(self, choices: Sequence[dict[str, float]], likely_words: Iterable[str] = ()) -> list[Spelt]:
        """``choices`` has each character's ``options``. ``likely_words`` are ones that this very paper suggests."""
        scores = [{text: log(chance) for text, chance in each.items()} for each in choices]
        likely = WordSet(likely_words)
        # The best spelling of each beginning of the print.
        best: dict[int, tuple[float, list[Spelt]]] = {0: (0.0, [])}
        for start in range(len(scores)):
            score_so_far, so_far = best[start]
            for text, score in self._next_steps(scores[start:], likely):
                stop = start + len(text)
                if stop not in best or score_so_far + score > best[stop][0]:
                    best[stop] = (score_so_far + score, so_far + [Spelt(each, len(text) > 1) for each in text])
        return best[len(scores)][1]

    def _next_steps(self, scores: Sequence[dict[str, float]], likely: WordSet) -> Iterator[tuple[str, float]]:
        """Each lone character and each word that the rest of the print may begin with, and its score."""
        for text, score in scores[0].items():
            if text != ANY_SYLLABLE:
                yield text, score + self._syllable_scores.get(text, self._unlisted_score)
        for word, score in _words_at(scores, self._words):
            yield word, score + self._word_scores[word]
        for word, score in _words_at(scores, likely) if likely.words else ():
            yield word, score + _score(_CHANCE_OF_A_LIKELY_WORD)


def _spans(length: int) -> Iterator[tuple[int, int]]:
    return combinations(range(length + 1), 2)


def _score(chance: float) -> float:
    return _TRUST_IN_WORDS * log(chance)


def _words_at(scores: Sequence[dict[str, float]], words: WordSet) -> Iterator[tuple[str, float]]:
    """The words that the print may begin with, each with the recogniser's score."""
    growing = [("", 0.0)]
    for position, following in enumerate(scores):
        # Where the print is a blot, two syllables before it may tell which word this is.
        blot = following.get(ANY_SYLLABLE) if position >= 2 else None
        growing = [
            (word + text, score + more)
            for word, score in growing
            for text in (following.keys() & words.beginnings[word] if blot is None else words.beginnings[word])
            if (more := following.get(text, blot)) is not None
        ]
        if not growing:
            return
        yield from sorted((word, score) for word, score in growing if word in words.words)


@cache
def _row_speller() -> Speller:
    """Places are left out: so many short words would bend the names of goods."""
    cues = vocabulary.every_word(vocabulary.CUES)
    return Speller({*LEXICON, *LABELS.words, *cues, *(vocabulary.NAME_WORDS - vocabulary.ALL_PLACES)})


@lru_cache(maxsize=512)
def _spelling(chars: tuple[Char, ...]) -> list[Spelt]:
    choices = [options(char, with_lookalikes=char.confidence < _SURE) for char in chars]
    return _row_speller().spell(choices)


def respelt(row: Row) -> Row:
    places = [at for at, mark in enumerate(row.marks) if not mark.char.text.isspace()]
    chars = tuple(row.marks[at].char for at in places)
    if not any(is_syllable(char.text) and (char.runners_up or char.confidence < _SURE) for char in chars):
        return row
    marks = list(row.marks)
    for at, char, spelt in zip(places, chars, _spelling(chars), strict=True):
        if spelt.text != char.text and spelt.is_in_a_word:
            marks[at] = marks[at]._replace(char=char._replace(text=spelt.text))
    return replace(row, marks=tuple(marks))
