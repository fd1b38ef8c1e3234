"""The seller's business number: ten digits that pass the checksum, and are not a gateway's or the buyer's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction import business_number
from extraction.reader.figures import digit_readings, digits_in
from extraction.reader.names.fields import Field, label_above, labels_in
from extraction.reader.names.parties import AGENTS, Party, party_at
from extraction.reader.names.vocabulary import CUES, WordSet
from extraction.reader.rows import Row

HYPHENATED = re.compile(
    r"(?<![0-9])(?<![0-9]-)(?:[0-9]\s?){3}[-_.~]{1,2}\s?(?:[0-9]\s?){2}[-_.~]{1,2}\s?(?:[0-9]\s?){4}[0-9](?![0-9])"
)
_RUN_TOGETHER = re.compile(r"(?<![0-9*])(?<![0-9]-)[0-9]{3}[-\s]{0,2}[0-9]{2}[-\s]{0,2}[0-9]{5}(?![0-9*]|-[0-9])")
_LETTER_AMONG_DIGITS = re.compile(r"(?<=[-0-9][-0-9 ])[OoDQIl|SBGZ](?=[-0-9 ][-0-9 ])")
_AS_DIGITS = str.maketrans("OoDQIl|SBGZ", "00001115862")
_OTHER_NUMBERS = WordSet(CUES["not a business number"])
_HEAD_ROWS = 12  # further down, ten bare digits are more often some other number
_CLEAR_LEAD = 10  # how many times likelier than the next one a mended reading must be


@dataclass(frozen=True)
class Sighting:
    row: Row
    start: int
    stop: int
    number: str | None  # None if no reading passes the checksum
    is_mended: bool
    is_announced: bool  # by a label, or by its hyphens
    party: Party

    @property
    def merit(self) -> tuple[int, bool, bool]:
        return self.party, self.is_announced, not self.is_mended


def sightings(rows: Sequence[Row]) -> Iterator[Sighting]:
    for row in rows:
        text = _LETTER_AMONG_DIGITS.sub(lambda match: match[0].translate(_AS_DIGITS), row.text)
        for match in (*HYPHENATED.finditer(text), *_RUN_TOGETHER.finditer(text)):
            start, stop = match.span()
            is_announced = match.re is HYPHENATED or _is_labelled(rows, row, start)
            if not is_announced and (row.index > _HEAD_ROWS or _OTHER_NUMBERS.within(text[:start])):
                continue
            readings = digit_readings(digits_in(row, start, stop, text))
            as_read = re.sub("[^0-9]", "", match[0])
            number = as_read if business_number.is_valid(as_read) else _mended(readings) if is_announced else None
            party = Party.OTHER if AGENTS.within(text[:start]) else party_at(rows, row, start)
            yield Sighting(row, start, stop, number, number != as_read, is_announced, party)


def _is_labelled(rows: Sequence[Row], row: Row, start: int) -> bool:
    labels = [label for label in labels_in(row) if label.stop <= start]
    if not labels and row.index > 0 and (above := label_above(rows[row.index - 1], row.marks[start].x)):
        labels = [above]
    return any(label.field is Field.NUMBER for label in labels)


def _mended(readings: Sequence[tuple[str, float]]) -> str | None:
    """One wrong number in ten passes the checksum, so a runner-up is taken only if no other that fits comes near it."""
    valid = [(number, chance) for number, chance in readings if business_number.is_valid(number)]
    if not valid or (len(valid) > 1 and valid[0][1] < _CLEAR_LEAD * valid[1][1]):
        return None
    return valid[0][0]
