"""Words that tell what a shop sells, and the category that follows from them."""

import re
from collections.abc import Sequence

from extraction.reader.wording import LEXICON, Words, letters
from extraction.schema import Category

_TRADES: dict[Category, str] = {
    "meal": "식당 분식 반점 횟집 국밥 국수 냉면 갈비 구이 곱창 족발 보쌈 순대 찌개 삼계탕 감자탕 설렁탕 해장 치킨 "
    "통닭 피자 버거 김밥 떡볶이 돈까스 돈가스 스시 초밥 라멘 우동 샤브 뷔페 포차 주점 호프 맥주 이자카야 카페 커피 "
    "베이커리 제과 도넛 토스트 샌드위치 도시락 죽집 밥상 밥집 한식 중식 일식 키친 다이닝 레스토랑 스테이크 파스타 "
    "푸드 가든 회관 다방 디저트 cafe coffee bakery burger pizza chicken kitchen restaurant",
    "supplies": "마트 슈퍼 수퍼 마켓 상회 유통 식자재 청과 정육 축산 농산 수산 농협 편의점 백화점 아울렛 문구 철물 "
    "서점 문고 책방 전자 공구 상사 쇼핑 스토어 화원 플라워 mart market store",
    "transport": "택시 운수 교통 주유소 충전소 석유 에너지 주차 파킹 도로공사 고속 철도 항공 버스 모빌리티 렌터카 "
    "렌트카 oil",
    "other": "약국 의원 병원 치과 클리닉 호텔 모텔 펜션 리조트 세탁 수선 크리닝 미용 헤어 네일 사우나 학원 우체국 "
    "택배 인쇄 사진관 스튜디오 시네마 노래 헬스 피트니스 정비 카센터 공업사 텔레콤 보험 hotel resort",
}
_CHAINS: dict[Category, str] = {
    "meal": "스타벅스 starbucks 투썸 이디야 할리스 폴바셋 커피빈 탐앤탐스 엔제리너스 파스쿠찌 컴포즈 공차 설빙 "
    "파리바게뜨 뚜레쥬르 던킨 배스킨 맥도날드 mcdonald 롯데리아 버거킹 kfc 맘스터치 써브웨이 subway 교촌 bbq bhc "
    "한솥 본죽 배달의민족 요기요 쿠팡이츠",
    "supplies": "이마트 롯데마트 하나로마트 홈플러스 코스트코 costco 트레이더스 노브랜드 다이소 올리브영 이케아 씨유 "
    "지에스 세븐일레븐 eleven 미니스톱 쿠팡 컬리 지마켓 옥션",
    "transport": "오일뱅크 칼텍스 에쓰오일 코레일 korail 티머니 하이패스",
    "other": "cgv 메가박스",
}
_SELLERS = {category: Words(f"{trades} {_CHAINS[category]}") for category, trades in _TRADES.items()}
# Words anywhere on the paper, with their weights.
_CUES: dict[Category, dict[str, float]] = {
    "meal": {
        "테이블": 2,
        "메뉴": 1.5,
        "진동벨": 2,
        "대기번호": 1.5,
        "매장식사": 2,
        "테이크아웃": 2,
        "배달팁": 3,
        "배달비": 2,
        "대기": 0.4,
    },
    "supplies": {"교환": 0.8, "신선": 1, "배송": 2, "판매자": 1, "면세물품": 0.5},
    "transport": {
        "승하차": 6,
        "택시": 4,
        "차량번호": 2,
        "주유": 3,
        "입차시": 5,
        "운임": 4,
        "통행료": 3,
        "승차": 3,
        "하이패스": 4,
    },
    "other": {"약제비": 6, "본인부담": 5, "진료": 4, "객실": 4, "체크인": 3, "우편": 2, "약사": 3},
}
CHAINS = Words(" ".join(_CHAINS.values()))
TRADE_WORDS = Words(word for words in _SELLERS.values() for word in words.words)


def _kind_of(item: str) -> str | None:
    """A Korean compound ends in its head word: 고추튀김 is a dish and 튀김가루 is not."""
    text = letters(item)
    words = (text[start:end] for end in range(len(text), 1, -1) for start in range(max(0, end - 7), end - 1))
    return next((LEXICON[word] for word in words if LEXICON.get(word, "any") != "any"), None)


def categorise(seller: str | None, items: Sequence[tuple[str, int]], text: str, shelf_goods: bool) -> Category:
    """``shelf_goods``: the items have barcodes or some are exempt, which is rare where meals are served."""
    packed, kinds = letters(text), [_kind_of(name) for name, _ in items]
    # With nothing to go by, a slip is most often from a place to eat.
    votes: dict[Category, float] = {"meal": 0.5, "supplies": 0.2 * min(len(items), 3), "transport": 0, "other": 0}
    for category in votes:
        if named := _SELLERS[category].within(seller or ""):
            votes[category] += 3 + max(map(len, named)) / 5 + 2 * bool(set(named) & set(CHAINS.words))
        elif seller and _kind_of(seller) == category:
            votes[category] += 2
        votes[category] += 0.7 * bool(_SELLERS[category].within(text[:150]))
        if matching := kinds.count(category):
            votes[category] += 1.5 + 4.5 * matching / len(items)
        votes[category] += sum(worth for cue, worth in _CUES[category].items() if cue in packed)
    # Menus have round prices, and shelves have prices such as 3,980.
    odd_prices = sum(won % 50 > 0 for _, won in items) / max(len(items), 1)
    votes["supplies"] += 1.5 * shelf_goods + 3 * odd_prices + 4 * bool(re.match("(CU|GS)(?![A-Z])", seller or ""))
    return max(votes, key=votes.__getitem__)
