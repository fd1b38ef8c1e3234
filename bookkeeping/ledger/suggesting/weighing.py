"""Weighs the evidence of a purchase into one suggestion.

Each piece of evidence is first turned into what it would suggest alone, for this shop and this amount. The
strongest leads: an item, then a national payee, the industry, a word of the name, and last the receipt's category.
Vague or doubtful evidence gives way to any that is clear. If other clear evidence disagrees, the owner is asked.

For example, 한빛식품 with the item 3월 임대료 is surely rent, since an invoice says what was sold. With no item and the
industry 부동산 임대, rent is only offered, since the name says food.
"""

from itertools import chain
from typing import NamedTuple

from bookkeeping.ledger.accounts import Account
from bookkeeping.ledger.suggesting.knowledge import CATEGORIES, EXEMPT, KINDS, STOCK_ACCOUNTS, SUPPLIER_TYPES, Kind
from bookkeeping.ledger.suggesting.phrases import read_industry, read_items
from bookkeeping.ledger.suggesting.reading import read_merchant
from bookkeeping.ledger.suggesting.values import Clues, Confidence, Suggestion
from bookkeeping.ledger.suggesting.words import Evidence, Source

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
    leader = _leader(opinions)
    objector = next((other for other in opinions if _objects(other, leader, clues)), None)
    if objector:
        offered = _offer_in_doubt(leader, objector)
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
    if clues.is_exempt:
        found.append(Evidence(Source.PAPER, EXEMPT, "", is_firm=False))
    if clues.category in CATEGORIES:
        found.append(Evidence(Source.PAPER, CATEGORIES[clues.category], "", is_firm=False))
    return found


def _opinion(evidence: Evidence, clues: Clues) -> _Opinion:
    kind = _kind_in_this_case(evidence, clues)
    may_be_asset = bool(kind.asset) and abs(clues.amount_krw) > ASSET_ABOVE_KRW
    may_be_stock = clues.trade in (*kind.stock_for, *kind.maybe_stock_for)

    accounts = [kind.account, *kind.also]
    if may_be_asset:
        accounts.insert(0, kind.asset)
    if may_be_stock:
        accounts.insert(0, STOCK_ACCOUNTS[clues.trade])

    if may_be_asset:
        is_named = evidence.source is Source.ITEM and evidence.is_firm and kind.items_are_assets
        confidence = Confidence.SURE if is_named and not may_be_stock else Confidence.MAYBE_ASSET
    else:
        confidence = Confidence.SURE if clues.trade in kind.stock_for else kind.confidence
    if not evidence.is_firm or _is_in_doubt(kind, clues):
        confidence = _doubted(confidence)
    return _Opinion(evidence, accounts[0], confidence, tuple(accounts[1:]))


def _is_in_doubt(kind: Kind, clues: Clues) -> bool:
    amount_krw = abs(clues.amount_krw)
    is_unusually_large = kind.sure_up_to_krw is not None and amount_krw > kind.sure_up_to_krw
    is_unusually_small = amount_krw < kind.sure_from_krw
    depends_on_unknown_employees = bool(kind.without_employees) and clues.has_employees is None
    may_be_stock = clues.trade in kind.maybe_stock_for
    return is_unusually_large or is_unusually_small or depends_on_unknown_employees or may_be_stock


def _kind_in_this_case(evidence: Evidence, clues: Clues) -> Kind:
    kind = evidence.kind
    if kind.if_supplier and evidence.source is not Source.ITEM and _is_from_supplier(clues):
        return KINDS[kind.if_supplier]
    if clues.trade in kind.for_trade:
        return KINDS[kind.for_trade[clues.trade]]
    if kind.without_employees and clues.has_employees is False:
        return KINDS[kind.without_employees]
    return kind


def _is_from_supplier(clues: Clues) -> bool:
    is_invoice = bool(clues.items) and not clues.category
    return is_invoice or clues.is_exempt or any(word in clues.business_type for word in SUPPLIER_TYPES)


def _doubted(confidence: Confidence) -> Confidence:
    return Confidence.LIKELY if confidence is Confidence.SURE else confidence


def _leader(opinions: list[_Opinion]) -> _Opinion:
    """The strongest clear one. With none clear, an item still beats all; else one that is sure, though vague."""
    clear = (opinion for opinion in opinions if opinion.is_clear)
    of_items = (opinion for opinion in opinions if opinion.evidence.source is Source.ITEM)
    sure = (opinion for opinion in opinions if opinion.confidence is Confidence.SURE)
    return next(chain(clear, of_items, sure, opinions))


def _offer_in_doubt(leader: _Opinion, objector: _Opinion) -> _Opinion:
    """Private spending loses its VAT credit, so the shop's account is offered first."""
    if _PRIVATE in (leader.account, objector.account):
        return objector if leader.account == _PRIVATE else leader
    is_tenant = (leader.evidence.source, objector.evidence.source) == (Source.PAYEE, Source.NAME)  # 이마트 주차장
    return objector if is_tenant else leader


def _objects(other: _Opinion, leader: _Opinion, clues: Clues) -> bool:
    """Whether the other opinion is reason enough to ask."""
    if other.account == leader.account:
        return False
    source = other.evidence.source
    if source is Source.PAPER:
        return not other.evidence.kind.is_vague and leader.account not in other.also
    if not other.is_clear or other.account in leader.also:
        return False
    if leader.evidence.source is Source.ITEM:
        return bool(clues.category)  # an invoice says what was sold; a receipt's items are brands, and may be misread
    if leader.evidence.source is Source.PAYEE:
        return source is Source.NAME  # a large company's registered industry is one of many
    return True
