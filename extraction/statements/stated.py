"""The counts and totals that a file states in its titles, its summaries and its last lines."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from extraction.statements import amounts, cells, titles
from extraction.statements.labels import Columns, label

Measure = Literal["count", "net", "sum", "withdrawal", "deposit"]


class Figure(NamedTuple):
    measure: Measure  # "sum" may or may not take cancellations off
    value: int
    is_firm: bool = True  # False: it may be about something else, so it proves a reading but never fails one


_LABELS: tuple[tuple[Measure, re.Pattern[str]], ...] = (
    ("count", re.compile(r"(총|전체|합계)?(조회|거래|이용|사용|승인)?건수(합계)?|정상(승인)?건수")),
    ("net", re.compile(r"정상(승인)?금액|순(이용|사용|승인)금액")),
    ("withdrawal", re.compile(r"(총(출금|지급)(금?액)?|(출금|지급)(금?액)?(합계|총액))(금액)?")),
    ("deposit", re.compile(r"(총입금(금?액)?|입금(금?액)?(합계|총액))(금액)?")),
    ("sum", re.compile(r"총?(이용|사용|승인|거래)?(금액)?합계(금액)?|총(이용|사용|승인|거래)?금액|총액|총계")),
)
_BRACKETS = re.compile(r"\([^()]*\)|[^\w/]")
_IN_ONE_CELL = re.compile(r"([가-힣][가-힣 ]{1,12}?) ?:? ?(-?\d[\d,]*)(?![\d./-]) ?[건원]?")
_NOTICE = re.compile("니다|까지|초과|이상|이내|최대")
_BOTH = re.compile(r"(\d[\d,]*) ?[원건]? ?/ ?-?(\d[\d,]*) ?[원건]?")
_COUNT = re.compile(r"(\d[\d,]*) ?건")
_GRAND_TOTAL = re.compile(r"\W*(총|전체)?(합계|총계|계|total)(금액|소계)?\W*([\d,]+건\W*)?|\W*총:?[\d,]+건.*")
_MOST_SUMMARY_ROWS = 6


def in_titles(lines: titles.Lines) -> Iterator[Figure]:
    """A figure follows its label in the same cell, or in the next, or stands under it in a summary table."""
    for index, line in enumerate(lines):
        for column, cell in enumerate(line):
            if not cell or len(cell) > 200:
                continue
            for words, figure in _IN_ONE_CELL.findall(cells.plain(cell)):
                name = "건수" if words.strip() == "총" and "건" in cell else words
                yield from _labelled(name, [figure], is_firm=not _NOTICE.search(cell))
            after = [each for each in line[column + 1 :] if each]
            if label(cell).startswith("정상/취소"):
                yield from _normal_and_cancelled(cell, after)
            elif after and _number(after[0]) is not None:
                yield from _labelled(cell, after[:1], is_firm=not (after[1:] and _number(after[1]) is not None))
            elif not any(_number(each) is not None for each in line):
                below = lines[index + 1 : index + 1 + _MOST_SUMMARY_ROWS]
                yield from _labelled(cell, [each[column] for each in below if column < len(each)])


def in_total_line(line: Sequence[str], columns: Columns) -> Iterator[Figure]:
    """The figures of a line such as "총 5건 | 178,210". A subtotal's are not firm."""
    words = [cell for cell in line if cell and titles.is_total(cell)]
    if not words:
        yield from (figure._replace(is_firm=False) for figure in in_titles([line]))
        return
    is_firm = all(_GRAND_TOTAL.fullmatch(label(cell)) for cell in words)
    if count := next(filter(None, map(_COUNT.search, line)), None):
        yield Figure("count", int(count[1].replace(",", "")), is_firm)
    in_columns: dict[str, Measure] = {"amount": "sum", "withdrawal": "withdrawal", "deposit": "deposit"}
    for role, measure in in_columns.items():
        if role not in columns:
            continue
        # Merged cells can move a total out of its column.
        for column, cell in enumerate(line):
            if value := amounts.optional(cell):
                yield Figure(measure, value, is_firm and column == columns[role])


def _labelled(words: str, texts: Sequence[str], *, is_firm: bool = True) -> Iterator[Figure]:
    """Where a summary has a row for each kind of use, the table may be any of them or all."""
    name = _BRACKETS.sub("", label(words))
    measure = next((measure for measure, pattern in _LABELS if pattern.fullmatch(name)), None)
    values = [value for text in texts if (value := _number(text)) is not None]
    if measure and values and not re.search(r"\$|usd", words, re.IGNORECASE):
        yield from (Figure(measure, value, is_firm) for value in dict.fromkeys([sum(values), *values]) if value)


def _normal_and_cancelled(words: str, texts: Sequence[str]) -> Iterator[Figure]:
    """As in "정상/취소(금액) | 국내 | 110,700 / 22,000"."""
    if both := next(filter(None, map(_BOTH.fullmatch, texts)), None):
        normal, cancelled = (int(part.replace(",", "")) for part in both.groups())
        if "건" in words:
            yield Figure("count", normal + cancelled, is_firm=False)
        else:
            yield Figure("net", normal - cancelled)
            yield Figure("net", normal, is_firm=False)


def _number(text: str) -> int | None:
    return amounts.optional(text.removesuffix("건").strip())
