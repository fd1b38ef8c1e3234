"""The seller's name and business number; never the card company's, the payment agent's or the buyer's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from extraction import business_number
from extraction.geometry import Box
from extraction.reader.dates import has_date
from extraction.reader.figures import digit_readings, digits_in, figures_in
from extraction.reader.item_table import is_header
from extraction.reader.labels import SURE, meaning_of
from extraction.reader.rows import Row
from extraction.reader.trades import CHAINS, TRADE_WORDS
from extraction.reader.wording import Words, hangul, letters

_HYPHENATED = re.compile(
    r"(?<![0-9])(?<![0-9]-)(?:[0-9] ?){3}[-_.~]\s?(?:[0-9] ?){2}[-_.~]\s?(?:[0-9] ?){4}[0-9](?![0-9])"
)
_LOOSE = re.compile(r"(?<![0-9*])(?<![0-9]-)[0-9]{3}[- ]?[0-9]{2}[- ]?[0-9]{5}(?![0-9*]|-[0-9])")
_NUMBER_LABEL = Words("사업자 등록번호 사업자번호 사업자등록번호 biz")
_OTHER_NUMBER = re.compile(r"승인|가맹점?번호|가맹점?no|단말|카드|전화|tel|주문|전표|결제|회원|식별|계좌|tid|cat")
_THIRD_PARTY = re.compile(
    r"대[행앵]|공급받는|받는자|구매자|매입사|카드사|van|pg사|정보통신|페이먼츠|이니시스|파이낸셜|여신금융"
)
_NAME_LABELS = Words(
    "상호 상호명 매장명 가맹점명 가맹점 점포명 점명 상점명 업체명 판매자 판매자상호 판매자명 판매처 사업장명 업소명 "
    "상호법인명 법인명 약국명 가게명 가게 매장 지점명 역사명 스토어명 이용가맹점 사용처 이용상점 공급자 회사명 "
    "주유소명 merchant store"
)
_OTHER_FIELDS = Words(
    "상품명 품명 거래처명 대표자 대표자명 대표이사 사업자 주소 전화번호 결제방식 결제방법 결제수단 거래일시 판매일자 "
    "판매원 판매일 카드명 카드사 성명 담당자"
)
_NEXT_FIELD = re.compile(
    r"[\s(\[/]*(?:대\s*표\s*(?:자|:|$)|성\s*명|사\s*업\s*자|T\s?E\s?L|[Tt]el|전\s*화|\bT\s?[:.]|☎|상\s*호|주\s*소|POS"
    r"|\(?0[0-9]{1,2}\s?[-)]\s?[0-9]{3}|\(0[0-9]{4}|1[0-9]{3}-[0-9]{4}|[0-9]{3}-?[0-9]{2}-?[0-9]{5}|20[0-9]{2}[-./][0-9]|\s/|#[0-9])"
)
_TITLES = Words(
    "영수증 전자영수증 매출전표 신용카드매출전표 신용카드전표 카드영수증 신용승인 고객용 회원용 가맹점용 보관용 "
    "현금영수증 현금소득공제 현금지출증빙 거래명세서 세금계산서 전자세금계산서 계산서 주문서 재발행 주문번호 "
    "대기번호 거래확인증 결제정보 상세내역 이용내역 자세히보기 결제완료 주문내역 주문상세 결제내역 매장식사 포장 "
    "승인 구매영수증 receipt ereceipt 대표자 전화번호"
)
_NOT_A_NAME = re.compile(
    r"영수증|전표|니다|세요|교환|환불|지참|신고|포상금|경우|고객|"
    r"번호|카드|승인|테이블|담당|계산원|소득공제|지출증빙|www|http|\.com|lte|wifi|kiosk"
    r"|일자|일시|단가|조회|삭제|신청|^대표|^주소|^전화|^tel|^pos|^본사"
)
_ADDRESS = re.compile(
    r"(특별|광역|자치)[시도]|[가-힣]+[시도구군]\s.*[가-힣0-9](로|길|동|읍|면)\s?[0-9]|[가-힣](로|길)\s?[0-9]+|[0-9]+\s?[층총호]\b"
    r"|[가-힣][시군]\s[가-힣]+[읍면동구]\s"
    r"|^(서울|경기|인천|부산|대구|대전|광주|울산|강원|충[북남]|전[북남]|경[북남]|제주)[시도]?\s\S+[시구군]\b"
)
_COMPANY = re.compile(r"\(주\)|주\)|㈜|주식회사|\(유\)|유한회사|조합|공사")
_BARE_NAME_WEIGHTS = {
    "is text": 1.5,
    "confidence above 0.9": 4,
    "rows from the top, up to ten": -0.12,
    "shares its row with a date": -0.7,
    "is a branch": 1.5,
    "is a company": 1.2,
    "has a trade's word": 1.2,
    "is a chain": 1.2,
    "is next to the business number": 0.9,
    "is two rows from the business number": 0.4,
    "is above a telephone or an address": 0.6,
    "has a rank, as in 1등": -2,
    "is tall": 0.4,
    "has no Hangul": -0.7,
    "follows a label like a name's": 1.5,
    "follows another label": -1.5,
    "is very short": -0.8,
    "has over three words": -2.5,
}


@dataclass(frozen=True)
class Found:
    text: str
    row: Row
    start: int
    stop: int

    def box(self) -> Box:
        return self.row.box(self.start, self.stop)


def is_address(row: Row) -> bool:
    return bool(_ADDRESS.search(row.text))


def has_business_number(row: Row) -> bool:
    return bool(_HYPHENATED.search(row.text))


def _section(rows: Sequence[Row], row: Row, before: str) -> int:
    """1 under a heading for the seller, -1 under one for another party, else 0."""
    above = (letters(each.text) for each in reversed(rows[max(0, row.index - 5) : row.index]))
    for distance, text in enumerate((before, *above)):
        heading = distance < 2 or text.endswith("정보")
        if heading and re.match("판매자|공급자|이용상점|하위", text):
            return 1
        if heading and _THIRD_PARTY.search(text) and (distance != 1 or not before or text.endswith("정보")):
            return -1
    return 0


def find_business_number(rows: Sequence[Row]) -> tuple[Found | None, bool]:
    """The number, and whether one was seen that fails its checksum."""
    ranked: list[tuple[float, Found]] = []
    invalid = False
    for row in rows:
        for match in (*_HYPHENATED.finditer(row.text), *_LOOSE.finditer(row.text)):
            before = letters(row.text[: match.start()])
            labelled = bool(_NUMBER_LABEL.within(before)) or _NUMBER_LABEL.has(before, 0.7)
            labelled |= not before and row.index > 0 and "사업자" in rows[row.index - 1].packed
            announced = labelled or match.re is _HYPHENATED
            if not announced and (_OTHER_NUMBER.search(before) or row.index > 12):
                continue
            valid = [
                (text, chance)
                for text, chance in digit_readings(digits_in(row, *match.span()))
                if business_number.is_valid(text)
            ]
            # A misread digit is mended only when a single runner-up makes the checksum fit.
            if not valid or (valid[0][1] < 1 and (len(valid) > 1 or not announced)):
                invalid |= announced
                continue
            rank = 2 * announced + (valid[0][1] == 1) + 5 * _section(rows, row, before) - row.index / 50
            ranked.append((rank, Found(valid[0][0], row, *match.span())))
    rank, best = max(ranked, key=lambda each: each[0], default=(-9, None))
    return (best, False) if best and rank > -1 else (None, invalid)


def find_name(rows: Sequence[Row], body: int, number: Found | None) -> Found | None:
    """``body`` is the index of the first row of items or amounts."""
    ranked = [*_labelled_names(rows), *_bare_names(rows, body, number)]
    rank, best = max(ranked, key=lambda each: each[0], default=(0, None))
    if best is None or rank <= 0:
        return _chain_named_anywhere(rows)
    is_branch = best.text.endswith("점") and " " not in best.text and not CHAINS.within(best.text)
    logos = (row.text.strip() for row in rows[:8] if row.index < best.row.index and row.confidence() > 0.9)
    logo = next((text for text in logos if re.fullmatch(r"[A-Z][A-Z &']{3,}", text) and not _TITLES.has(text)), None)
    return Found(f"{logo} {best.text}", best.row, best.start, best.stop) if is_branch and logo else best


def _chain_named_anywhere(rows: Sequence[Row]) -> Found | None:
    """With the heading out of view, a chain still advertises itself at the foot."""
    named = [
        Found(word, row, at, at + len(word))
        for row in rows[-5:]
        for word in CHAINS.words
        if len(word) > 2 and (at := row.text.find(word)) >= 0
    ]
    return named[0] if named else None


def _cut(row: Row, start: int, stop: int) -> Found | None:
    """The name in a stretch of a row, up to the next field."""
    text = row.text[start:stop]
    start += len(text) - len(text.lstrip(" \t:;]|>*-_.,\"'"))
    if following := _NEXT_FIELD.search(row.text[start:stop]):
        stop = start + following.start()
    name = " ".join(row.text[start:stop].split()).strip(" :;[]|<>*-_,/\"'")
    if re.fullmatch(r"(\S ){2,}\S", name):
        name = name.replace(" ", "")
    return Found(name, row, start, stop) if len(letters(name)) >= 2 else None


def _labelled_names(rows: Sequence[Row]) -> Iterator[tuple[float, Found]]:
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        ends = [
            match.start()
            for match in re.finditer(r"[:\]\t ]|$", row.text)
            if len(letters(row.text[: match.start()])) <= 9
        ]
        # A form's side heading may stand before the label.
        starts = (0, row.text.find("\t") + 1)
        if _is_other_field(re.split(r"[\t:]", row.text)[0], 1):
            continue
        options = [
            (_NAME_LABELS.nearest(letters(row.text[start:end])), end) for start in starts for end in ends if start < end
        ]
        if not options:
            continue
        (label, likeness), end = max(
            options, key=lambda option: (option[0][1] >= 0.78, len(option[0][0]), option[0][1])
        )
        rest = letters(row.text[end:])
        if (
            likeness < 0.78
            or _is_other_field(row.text[:end], likeness)
            or re.match(r"번호|no|정보|주소|사업자|용|전화|식사|컵", rest)
            or "경우" in rest
        ):
            continue
        if len(label) == 2 and label != "상호" and not re.match(r"\s*[:\]\t]", row.text[end:]):
            continue
        if label == "법인명" and row.text[:end].rstrip().endswith(")"):
            continue  # the second line of 상호(법인명)
        tail = re.search(r"\t(?=\S\S)", row.text[end + 4 :])
        found = _cut(
            row,
            end,
            end + 4 + tail.start()
            if tail and len(letters(row.text[end : end + 4 + tail.start()])) > 1
            else len(row.text),
        )
        # A form may repeat the label in English and put the value underneath.
        if (
            not rest
            or re.fullmatch(".?상호", rest)
            or re.fullmatch("[a-z]*name[a-z]*", letters(found.text if found else ""))
        ):
            value = below.text.split("\t")[0] if below and label != "가맹점" else ""
            found = _cut(below, 0, len(value)) if below and value and not _is_other_text(value) else None
        if (
            found
            and not re.search("[0-9]{6}", found.text)
            and not _THIRD_PARTY.search(letters(found.text))
            and not _TITLES.has(found.text)
        ):
            weak = label in ("회사명", "매장", "공급자", "지점명")
            if not ((weak or likeness < 1) and _ADDRESS.search(found.text)):
                yield (
                    (4 if weak else 8)
                    + 3 * _section(rows, row, label)
                    + found.row.confidence(found.start, found.stop)
                    - row.index / 30,
                    found,
                )


def _is_other_field(text: str, likeness: float = 0.8) -> bool:
    return _OTHER_FIELDS.has(text, likeness)


def _is_other_text(text: str) -> bool:
    packed = letters(text)
    return bool(
        _NOT_A_NAME.search(packed)
        or _THIRD_PARTY.search(packed)
        or _ADDRESS.search(text)
        or _TITLES.has(packed, 0.7)
        or _NAME_LABELS.has(packed)
        or _is_other_field(packed)
        or _NUMBER_LABEL.has(packed, 0.7)
        or len(text.split()) > 4
        or meaning_of(text).likeness >= SURE
    )


def _bare_names(rows: Sequence[Row], body: int, number: Found | None) -> Iterator[tuple[float, Found]]:
    usual_height = sorted(row.height for row in rows)[len(rows) // 2]
    for row in rows:
        distance = abs(row.index - number.row.index) if number else 99
        above, below = (rows[at].text if 0 <= at < len(rows) else "" for at in (row.index - 1, row.index + 1))
        if "주소" in hangul(above) and len(letters(row.text)) < 6:
            continue  # the end of a long address
        heads_details = bool(re.match("전화|tel|주소", letters(below))) and not _ADDRESS.search(above + row.text)
        if (
            (
                row.index >= min(body, 14)
                and distance > 1 + bool(_COMPANY.search(row.text))
                and not (heads_details and row.index < 14)
            )
            or is_header(row)
            or any(f.grouped for f in figures_in(row))
        ):
            continue
        whole = [(0, len(row.text))] if max(map(len, row.text.split("\t"))) <= 2 else []
        cells = whole or [cell.span() for cell in re.finditer(r"[^\t]+", row.text)]
        for start, stop in cells:
            if title := re.match(r"\[[^\]]*\]\s*(?=\S\S)", row.text[start:stop]):
                start += title.end()
            if leading := _HYPHENATED.match(row.text, start):
                start = leading.end()
            found = _cut(row, start, stop)
            if re.match(r"\s*:", row.text[stop:]) or re.search(r":\s*$|^[^\[]*\]", row.text[start:stop]):
                continue  # another field's label
            before = letters(row.text[:start])
            if _is_other_field(before, 0.75) or re.search(r"[가-힣]\s*:", row.text[: start + 1]):
                continue  # the value of some other field
            if (
                not found
                or _is_other_text(found.text)
                or re.search(r"(대표자?명?|주소|성명|담당자?)$", before)
                or ":" in found.text
            ):
                continue
            is_tall = row.height > 1.3 * usual_height
            features = _features(found, before, distance=distance, heads_details=heads_details, is_tall=is_tall)
            yield sum(_BARE_NAME_WEIGHTS[name] * value for name, value in features.items()), found


def _features(found: Found, before: str, *, distance: int, heads_details: bool, is_tall: bool) -> dict[str, float]:
    """What speaks for and against some unlabelled text being the seller's name.

    "달빛커피 성수점", printed large on the first row and just above the business number, is a branch, has a trade's
    word, is tall and is next to the number. ``before`` is the text to its left, and ``distance`` is in rows.
    """
    row, text = found.row, found.text
    has_label = 2 <= len(hangul(before)) <= 5  # a form's row, whose label was misread or is unknown
    likeness = _NAME_LABELS.nearest(before)[1] if has_label else 0
    has_name_label = likeness >= 0.6 and not _is_other_field(before, likeness)
    return {
        "is text": 1,
        "confidence above 0.9": row.confidence(found.start, found.stop) - 0.9,
        "rows from the top, up to ten": min(row.index, 10),
        "shares its row with a date": has_date(row),
        "is a branch": text.rstrip(")").endswith("점"),
        "is a company": bool(_COMPANY.search(text)),
        "has a trade's word": bool(TRADE_WORDS.within(text)),
        "is a chain": bool(CHAINS.within(text)),
        "is next to the business number": distance <= 1,
        "is two rows from the business number": distance == 2,
        "is above a telephone or an address": heads_details,
        "has a rank, as in 1등": bool(re.search("[0-9]등", text)),
        "is tall": is_tall,
        "has no Hangul": not hangul(text),
        "follows a label like a name's": has_name_label,
        "follows another label": has_label and not has_name_label,
        "is very short": len(letters(text)) + len(hangul(text)) <= 4,
        "has over three words": len(text.split()) > 3,
    }
