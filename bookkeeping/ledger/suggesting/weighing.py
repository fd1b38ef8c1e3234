"""Weighs the evidence of a purchase into one suggestion.

Each piece of evidence is first turned into what it would suggest alone, for this shop and this amount. The
strongest leads: an item, then a national payee, the industry, a word of the name, and last the receipt's category.
Vague or doubtful evidence gives way to any that is clear. If other clear evidence disagrees, the owner is asked.

For example, 한빛식품 with the item 3월 임대료 is surely rent, since an invoice says what was sold. With no item and the
industry 부동산 임대, rent is only offered, since the name says food.
"""

from typing import NamedTuple

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.suggesting.knowledge import CATEGORIES, EXEMPT, KINDS, STOCK_ACCOUNTS, Kind
from bookkeeping.ledger.suggesting.reading import Evidence, Source, read_industry, read_items, read_merchant
from bookkeeping.ledger.suggesting.values import Clues, Confidence, Suggestion

ASSET_ABOVE_KRW = 1_000_000  # 소득세법 시행령 67(4): up to this, a purchase may be expensed at once
_MEAL = "meal"
_PRIVATE = Account.PRIVATE.value


class _Opinion(NamedTuple):
    """What one piece of evidence would suggest alone."""

    evidence: Evidence
    account: str
    confidence: Confidence
    also: tuple[str, ...]

    @property
    def is_clear(self) -> bool:
        return self.evidence.is_firm and not self.evidence.kind.is_vague


def suggest(clues: Clues) -> Suggestion:
    opinions = [_opinion(evidence, clues) for evidence in _evidence(clues)]
    if not opinions:
        return Suggestion()
    leader = next((opinion for opinion in opinions if opinion.is_clear), opinions[0])
    objector = next((other for other in opinions if _objects(other, leader, clues)), None)
    if objector:
        # Private spending loses its VAT credit, so in doubt the shop's account is offered.
        offered = objector if leader.account == _PRIVATE else leader
        leader = offered._replace(confidence=_doubted(offered.confidence))
    others = [*(opinion.account for opinion in opinions), *leader.also]
    alternatives = tuple(account for account in dict.fromkeys(others) if account != leader.account)
    return Suggestion(leader.account, leader.confidence, leader.evidence.word, alternatives)


def _evidence(clues: Clues) -> list[Evidence]:
    """Strongest first."""
    is_menu = clues.category == _MEAL  # the 삼겹살 on a restaurant's bill is no stock
    items = None if is_menu else read_items(clues.items)
    payee, name = read_merchant(clues.merchant)
    industry = read_industry(clues.business_item) or read_industry(clues.business_type)
    found = [evidence for evidence in (items, payee, industry, name) if evidence]
    if clues.is_exempt and clues.trade in EXEMPT.stock_for:
        found.append(Evidence(Source.PAPER, EXEMPT, "", is_firm=False))
    if clues.category in CATEGORIES:
        found.append(Evidence(Source.PAPER, CATEGORIES[clues.category], "", is_firm=False))
    return found


def _opinion(evidence: Evidence, clues: Clues) -> _Opinion:
    kind = _kind_in_this_case(evidence.kind, clues)
    account, confidence, also = kind.account, kind.confidence, kind.also
    amount_krw = abs(clues.amount_krw)
    if clues.trade in kind.stock_for:
        account, confidence, also = STOCK_ACCOUNTS[clues.trade], Confidence.SURE, (kind.account, *also)
    elif clues.trade in kind.maybe_stock_for:
        account, confidence, also = STOCK_ACCOUNTS[clues.trade], _doubted(confidence), (kind.account, *also)
        also = (*also, kind.asset) if kind.asset and amount_krw > ASSET_ABOVE_KRW else also
    elif kind.asset and amount_krw > ASSET_ABOVE_KRW:
        is_named = evidence.source is Source.ITEM and evidence.is_firm and confidence is Confidence.SURE
        account, also = kind.asset, (kind.account, *also)
        confidence = Confidence.SURE if is_named else Confidence.MAYBE_ASSET

    is_unusually_large = kind.sure_up_to_krw is not None and amount_krw > kind.sure_up_to_krw
    needs_unknown_employees = kind.without_employees and clues.has_employees is None
    if not evidence.is_firm or is_unusually_large or needs_unknown_employees:
        confidence = _doubted(confidence)
    return _Opinion(evidence, account, confidence, also)


def _kind_in_this_case(kind: Kind, clues: Clues) -> Kind:
    if kind.if_exempt and clues.is_exempt:
        return KINDS[kind.if_exempt]
    if kind.without_employees and clues.has_employees is False:
        return KINDS[kind.without_employees]
    return kind


def _doubted(confidence: Confidence) -> Confidence:
    return Confidence.LIKELY if confidence is Confidence.SURE else confidence


def _objects(other: _Opinion, leader: _Opinion, clues: Clues) -> bool:
    if other.account == leader.account:
        return False
    source = other.evidence.source
    if source is Source.PAPER:
        return other.evidence.kind is CATEGORIES[_MEAL] and leader.evidence.source is not Source.PAYEE
    if not other.is_clear or other.account in leader.also:
        return False
    if leader.evidence.source is Source.ITEM:
        return bool(clues.category)  # an invoice says what was sold; a receipt's items are brands, and may be misread
    if leader.evidence.source is Source.PAYEE:
        return source is Source.NAME  # a large company's registered industry is one of many
    return True
