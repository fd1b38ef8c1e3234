"""An e-mail's subject is laid out under its text, and may be in another language: whoever forwards it can change it."""

from collections.abc import Sequence

from extraction.notices import SUBJECT_LABEL
from extraction.reader.rows import Row


def split_off_subject(rows: Sequence[Row]) -> tuple[list[Row], str]:
    """The paper's own rows, and the subject. That runs from its label to the end of the page."""
    own: list[Row] = []
    subject: list[Row] = []
    for row in rows:
        goes_on = bool(subject) and subject[-1].page_index == row.page_index
        if goes_on or row.text.startswith(SUBJECT_LABEL):
            subject.append(row)
        else:
            own.append(row)
    return own, " ".join(row.text for row in subject)
