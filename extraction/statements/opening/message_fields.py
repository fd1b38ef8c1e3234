"""One card message's fields.

Each issuer orders them in its own way, so they are found by their shapes and taken out one by one. Of

    신한카드(1234)승인 김*결 13,500원(일시불)03/03 13:24 달빛식자재 누적1,113,500원

the running total goes first, then the date, the amount, the card, the status and the holder. What is left is the
seller. Unless exactly one date, one amount and one seller are found, the message is not read.
"""

import re
from typing import NamedTuple

from extraction.currencies import CURRENCIES

APPROVED, CANCELLED, DECLINED = "승인", "취소", "거절"

MOMENT = re.compile(
    r"(?<![\d/:.-])(?:(?P<year>20\d\d|\d\d(?=/\d\d?/|\.\d\d\.|-\d\d-)) ?[-./년] ?)?"
    r"(?P<month>1[0-2]|0?[1-9])(?:/|월 ?|(?(year)[-.] ?|[-.](?=\d\d \d\d:)))(?P<day>3[01]|[12]\d|0?[1-9])(?!\d)[일.]?"
    r"(?: ?\([월화수목금토일]\))?"
    r"(?:\s*(?P<half>오전|오후)? ?(?P<hour>2[0-3]|[01]?\d)(?::|시 ?)(?P<minute>[0-5]\d)(?:분|:[0-5]\d)?)?"
)
RUNNING_TOTAL = re.compile(
    r"(?:총|당월|월간?|이번 ?달)? ?(?:누적|누계|잔액|잔여"
    r"|(?:가용|이용 ?가능|남은) ?(?=한도|금액|액)|(?:적립|포인트) ?(?=[:\d]))"
    r"(?: ?(?:사용|이용|승인|결제|금액|액|한도|포인트))*(?:[ :]*-?[\d,]+ ?[원P점]?|:?$)",
    re.MULTILINE,
)

_CURRENCY_WORDS = {"원": "KRW", "₩": "KRW", "달러": "USD", "불": "USD", "US$": "USD", "$": "USD", "엔": "JPY"}
_CURRENCY_WORDS |= {"유로": "EUR", "€": "EUR", "위안": "CNY", "파운드": "GBP", "바트": "THB"}
_CODE = "|".join([*CURRENCIES, "KRW"])
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d{1,2})?"
_UNIT_ENDS = r"(?=[^가-힣]|$|일시불|할부|승인|취소|결제|사용|[이을] )"  # "1000원마트" is a seller
_AMOUNTS = (
    re.compile(
        rf"(?P<minus>-)?(?<![\d,])(?<!\d[.만천])(?<!\d[만천] )(?P<number>{_NUMBER}) ?\(?"
        rf"(?P<unit>(?<=,\d{{3}})원|(?:원|달러|불|엔|유로|위안|파운드|바트){_UNIT_ENDS}|(?:{_CODE})\b(?! ?\d))\)?"
    ),
    re.compile(rf"(?<![A-Z])(?P<unit>{_CODE}|US\$|[$€₩])\)? ?(?P<minus>-)?(?P<number>{_NUMBER})(?![\d,])"),
    re.compile(r"^(?P<minus>-)?(?P<number>\d{1,3}(?:,\d{3})+)(?P<unit>)$", re.MULTILINE),
)

_ISSUERS = (
    "KB국민|KB|국민|신한|삼성|현대|롯데|KEB하나|하나|우리|NH농협|NH|농협|BC|비씨|IBK기업|IBK|기업|씨티|SC제일|수협|"
    "광주|전북|제주|부산|경남|대구|iM|우체국|새마을|신협|카카오뱅크|토스뱅크|케이뱅크"
)
_CARD_WORD = r"(?:가족|법인|기업|개인|신용|체크|카드|BC|비씨)"
_AFTER_CARD = r"(?=[^가-힣A-Za-z]|$|승인|취소|해외|거절|결제|사용)"
_CARDS = (  # the surest first
    re.compile(
        rf"(?<![가-힣A-Za-z])(?:{_ISSUERS})(?:(?: ?{_CARD_WORD})+{_AFTER_CARD}|(?= ?\(?[\d*]{{4}}|\]|승인|취소))"
    ),
    re.compile(rf"(?<![가-힣A-Za-z])(?!체크|신용)[가-힣A-Za-z]{{2,8}}(?:카드|체크){_AFTER_CARD}"),
    re.compile(rf"\A\W*(?:{_ISSUERS})(?= )"),
)
_STATUS = re.compile(
    r"(?<![가-힣])(?:체크카드 ?출금"
    r"|(?:체크카드|체크|신용|해외|국내|정상|부분|전체|매입|매출|자동|결제|사용|일시불|승인|거절|[ .]){0,8}"
    r"(?:승인|취소|거절|거부|한도 ?초과|잔액 ?부족)(?: ?(?:완료|안내|알림|내역))?)(?![가-힣]|\s?번호)"
)
_SAYS_DECLINED = re.compile(r"거절|거부|실패|불가|한도 ?초과|잔액 ?부족|미승인")
_SAYS_CANCELLED = re.compile(r"(?:취소|환불)(?! ?(?:문의|시|는|를|가능|방법))")
_SAYS_WHAT_HAPPENED = re.compile(r"(?:승인|취소|거절|결제)[이가]? ?(?:되었|됐|완료|내역|안내)")
_NEVER_A_PURCHASE = re.compile(r"\(광고\)|현금서비스|카드대출|카드론|(?:결제|출금|승인|취소|청구) ?예정|인증번호")
_NO_PURCHASE_UNLESS_APPROVED = re.compile(r"입금|출금|이체|송금|청구|대금|명세서|결제 ?금액|연체|캐시백")
_HOLDER = re.compile(
    r"(?<![가-힣A-Za-z\d*])(?:(?:[가-힣]{1,2}\*+[가-힣]{0,2}|\*+[가-힣]{1,2})(?: ?(?:고객|회원)?님)?"
    r"|[가-힣*]{2,4} ?(?:고객|회원)?님)(?![가-힣A-Za-z])"
)
_INSTALMENTS = re.compile(r"\(?(?:일시불|(?:무이자 ?)?(?:할부 ?)?(?<!\d)\d{1,2} ?개월(?: ?(?:무이자|할부))*)\)?")

# Notices in KakaoTalk label their lines.
_SELLER_LINE = re.compile(r"^\W*(?:이용 ?)?(?:가맹점명?|사용처|이용처|결제처)(?: ?[:\]] ?| )(.+)$", re.MULTILINE)
_OTHER_LINE = re.compile(
    r"^\W*(?:승인 ?번호|결제 ?예정|결제일 ?:|원 ?(?:거래|승인)|할인|적립|고객센터|문의).*$", re.MULTILINE
)
_LABEL = re.compile(r"(?<![가-힣])[가-힣]{0,2} ?(?:금액|일시|일자|시간|구분|방법|카드명?|번호|고객명) ?:")
_SENTENCE = re.compile(r"^.*(?:니다|세요|[어에]요)\W*$|^.*https?://.*$", re.MULTILINE)
_FILLER = re.compile(r"(?:체크|신용|카드|할부|국내|해외|사용|결제|자동|접수|완료|안내|알림|금액|본인|가족|[\W_])*")
_COUNTRY = re.compile(r"\([A-Z]{2}\)")

# What stands in for a field that was taken out. The seller is never read across one.
_GAP, _CARD_GAP, _STATUS_GAP, _HOLDER_GAP = "\n", "\x01", "\x02", "\x03"
_CARD_NUMBERS = (
    re.compile(rf"(?<={_CARD_GAP})([ \]{_STATUS_GAP}{_HOLDER_GAP}]*)\(?(?P<number>[\d*]{{3,4}})(?![\w*])\)?"),
    re.compile(r"()\((?P<number>[\d*]{4})\)"),
    re.compile(r"()(?<![\w*])(?P<number>(?=[\d-]*\*)[\d*][\d*-]{3,18})(?![\w*])"),
)
_CARD_PRODUCT = re.compile(rf"(?<={_CARD_GAP})[^\n{_HOLDER_GAP}{_STATUS_GAP}]+(?={_STATUS_GAP})")  # 현대카드 M 승인
_BEFORE_A_SELLER, _AFTER_A_SELLER = " ])>.,/|:·▶■*-", " [(<.,/|:·-"


class Amount(NamedTuple):
    number: str
    currency: str
    is_negative: bool


class Message(NamedTuple):
    moment: str
    issuer: str
    card_number: str
    seller: str
    amount: Amount
    status: str


def read_message(text: str) -> Message | None:
    labelled_sellers = _SELLER_LINE.findall(text)
    text = _OTHER_LINE.sub("", _SELLER_LINE.sub("", text))
    rest = RUNNING_TOTAL.sub(_GAP, text)
    moments = [_written(match) for match in MOMENT.finditer(rest)]
    amounts, rest = take_amounts(MOMENT.sub(_GAP, rest))
    issuer, rest = _take_issuer(_LABEL.sub(_GAP, _INSTALMENTS.sub(_GAP, rest)))
    rest, status_words = _STATUS.subn(_STATUS_GAP, _SENTENCE.sub("", rest))
    card_number, rest = _take_card_number(_HOLDER.sub(_HOLDER_GAP, rest, count=1))
    if foreign := [amount for amount in amounts if amount.currency != "KRW"]:
        amounts = foreign  # any won beside it are only an estimate
        rest = _COUNTRY.sub(_GAP, rest)
    sellers = labelled_sellers or _sellers(rest)

    if len(set(moments)) != 1 or len(set(amounts)) != 1 or len(sellers) != 1 or _NEVER_A_PURCHASE.search(text):
        return None
    if not labelled_sellers and (_SAYS_CANCELLED.search(sellers[0]) or _SAYS_DECLINED.search(sellers[0])):
        return None
    # Some issuers never say 승인. A card with a time of day is a purchase, unless it speaks of a bill or an account.
    is_implied = issuer and ":" in moments[0] and not _NO_PURCHASE_UNLESS_APPROVED.search(text)
    if not (status_words or is_implied or labelled_sellers):
        return None
    return Message(moments[0], issuer, card_number, sellers[0].strip(), amounts[0], _status(text, amounts[0]))


def take_amounts(text: str) -> tuple[list[Amount], str]:
    amounts: list[Amount] = []
    for pattern in _AMOUNTS:
        for match in pattern.finditer(text):
            currency = _CURRENCY_WORDS.get(match["unit"], match["unit"] or "KRW")
            amounts.append(Amount(match["number"], currency, is_negative=bool(match["minus"])))
        text = pattern.sub(_GAP, text)
    return amounts, text


def names_a_card(text: str) -> bool:
    return bool(_CARDS[0].search(text))


def is_a_field(line: str) -> bool:
    """Whether it carries a label, as the lines below a notice's heading do."""
    return bool(_LABEL.search(line))


def is_an_aside(line: str) -> bool:
    """Whether it belongs to the message above it, whatever dates or cards it names."""
    is_small_print = _SENTENCE.match(line) and not take_amounts(line)[0] and not _SAYS_WHAT_HAPPENED.search(line)
    return bool(_SELLER_LINE.match(line) or _OTHER_LINE.match(line) or is_small_print)


def _written(moment: re.Match[str]) -> str:
    day = f"{int(moment['month']):02}/{int(moment['day']):02}"
    if moment["year"]:
        day = f"20{moment['year'][-2:]}/{day}"
    if not moment["hour"]:
        return day
    hour = int(moment["hour"])
    if moment["half"]:
        hour = hour % 12 + (12 if moment["half"] == "오후" else 0)
    return f"{day} {hour:02}:{moment['minute']}"


def _take_issuer(text: str) -> tuple[str, str]:
    for pattern in _CARDS:
        if match := pattern.search(text):
            return match[0].strip("[ \n"), pattern.sub(_CARD_GAP, text, count=1)
    return "", text


def _take_card_number(text: str) -> tuple[str, str]:
    for pattern in _CARD_NUMBERS:
        if match := pattern.search(text):
            return match["number"], pattern.sub(rf"\1{_CARD_GAP}", text, count=1)
    return "", text


def _sellers(rest: str) -> list[str]:
    pieces = _pieces(rest)
    return pieces if len(pieces) == 1 else _pieces(_CARD_PRODUCT.sub("", rest))


def _pieces(rest: str) -> list[str]:
    pieces = re.split(f"[{_GAP}{_CARD_GAP}{_STATUS_GAP}{_HOLDER_GAP}]", rest)
    trimmed = (piece.lstrip(_BEFORE_A_SELLER).rstrip(_AFTER_A_SELLER).removesuffix(" 사용") for piece in pieces)
    return [piece for piece in trimmed if not _FILLER.fullmatch(piece)]


def _status(text: str, amount: Amount) -> str:
    if _SAYS_DECLINED.search(text):
        return DECLINED
    return CANCELLED if amount.is_negative or _SAYS_CANCELLED.search(text) else APPROVED
