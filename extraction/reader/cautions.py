"""Reasons to ask about a paper whose figures all add up."""

from collections.abc import Iterator, Sequence

from extraction.findings import Finding, finding
from extraction.notices import tells_of_no_payment, tells_of_reversal
from extraction.reader.foreign import may_be_foreign
from extraction.reader.nature import oddities
from extraction.reader.rows import Row
from extraction.reader.subject import split_off_subject
from extraction.reading import Reading
from extraction.schema import ReceiptV3
from extraction.validation import amount_to_book

_HEADING_ROWS = 8


def with_cautions(reading: Reading, rows: Sequence[Row]) -> Reading:
    doubts = list(reading.doubts)
    for caution in _cautions(reading.receipt, rows):
        if all(doubt.code != caution.code for doubt in doubts):
            doubts.append(caution)
    return reading.model_copy(update={"doubts": doubts})


def _cautions(receipt: ReceiptV3, rows: Sequence[Row]) -> Iterator[Finding]:
    own_rows, subject = split_off_subject(rows)
    headings = [subject, *(row.text for row in own_rows[:_HEADING_ROWS])]
    if receipt.kind == "purchase" and any(map(tells_of_reversal, headings)):
        yield finding("kind_unclear")
    if any(map(tells_of_no_payment, headings)):
        yield finding("not_a_payment")
    won = amount_to_book(receipt)
    if won and may_be_foreign(won, own_rows):
        yield finding("foreign_currency")
    if won and subject and own_rows:  # a subject in Korean does not make the paper Korean
        yield from oddities(own_rows, machine_made=True)
