from tests.extraction.paper import HEAD, extraction_of

CLEAN = f"""{HEAD}\
전화: 010-5550-0100
참치김밥              1         4,500
어묵탕                1         4,200
부가세                            791
합계                            8,700
카드번호: 9410-1234-5678-3456
"""
MISMATCHED = CLEAN.replace("8,700", "8,600").replace("791", "782")
TOTAL_HIDDEN = CLEAN.replace("8,700", "")
# The built-in reader finds no table in items that follow the total.
IN_A_SENTENCE = f"{HEAD}결제금액         8,700원\n참치김밥 4,500원을 주문하셨습니다.\n어묵탕 4,200원을 주문하셨습니다."


def item(name, amount):
    return {"name": name, "quantity": 1, "unit_price_krw": None, "amount_krw": amount, "tax_free": False}


def document(**changes):
    """A faithful reading of CLEAN, in which the model found another category than the built-in reader."""
    return extraction_of(CLEAN).document.model_dump(mode="json") | {"category": "other"} | changes


def codes(result):
    return [finding.code for finding in result.findings]
