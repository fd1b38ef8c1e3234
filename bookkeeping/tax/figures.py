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

from bookkeeping.ledger.accounts import Account, Flow
from bookkeeping.ledger.models import APP_CHANNELS, Channel, Evidence, Part
from bookkeeping.tax.input_vat import NOT_DEDUCTIBLE, REVIEW, Verdict

_GROUPS = ("verdict", "flow", "account", "channel", "evidence", "is_food")
_AMOUNTS = ("supply_krw", "vat_krw", "exempt_krw", "total_krw")

_SUPPLY = ("supply_krw",)
_VAT = ("vat_krw",)
_GROSS = ("supply_krw", "vat_krw")  # 공급대가: the taxable amount with its VAT
_EXEMPT = ("exempt_krw",)
_TOTAL = ("total_krw",)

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


def totals(judged: QuerySet[Any]) -> dict[str, int]:
    """Every figure, in one query over parts or their daily sums."""
    return totals_of(groups_of(judged))


def groups_of(judged: QuerySet[Any], *also_by: str) -> list[Group]:
    sums = {f"sum_{name}": Sum(name) for name in _AMOUNTS}
    return list(judged.order_by().values(*_GROUPS, *also_by).annotate(**sums))


def totals_of(groups: Sequence[Group]) -> dict[str, int]:
    return {key: figure.total(groups) for key, figure in FIGURES.items()}
