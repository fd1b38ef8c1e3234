"""Pasted card messages as a list, with a row for each message whether or not it could be read."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from extraction.statements.limits import MAX_MESSAGE_TEXT, refusal
from extraction.statements.opening.delimited import DELIMITERS
from extraction.statements.opening.message_fields import (
    MOMENT,
    RUNNING_TOTAL,
    is_a_field,
    is_an_aside,
    names_a_card,
    read_message,
    take_amounts,
)

SHEET_NAME = "card_messages"
HEADER = ["문자일시", "카드사", "카드번호", "가맹점명", "금액", "구분", "거래통화", "해외이용금액"]
UNREAD = "읽지 못함"  # as 구분; a row with nothing but text would be passed over as a note

_SAMPLE = 5_000  # characters that tell messages from a table
_SAMPLED_MESSAGES = 5
_LONGEST_MESSAGE = 2_000  # characters; a long text message holds 1,000 in Korean
_MOST_LINES_OF_ONE = 40
_LONGEST_LABEL = 12
_FEWEST_LABELS = 3
_START = "\x1e"
_SENDER_MARK = re.compile(r"[\[(] ?(?:web|국외|국제|해외) ?발신 ?[\])]", re.IGNORECASE)
# KakaoTalk starts a copied message with "[신한카드] [오후 1:24]" or "2026. 3. 4. 오후 1:24, 신한카드 :".
_CHAT_PREFIX = re.compile(
    r"^(?:\[[^\]\n]{1,30}\] \[오[전후] \d{1,2}:\d\d\]"
    r"|20\d\d[년.] \d{1,2}[월.] \d{1,2}[일.] 오[전후] \d{1,2}:\d\d, .{1,30}? :)",
    re.MULTILINE,
)
_CHAT_FURNITURE = re.compile(r"[- ]*20\d\d년 \d{1,2}월 \d{1,2}일 .요일[- ]*|.* 님과 카카오톡 대화|저장한 날짜 ?:.*")
_SAYS_PAYMENT = re.compile("승인|취소|일시불|누적")


@dataclass
class _Draft:
    """The lines of one message, as far as they have been gathered."""

    lines: list[str] = field(default_factory=list)
    has_moment: bool = False
    has_amount: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def is_complete(self) -> bool:
        return (
            self.has_moment and self.has_amount and len(self.text) <= _LONGEST_MESSAGE and bool(read_message(self.text))
        )


def are_messages(text: str) -> bool:
    """A table can hold the same words, but it has a header above them."""
    sample = text[:_SAMPLE]
    above, *marked = _SENDER_MARK.split(sample)
    if any(map(_is_header, above.splitlines())):
        return False
    if marked:
        return True
    return any(map(_is_like_a_message, islice(_messages(sample), _SAMPLED_MESSAGES)))


def rows_of(text: str) -> list[list[str]]:
    if len(text) > MAX_MESSAGE_TEXT:
        raise refusal("too_many_messages")
    return [HEADER, *map(_row, _messages(text))]


def _is_header(line: str) -> bool:
    cells = [cell.strip('" ') for cell in re.split(f"[{DELIMITERS}]", line)]
    labels = [cell for cell in cells if 0 < len(cell) <= _LONGEST_LABEL]
    return len(labels) >= _FEWEST_LABELS and not re.search(r"\d\d", line)


def _is_like_a_message(text: str) -> bool:
    text = text[:_LONGEST_MESSAGE]
    return bool(read_message(text) or (names_a_card(text) and _SAYS_PAYMENT.search(text) and take_amounts(text)[0]))


def _messages(text: str) -> Iterator[str]:
    """A sender's mark always starts a message. People also paste them with no marks, a line or a paragraph each."""
    text = "\n".join(" ".join(line.split()) for line in unicodedata.normalize("NFKC", text).splitlines())
    text = "".join(char for char in text if char.isprintable() or char == "\n")
    for marked in _SENDER_MARK.sub(_START, _CHAT_PREFIX.sub(_START, text)).split(_START):
        lines = [line[: _LONGEST_MESSAGE + 1].strip(' "') for line in marked.split("\n")]
        lines = [line for line in lines if not _CHAT_FURNITURE.fullmatch(line)]
        yield from (message for message in _unmarked(lines) if re.search(r"\w", RUNNING_TOTAL.sub("", message)))


def _unmarked(lines: list[str]) -> Iterator[str]:
    """A message has one date and one amount, so the next starts where either repeats, or a card is named again.

    An empty line or a running total ends a message only if it can be read by then: a notice in KakaoTalk has empty
    lines inside it, and one issuer puts the seller after the running total.
    """
    draft = _Draft()
    is_after_break = False
    for line in lines:
        if not line:
            is_after_break = True
            continue
        own = "" if is_an_aside(line) else RUNNING_TOTAL.sub("", line)
        has_moment = bool(MOMENT.search(own))
        has_amount = bool(take_amounts(MOMENT.sub("\n", own))[0])
        repeats = (has_moment and draft.has_moment) or (has_amount and draft.has_amount)
        opens = names_a_card(own) and (draft.has_moment or draft.has_amount) and names_a_card(draft.text)
        follows = is_after_break and bool(own) and not is_a_field(own) and draft.is_complete()
        starts_another = repeats or (opens and not is_a_field(own)) or follows
        if starts_another or len(draft.lines) >= _MOST_LINES_OF_ONE:
            yield draft.text
            draft = _Draft()
        draft.lines.append(line)
        draft.has_moment |= has_moment
        draft.has_amount |= has_amount
        is_after_break = bool(RUNNING_TOTAL.search(line))
    yield draft.text


def _row(text: str) -> list[str]:
    message = read_message(text) if len(text) <= _LONGEST_MESSAGE else None
    if message is None:
        return ["", "", "", text[:_LONGEST_MESSAGE], "", UNREAD, "", ""]
    start = [message.moment, message.issuer, message.card_number, message.seller]
    number, currency = message.amount.number, message.amount.currency
    if currency == "KRW":
        return [*start, number, message.status, "", ""]
    return [*start, "", message.status, currency, number]
