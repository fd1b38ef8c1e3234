"""The headers that a forwarded or answered e-mail repeats in its text. Their date and sender are not the purchase's."""

import re
from itertools import groupby

from extraction.imaging.text_pages import TextRow

_MARK = re.compile(
    r"(forwarded|original) message|(전달된|원본) (메시지|메일)|님이 작성:$|^On .* wrote:$", re.IGNORECASE
)
_SENDER = re.compile(r"(from|보낸 ?사람) ?:", re.IGNORECASE)
_SUBJECT = re.compile(r"(subject|제목) ?:", re.IGNORECASE)
_OTHER_HEADER = re.compile(r"(to|cc|reply-to|sent|date|받는 ?사람|참조|(보낸 ?|받은 ?)?(날짜|시간)) ?:", re.IGNORECASE)


def without_quoted_headers(rows: list[TextRow]) -> tuple[list[TextRow], list[str]]:
    """The other rows, and the subjects that the headers named.

    An invoice has "From:", "To:" and "Date:" too. A run of such rows is an e-mail's only if it has a mark such as
    "Forwarded message", or both a sender and a subject: Outlook draws a line instead of a mark.
    """
    kept: list[TextRow] = []
    subjects: list[str] = []
    for _may_be_headers, grouped in groupby(rows, _may_be_header):
        run = list(grouped)
        texts = [" ".join(row) for row in run]
        named = [text[label.end() :] for text in texts if (label := _SUBJECT.match(text))]
        if any(map(_MARK.search, texts)) or (named and any(map(_SENDER.match, texts))):
            subjects += named
        else:
            kept += run
    return kept, subjects


def _may_be_header(row: TextRow) -> bool:
    text = " ".join(row)
    return bool(_MARK.search(text)) or any(label.match(text) for label in (_SENDER, _SUBJECT, _OTHER_HEADER))
