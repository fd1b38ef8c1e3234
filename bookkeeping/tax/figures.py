"""The totals that a worksheet takes from the books. One definition gives both the sum and the entries behind it.

A figure names the amount columns that it adds, and the values that a row must have to count. "input_invoices", for
example, adds the VAT of rows whose verdict is deductible and whose evidence is a tax invoice. ``totals`` asks the
database once for sums grouped by all that any figure looks at, and each figure then adds up its own groups.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

from django.db.models import F, QuerySet, Sum
from django.utils.translation import gettext_lazy as _

from bookkeeping.ledger.accounts import SPENDING, Account, Flow
from bookkeeping.ledger.models import APP_CHANNELS, Channel, Evidence, Part
from bookkeeping.tax.input_vat import NOT_DEDUCTIBLE, REVIEW, Verdict

_GROUPS = ("verdict", "flow", "account", "channel", "evidence", "is_food")
_AMOUNTS = ("supply_krw", "vat_krw", "exempt_krw", "other_krw", "total_krw")

_SUPPLY = ("supply_krw",)
_VAT = ("vat_krw",)
_GROSS = ("supply_krw", "vat_krw")  # 공급대가: the taxable amount with its VAT
_EXEMPT = ("exempt_krw",)
_TOTAL = ("total_krw",)
_INVOICE_BASE = ("supply_krw", "exempt_krw", "other_krw")  # all but the VAT, as in a 합계표

Group = Mapping[str, Any]  # the facts that some rows share, and the sum of each of their amounts


@dataclass(frozen=True)
class Figure:
    label: Any
    columns: tuple[str, ...]
    where: Mapping[str, Collection[Any]]

    def parts(self, judged: QuerySet[Part]) -> QuerySet[Part]:
        """Each with the ``amount_krw`` that it adds."""
        parts = judged.filter(**{f"{name}__in": allowed for name, allowed in self.where.items()})
        amount = reduce(add, map(F, self.columns))
        return parts.annotate(amount_krw=amount).exclude(amount_krw=0)

    def total(self, groups: Iterable[Group]) -> int:
        counted = [group for group in groups if self._counts(group)]
        return sum(group[f"sum_{column}"] for group in counted for column in self.columns)

    def _counts(self, group: Group) -> bool:
        return all(group[name] in allowed for name, allowed in self.where.items())


_SALES: dict[str, Any] = {"flow": [Flow.INCOME]}
_DEDUCTIBLE: dict[str, Any] = {"verdict": [Verdict.DEDUCTIBLE]}
_INVOICED: dict[str, Any] = {"evidence": [Evidence.TAX_INVOICE]}
_SLIPS: dict[str, Any] = {"evidence": [Evidence.CARD_SLIP, Evidence.CASH_RECEIPT]}
FOOD_EVIDENCE = (Evidence.CARD_SLIP, Evidence.CASH_RECEIPT, Evidence.EXEMPT_INVOICE)

FIGURES = {
    "supply": Figure(_("Taxable sales before VAT"), _SUPPLY, _SALES),
    "gross": Figure(_("Taxable sales with VAT"), _GROSS, _SALES),
    # A subsidy bears no VAT either, but it is no sale.
    "exempt_sales": Figure(_("Exempt sales"), _EXEMPT, _SALES | {"account": [Account.SALES]}),
    "output": Figure(_("VAT on sales"), _VAT, _SALES),
    "card_sales": Figure(
        _("Card and cash-receipt sales"), _GROSS, _SALES | {"channel": [Channel.CARD, Channel.CASH_RECEIPT]}
    ),
    "app_sales": Figure(
        _("Taxable sales in delivery apps and 스마트스토어"), _GROSS, _SALES | {"channel": APP_CHANNELS}
    ),
    "input": Figure(_("Deductible input VAT"), _VAT, _DEDUCTIBLE),
    "input_invoices": Figure(_("On tax invoices"), _VAT, _DEDUCTIBLE | _INVOICED),
    "input_slips": Figure(_("On card slips and cash receipts"), _VAT, _DEDUCTIBLE | _SLIPS),
    "input_assets": Figure(_("Of which on assets"), _VAT, _DEDUCTIBLE | {"flow": [Flow.ASSET]}),
    "purchases": Figure(_("Evidenced taxable purchases"), _GROSS, _DEDUCTIBLE),
    "food": Figure(
        _("Evidenced exempt food"), _EXEMPT, {"flow": [Flow.EXPENSE], "is_food": [True], "evidence": FOOD_EVIDENCE}
    ),
    "refused": Figure(_("VAT that cannot be deducted"), _VAT, {"verdict": NOT_DEDUCTIBLE}),
    "review": Figure(_("Purchases that need review"), _TOTAL, {"verdict": REVIEW}),
    **{f"review_{each}": Figure(each.label, _TOTAL, {"verdict": [each]}) for each in REVIEW},
    **{f"refused_{each}": Figure(each.label, _VAT, {"verdict": [each]}) for each in NOT_DEDUCTIBLE},
    **{f"channel_{each}": Figure(each.label, _TOTAL, _SALES | {"channel": [each]}) for each in Channel},
}

_BOUGHT: dict[str, Any] = {"flow": SPENDING}
_ASSETS: dict[str, Any] = {"flow": [Flow.ASSET]}
_NOT_ASSETS: dict[str, Any] = {"flow": [Flow.EXPENSE, Flow.PRIVATE]}
_INVOICED_SALES: dict[str, Any] = _SALES | {"channel": [Channel.TAX_INVOICE]}
_ON_EXEMPT_INVOICE: dict[str, Any] = {"evidence": [Evidence.EXEMPT_INVOICE]}

# Why a tax invoice's VAT is taken off again, as the 공제받지 못할 매입세액 명세서 groups the reasons.
_UNRELATED = (Verdict.PRIVATE, Verdict.OWN_MEAL)
_NAMED_REFUSALS = (*_UNRELATED, Verdict.PASSENGER_CAR, Verdict.ENTERTAINMENT)
_WITHOUT_VAT = (Verdict.NO_VAT, Verdict.VAT_UNKNOWN)
_OTHER_REFUSALS = tuple(each for each in (*NOT_DEDUCTIBLE, *REVIEW) if each not in (*_NAMED_REFUSALS, *_WITHOUT_VAT))


def _with_vat(key: str, label: str, where: dict[str, Any], base: tuple[str, ...] = _SUPPLY) -> dict[str, Figure]:
    """The two columns of a line on the return."""
    return {key: Figure(f"{label} · 금액", base, where), f"{key}_vat": Figure(f"{label} · 세액", _VAT, where)}


def _refused_invoices(key: str, label: str, verdicts: Collection[Verdict]) -> dict[str, Figure]:
    return _with_vat(key, label, _INVOICED | {"verdict": verdicts})


# Only ``return_lines`` needs these, so ``totals`` does not add them up.
RETURN_FIGURES = {
    **_with_vat("sold_on_invoices", "세금계산서 발급분", _INVOICED_SALES),
    **_with_vat("sold_on_slips", "신용카드·현금영수증 발행분", dict(FIGURES["card_sales"].where)),
    **_with_vat("sold_in_apps", "배달앱·스마트스토어 매출", dict(FIGURES["app_sales"].where)),
    "other_income": Figure("기타수입 · 공급가액", _SUPPLY, {"account": [Account.OTHER_INCOME]}),
    **_with_vat("bought_on_invoices", "세금계산서 수취분 일반매입", _INVOICED | _NOT_ASSETS, _INVOICE_BASE),
    **_with_vat("assets_on_invoices", "세금계산서 수취분 고정자산매입", _INVOICED | _ASSETS, _INVOICE_BASE),
    **_with_vat("bought_on_slips", "수령명세서 제출분 일반매입", _DEDUCTIBLE | _SLIPS | _NOT_ASSETS),
    **_with_vat("assets_on_slips", "수령명세서 제출분 고정자산매입", _DEDUCTIBLE | _SLIPS | _ASSETS),
    **_refused_invoices("invoices_unrelated", "사업과 직접 관련 없는 지출", _UNRELATED),
    **_refused_invoices("invoices_for_cars", "승용자동차 구입·유지·임차", [Verdict.PASSENGER_CAR]),
    **_refused_invoices("invoices_for_clients", "기업업무추진비 관련", [Verdict.ENTERTAINMENT]),
    **_refused_invoices("invoices_left_out", "그 밖의 사유", _OTHER_REFUSALS),
    "exempt_invoices_issued": Figure("계산서 발급금액", _INVOICE_BASE, _ON_EXEMPT_INVOICE | _SALES),
    "exempt_invoices_received": Figure("계산서 수취금액", _INVOICE_BASE, _ON_EXEMPT_INVOICE | _BOUGHT),
}
# A foreign seller's paper is never deducted, even if it was booked as a tax invoice with VAT.
RETURN_FIGURES["invoices_left_out_vat"] = Figure(
    "그 밖의 사유 · 세액", _VAT, _INVOICED | {"verdict": (*_OTHER_REFUSALS, *_WITHOUT_VAT)}
)
EVERY_FIGURE = FIGURES | RETURN_FIGURES


def totals(judged: QuerySet[Any]) -> dict[str, int]:
    """Every figure, in one query over parts or their daily sums."""
    return totals_of(groups_of(judged))


def groups_of(judged: QuerySet[Any], *also_by: str) -> list[Group]:
    sums = {f"sum_{name}": Sum(name) for name in _AMOUNTS}
    return list(judged.order_by().values(*_GROUPS, *also_by).annotate(**sums))


def totals_of(groups: Sequence[Group]) -> dict[str, int]:
    return {key: figure.total(groups) for key, figure in FIGURES.items()}
