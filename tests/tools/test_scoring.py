from extraction.findings import Decision
from tests.extraction.paper import read_body
from tools.scoring import Scores

LABEL = {
    "kind": "purchase",
    "total_status": "read",
    "total_krw": 8_700,
    "total_also": [],
    "purchased_on": "2026-11-03",
    "merchant": ["(주)달토끼분식"],
    "business_number": None,
    "vat_krw": 791,
    "payment_method": None,
    "category": ["meal"],
    "items": [{"name": "참치김밥", "amount_krw": 4_500}, {"name": "우동", "amount_krw": 4_200}],
}


def test_figures():
    receipt = read_body("참치김밥   1   4,500\n어묵탕   1   4,200\n합계   8,700").reading.receipt
    scores = Scores()
    scores.add(LABEL, receipt, Decision.POST)
    scores.add(LABEL | {"purchased_on": "2026-11-08"}, receipt, Decision.POST)
    figures = ("posted_wrong", "total", "date", "merchant", "vat_krw", "item_amounts_f1", "items_f1")
    assert [scores.describe(name) for name in figures] == [
        "1 of 2",
        "100.0%",
        "50.0%",
        "100.0%",
        "0.0%",
        "100.0%",
        "50.0%",
    ]
