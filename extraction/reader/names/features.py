"""What speaks for and against a candidate being the seller's name. No feature decides alone: see ``weights.txt``."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import median

from rapidfuzz import fuzz

from extraction.reader.names import vocabulary
from extraction.reader.names.candidates import Candidate
from extraction.reader.names.fields import PHONE, Field, Label, is_like_an_address, label_likeness, labels_in
from extraction.reader.names.numbers import HYPHENATED
from extraction.reader.names.parties import AGENTS, Party, party_at
from extraction.reader.names.vocabulary import CUES, SHOP_WORDS, WordSet, chains_in, is_like_a_person
from extraction.reader.rows import GAP, Row
from extraction.reader.wording import LEXICON, Words, hangul, jamo, letters

Features = dict[str, float]

HEAD_ROWS = 14
_SAME_PRINT = 80  # per cent of jamo
_TITLES = Words([*CUES["title"], *CUES["seller heading"], *CUES["other party heading"]])
_PAPER_WORDS = WordSet([*CUES["paper word"], *CUES["title"]])
_NAME_WORDS = WordSet(vocabulary.NAME_WORDS - vocabulary.ALL_PLACES)
_TRADES = WordSet(word for trade in ("meal", "supplies", "transport", "other") for word in SHOP_WORDS[trade])
_COMPANY_WORDS = WordSet(SHOP_WORDS["company"])
_GOODS = WordSet(word for word, section in LEXICON.items() if section != "any")
_WHEREABOUTS = WordSet([*vocabulary.ALL_PLACES, *SHOP_WORDS["branch"]])
_COMPANY_MARK = re.compile(r"\([주유사재]\)|^주\)|\(주$|㈜")
_MONEY = re.compile(r"[0-9][,.][0-9]{3}(?![0-9])|[0-9]\s?원(?![가-힣])")
_DATE_OR_TIME = re.compile(r"[0-9]{2}\s?[-./년]\s?[0-9]{1,2}\s?[-./월]\s?[0-9]{2}(?![0-9])|[0-9]:[0-9]{2}")


@dataclass(frozen=True)
class Paper:
    rows: Sequence[Row]
    body: int  # the first row of items or amounts
    number_row: int | None  # of the seller's business number, if it could be read

    @cached_property
    def anchor(self) -> int | None:
        """The row of the business number. One that cannot be read still shows where the seller's details are."""
        if self.number_row is not None:
            return self.number_row
        return next((row.index for row in self.rows if HYPHENATED.search(row.text) or _has(row, Field.NUMBER)), None)

    @cached_property
    def usual_height(self) -> float:
        return median(row.height for row in self.rows)

    def row(self, index: int) -> Row | None:
        return self.rows[index] if 0 <= index < len(self.rows) else None

    def rows_worth_a_look(self) -> list[Row]:
        """The head, and further down the rows with some sign of a name. This only saves time."""
        return [row for row in self.rows if row.index < HEAD_ROWS or self._has_sign_of_a_name(row)]

    def _has_sign_of_a_name(self, row: Row) -> bool:
        neighbours = self.rows[row.index - 1 : row.index + 1]
        if any(_has(each, Field.NAME, Field.LOOSE_NAME, Field.PERSON) for each in neighbours):
            return True
        if _MONEY.search(row.text):
            return False
        is_near_number = self.anchor is not None and abs(row.index - self.anchor) <= 3
        return is_near_number or bool(PHONE.search(row.text) or chains_in(row.text)) or _is_company(row.text)


def describe(candidate: Candidate, paper: Paper, others: Sequence[Candidate]) -> Features:
    """Each feature's value, from 0 to 1.

    "달빛커피 성수점", printed large on the first row and just above the business number, is a branch, has a trade's
    word, is tall and is just above the number. In "상호: 해피카드 문구" the name has a receipt's word, 카드,
    which counts against it; but it follows a name's label, which counts for more.
    """
    text = text_features(candidate.text)
    labels = _label_features(candidate)
    is_named = labels["follows a name's label"] or labels["is under a name's label"]
    party = party_at(paper.rows, candidate.row, candidate.start)
    return {
        "is a candidate": 1,
        **text,
        **labels,
        **_cut_features(candidate),
        **_place_features(candidate, paper),
        "is faintly read": min(1.0, 2 * (1 - candidate.row.confidence(candidate.start, candidate.stop))),
        "is printed twice": bool(other_prints(candidate, others)),
        "is under a heading for the seller": party is Party.SELLER,
        "is under a heading for another party": party is Party.OTHER,
        "is like a person's name, under a name's label": text["is like a person's name"] * is_named,
        "is below the first amount, with a name's label": is_named and candidate.row.index >= paper.body,
        "has a receipt's words, under a name's label": text["has a receipt's words"] * is_named,
    }


def other_prints(candidate: Candidate, others: Sequence[Candidate]) -> list[Candidate]:
    spelling = jamo(candidate.letters)
    return [
        other
        for other in others
        if other.row is not candidate.row and fuzz.ratio(spelling, jamo(other.letters), score_cutoff=_SAME_PRINT)
    ]


def is_branch_alone(text: str) -> bool:
    """As 역삼점 is, or 성수역2호점; 달토끼 역삼점 and 고래반점 name a shop."""
    packed = hangul(text)
    if not packed.endswith("점") or chains_in(text) or _TRADES.within(text):
        return False
    unexplained = len(packed) - sum(map(len, _WHEREABOUTS.within(packed)))
    return unexplained <= (2 if len(packed) > 3 else 3) and not re.match(r"\D\S* ", text)


def _is_company(text: str) -> bool:
    return bool(_COMPANY_MARK.search(text) or _COMPANY_WORDS.within(text))


def _above(value: float, floor: float) -> float:
    """From 0 at the floor to 1 at 1."""
    return max(0.0, (value - floor) / (1 - floor))


@lru_cache(maxsize=2048)
def text_features(text: str) -> Features:
    packed = letters(text)
    syllables = hangul(text)
    words = text.split()
    inked = "".join(words)
    chains = chains_in(text)
    return {
        "is a branch": text.rstrip(")").endswith("점"),
        "is a branch alone": is_branch_alone(text),
        "is a company": _is_company(text),
        "has a chain's name": bool(chains),
        "is a chain's name and no more": packed in chains,
        "has a trade's word": bool(_TRADES.within(text)),
        "is made of words that names have": _NAME_WORDS.share(text),
        "has a place's name": bool(_WHEREABOUTS.within(text)),
        "is made of goods": _GOODS.share(text),
        "is a place and no more": packed in vocabulary.ALL_PLACES,
        "names a gateway or a card company": bool(AGENTS.within(text)),
        "is like a title": _above(_TITLES.nearest(packed)[1], 0.5),
        "is like a label": _above(label_likeness(text), 0.5),
        "has a receipt's words": bool(_PAPER_WORDS.within(text)),
        "is made of a receipt's words": _PAPER_WORDS.share(text),
        "ends as a sentence": any(hangul(part).endswith(tuple(CUES["sentence ending"])) for part in text.split(".")),
        "is like an address": is_like_an_address(text),
        "is like a person's name": is_like_a_person(text),
        "is three syllables with a surname first": len(packed) == 3 and packed[0] in vocabulary.PEOPLE["surnames"],
        "ends in a person's name": len(words) > 1 and is_like_a_person(words[-1]),
        "has no Hangul": not syllables,
        "mixes stray Latin letters with Hangul": bool(
            syllables and re.search("(?<![A-Za-z])[a-z]{1,2}(?![a-z])", text)
        ),
        "is made of digits": sum(char.isdigit() for char in inked) / len(inked),
        "has stray marks": bool(re.search(r"[^\w\s()&.,'㈜-]|_", text)),
        "has a bracket without its partner": text.count("(") != text.count(")"),
        "is very short": len(packed) + len(syllables) <= 4,
        "is long": min(1.0, max(0, len(packed) + len(syllables) - 24) / 24),
        "has over three words": len(words) > 3,
    }


def _label_features(candidate: Candidate) -> Features:
    label = candidate.label if candidate.follows_its_label else None
    field = label.field if label and label.likeness else None
    above = candidate.label_above.field if candidate.label_above and not label else None
    earlier_labels = [each for each in labels_in(candidate.row) if label and each.stop <= label.start]
    is_later_in_a_field = candidate.label is not None and not label
    return {
        "follows a name's label": field is Field.NAME,
        "follows a name's label that is misread": 1 - _above(label.likeness, 0.6)
        if label and field is Field.NAME
        else 0,
        "follows a loose name's label": field is Field.LOOSE_NAME,
        "follows a person's label": field is Field.PERSON,
        "follows the buyer's label": field is Field.BUYER,
        "follows an address's label": field is Field.ADDRESS,
        "follows a number's label": field in (Field.NUMBER, Field.PHONE),
        "follows another label": field is Field.OTHER,
        "follows an unknown label": label is not None and field is None,
        "follows the row's second name label": any(each.field is Field.NAME for each in earlier_labels),
        "follows a label inside a sentence": label is not None and _is_inside_a_sentence(label, candidate.row),
        "comes later in a field": is_later_in_a_field,
        "is under a name's label": above is Field.NAME,
        "is under a loose name's label": above is Field.LOOSE_NAME,
        "is under another label": above not in (None, Field.NAME, Field.LOOSE_NAME),
    }


def _is_inside_a_sentence(label: Label, row: Row) -> bool:
    """As 매장 is in "일부 매장 제외"."""
    return not label.is_closed and bool(hangul(row.text[: label.start].rpartition(GAP)[2]))


def _cut_features(candidate: Candidate) -> Features:
    """Whether it begins and ends where a name would."""
    row = candidate.row
    inside = [label for label in labels_in(row) if candidate.start <= label.start < candidate.stop]
    before = row.text[candidate.stretch[0] : candidate.start]
    after = row.text[candidate.stop : candidate.stretch[1]]
    cells = row.text[candidate.start : candidate.stop].split(GAP)
    has_open_label_before = candidate.follows_its_label and bool(letters(before))
    return {
        "is cut from a title": _above(_TITLES.nearest(letters(row.text[slice(*candidate.stretch)]))[1], 0.5),
        "is cut from a longer name": bool(re.match(r"[\w(]", after) or re.search(r"[\w)]$", before)),
        "holds a label": bool(inside),
        "begins with a label": any(label.start == candidate.start for label in inside),
        "ends with a label": any(label.stop >= candidate.stop for label in inside),
        "spans a wide gap": len(cells) > 1,
        "joins a logo to Hangul": len(cells) > 1 and len({bool(hangul(cell)) for cell in cells}) > 1,
        "joins a branch across a gap": len(cells) > 1 and cells[-1].endswith("점"),
        "leaves Hangul before it": bool(hangul(before)) and not has_open_label_before,
        "leaves Hangul after it": bool(hangul(after)),
        "leaves a receipt's words beside it": bool(_PAPER_WORDS.within(before + after)),
        "leaves a branch after it": hangul(after).endswith("점"),
        "is cut at a mere space": bool(re.match(r" \w", after) or re.search(r"\w $", before)),
        "begins its row": not row.text[: candidate.start].strip(),
        "is before a slash": row.text[candidate.stop :].lstrip().startswith("/"),
        "is in square brackets": before.rstrip().endswith(("[", "<")) or after.lstrip().startswith(("]", ">")),
    }


def _has(row: Row | None, *fields: Field) -> bool:
    return row is not None and any(label.field in fields for label in labels_in(row))


def _is_address(row: Row | None) -> bool:
    return row is not None and (is_like_an_address(row.text) or _has(row, Field.ADDRESS))


def _has_phone(row: Row | None) -> bool:
    return row is not None and (bool(PHONE.search(row.text)) or _has(row, Field.PHONE))


def _place_features(candidate: Candidate, paper: Paper) -> Features:
    row = candidate.row
    above = paper.row(row.index - 1)
    below = paper.row(row.index + 1)
    rows_above_number = None if paper.anchor is None else paper.anchor - row.index
    is_near_number = rows_above_number is not None and abs(rows_above_number) <= 3
    return {
        "is on the first row": row.index == 0,
        "is far from the top": min(row.index, HEAD_ROWS) / HEAD_ROWS,
        "is below the first amount": row.index >= paper.body,
        "is below the first amount, near the business number": row.index >= paper.body and is_near_number,
        "is on the last rows": row.index >= max(len(paper.rows) - 4, paper.body),
        "is tall": row.height > 1.3 * paper.usual_height,
        "shares the business number's row": rows_above_number == 0,
        "is just above the business number": rows_above_number == 1,
        "is a little above the business number": rows_above_number in (2, 3),
        "is just below the business number": rows_above_number == -1,
        "is far from the business number": rows_above_number is not None and not is_near_number,
        "shares its row with a telephone": _has_phone(row),
        "shares its row with an address": _is_address(row),
        "shares its row with a date": bool(_DATE_OR_TIME.search(row.text)),
        "shares its row with an amount": bool(_MONEY.search(row.text)),
        "is above an address": _is_address(below),
        "is above a telephone": _has_phone(below),
        "is above an amount": below is not None and bool(_MONEY.search(below.text)),
        "is below an address": _is_address(above),
    }
