"""The usual words of a header, and which column each role is found in."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import combinations

Columns = dict[str, int]  # role: index. A role held by several columns has one entry for each, such as "remark:7".
Vocabulary = Mapping[str, str]  # role: its labels, of which the first that is present wins
Names = tuple[str, ...]  # all that one column answers to

# Roles that take every column with one of their labels.
GATHERED = ("remark", "cancelled_amount", "other_sales", "fees", "fee_vat", "methods", "items")

_DATES = (
    "작성일자 승인일자 승인일시 승인일 이용일시 이용일자 이용일 거래일시 거래일자 거래일 매출일자 매출일시 "
    "매출일 매입일시 사용일자 사용일 주문일시 주문일자 접수일자 일자 날짜 date 사용일시 결제일시 이용날짜 "
    "거래날짜 거래년월일 거래연월일 승인년월일 이용년월일 입출금일시 입출금일자 입출금일 주문일 구매일시 구매일자 "
    "구매일 일시 지출일자 지출일 구입일자 구입일 매입일자 매입일 월일 transactiondate datetime"
)
_TIMES = "승인시각 승인시간 이용시간 거래시간 이용시각 거래시각 사용시간 결제시간 주문시간 시간 시각 time"
SELLERS = (
    "가맹점명 이용하신곳 이용가맹점 이용가맹점명 가맹점 사용처 이용하신가맹점 이용하신가맹점명 가맹점명/국가명 "
    "가맹점상호 가맹점이름 사용가맹점 이용처 결제처 구매처 이용장소 merchant merchantname"
)
DIRECTIONS = (
    "입출금구분 입출구분 입/출금 입/출 입지구분 입지 입출금 입출 구분 거래구분 거래유형 거래종류 거래명 유형 타입 "
    "수입/지출 type"
)
KINDS_OF_ROW = "구분 거래구분 승인구분 거래유형 유형 이용구분 매출구분 결제구분 전표구분 승인/취소 type"

PURCHASES: Vocabulary = {
    "date": _DATES,
    "time": _TIMES,
    "merchant": f"{SELLERS} 상호 상호명 거래처 거래처명 업체명 상점명 매장명 구입처 매입처 지출처 지급처 판매처 "
    "판매자 업체 가게 가게명 이용내역 사용내역 vendor payee seller store",
    "amount": "합계금액 합계 승인금액 매입금액 국내이용금액 이용금액 매출금액 사용금액 거래금액 주문금액 금액 amount "
    "이용총액 결제금액 총액 총금액 총결제금액 원화금액 청구금액 지출금액 지출액 지출 구매금액 구입금액 "
    "결제액 사용액 이용액 매입액 매출액 공급대가",
    "business_number": "공급자사업자등록번호 가맹점사업자번호 가맹점사업자등록번호 사업자등록번호 사업자번호 "
    "가맹점사업번호",
    "approval_number": "승인번호 승인no 승인no.",
    "card": "카드번호 이용카드 카드명(카드뒤4자리)",
    "supply": "공급가액 공급금액",
    "vat": "세액 부가세 부가가치세",
    "tax_free": "비과세",
    "status": "취소여부 취소상태 승인구분 거래구분 상태 승인상태 취소구분 거래상태 결제상태 처리상태 취소유무 "
    "환불여부 취소 status",
    "remark": "상태 승인구분 거래구분 승인상태 거래상태 결제상태 이용상태 처리상태 구분 유형 거래유형 이용구분 "
    "사용구분 매출구분 매출종류 국내외구분 국내/해외 이용지역 결제구분 전표구분 정상/취소 승인/취소 승인결과 "
    "결제예정일 수신정보구분코드 type",
    "approved": "승인여부 정상여부",
    "settlement": "매입구분 매입상태 매입여부 매입",
    "cancelled_on": "취소일 취소일자 취소일시",
    "cancelled_amount": "취소금액 승인취소금액 매입취소금액 매출취소금액 부분취소금액 환불금액 취소액 환불액",
    "currency": "거래통화 현지통화 현지거래통화 통화 통화코드 화폐 currency",
    "foreign_amount": "해외이용금액 해외이용금액($) 현지금액 현지이용금액 현지외화금액 외화금액",
    "won_abroad": "해외승인원화금액 원화환산금액 원화금액 환산금액 원화청구금액",
    "principal": "결제원금 원금 청구원금",
    "instalments": "할부/회차",
    "round": "회차",
    "deductible": "공제여부결정 공제여부",
    "note": "비고",
    "seller_type": "가맹점유형",
    "trade": "업종 업종명 가맹점업종 분야",
    "business_type": "업태 업태명",
    "invoice_kind": "전자세금계산서분류 전자계산서분류",
    "item": "품목명",
}

BANKS: Vocabulary = {
    "date": _DATES,
    "time": _TIMES,
    "withdrawal": "출금 출금액 출금금액 찾으신금액 찾으신돈 지급 지급액 지급금액 인출금액 보낸금액 나간금액 지출 "
    "나간돈 지출액 지출금액 이체금액 송금액 withdrawal withdrawals debit debitamount withdrawalamount",
    "deposit": "입금 입금액 입금금액 맡기신금액 맡기신돈 예입금액 받은금액 들어온금액 수입 수입액 수입금액 "
    "들어온돈 deposit deposits credit creditamount depositamount",
    "amount": "거래금액 입출금액 입출금금액 금액 거래액 변동금액 amount",
    "balance": "잔액 거래후잔액 거래후잔고 잔고 현재잔액 계좌잔액 통장잔액 남은금액 남은잔액 예수금잔고 "
    "예수금 잔여금액 잔여머니 balance runningbalance",
    "merchant": "보낸분/받는분 받는분/보낸분 의뢰인/수취인 수취인/의뢰인 입금인/수취인 기재내용 거래기록사항 적요내용 "
    "내용 거래처 거래처명 거래상대 거래상대방 상대방 받는분 보낸분 입금자 입금자명 입금인 통장표시 통장표시내용 "
    f"내통장표시 인자내용 통장인자내용 기록사항 거래내용 거래내역 내역 적요 {SELLERS} 상대예금주명 상대예금주 "
    "상대계좌예금주명 통장메모 비고 description payee narrative details",
    "method": "적요 거래내용 거래구분 거래유형 거래종류 거래방법 거래수단 거래매체 구분",
    "currency": "화폐 통화 통화코드 currency",
    "note": "메모 송금메모 거래메모 이체메모 비고",
}

SALES: Vocabulary = {"date": _DATES, "time": _TIMES, "approval_number": "승인번호 주문번호"}

_UNIT_OR_MARK = re.compile(r"\((원|\$|krw|₩)\)|[_*]|(?<=[가-힣])-(?=[가-힣])")
_IN_DOLLARS = re.compile(r"[$＄]")
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]|[▲▼↑↓]")
_NOT_WON = re.compile(r"[(\[].*(usd|eur|jpy|cny|외화|달러|현지|천원|만원)")


@lru_cache(maxsize=4096)
def label(cell: str) -> str:
    """A header cell without its spacing, letter case, unit or the mark of a required column."""
    return _UNIT_OR_MARK.sub("", "".join(unicodedata.normalize("NFKC", cell).casefold().split()))


def spellings(cell: str) -> Names:
    """Its label, and the same without brackets unless they say that the column is not in won."""
    name = label(cell)
    if _IN_DOLLARS.search(cell):
        return (f"{name}($)",)
    bare = name if _NOT_WON.search(name) else _ASIDE.sub("", name)
    return tuple(each for each in dict.fromkeys((name, bare)) if each)


def names_of(path: Sequence[str], *, groups: int = 0) -> Names:
    """What a column of a header of several rows answers to: each of its cells, and each "upper>lower" run of them.

    The first ``groups`` cells only say which group the column is in, so it does not answer to them alone.
    """
    own = [name for cell in path[groups:] for name in spellings(cell)]
    labels = list(dict.fromkeys(label(cell) for cell in path if cell))
    runs = [">".join(run) for length in (2, 3) for run in combinations(labels, length)]
    return (*own, *runs)


def find(names: Sequence[Names], vocabulary: Vocabulary) -> Columns:
    columns: Columns = {}
    for role, words in vocabulary.items():
        found = find_all(names, words)
        if role == "method":  # one bank's label for the way of paying is another's for the name
            found = [index for index in found if index != columns.get("merchant")]
        if role in GATHERED:
            columns |= {f"{role}:{index}": index for index in sorted(found)}
        elif found:
            columns[role] = found[0]
    return columns


def find_all(names: Sequence[Names], words: str) -> list[int]:
    """The columns with these labels, in the order of the labels. "상호#2" asks for the second 상호."""
    places: dict[str, list[int]] = {}
    for index, of_column in enumerate(names):
        for name in set(of_column):
            places.setdefault(name, []).append(index)
    found = []
    for word in words.split():
        name, _mark, nth = word.partition("#")
        found += places.get(name, [])[int(nth or 1) - 1 :]
    return list(dict.fromkeys(found))
