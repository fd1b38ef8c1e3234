"""The owner's answers for income tax. Closing bars none of them, since the return is filed after the year is closed."""

from collections.abc import Sequence
from datetime import date
from types import EllipsisType
from typing import Any

from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone
from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.income_tax.assets import Asset, assets_of
from bookkeeping.income_tax.family import DESCENDANTS, family_in
from bookkeeping.income_tax.models import MONTHS_IN_YEAR, AssetTerms, Dependant, Disposal, Method, Relation, YearFacts
from bookkeeping.income_tax.statement import facts_of
from bookkeeping.ledger.locking import lock_shop
from bookkeeping.ledger.models import Entry
from bookkeeping.shops.models import Shop
from bookkeeping.tax.rates import rate

OLDEST_AGE = 120


@transaction.atomic
def save_year(
    shop: Shop,
    year: int,
    *,
    opening_stock_krw: int | EllipsisType | None = ...,
    closing_stock_krw: int | EllipsisType | None = ...,
    **answers: Any,
) -> None:
    """``answers`` are fields of ``YearFacts``. What is left out stays as it is, and None takes it back."""
    lock_shop(shop.pk)
    _require_not_negative(opening_stock_krw, closing_stock_krw, *answers.values())
    _count_stock(shop, year - 1, opening_stock_krw)
    _count_stock(shop, year, closing_stock_krw)
    is_stock_touched = opening_stock_krw is not ... or closing_stock_krw is not ...
    counted_years = list(shop.stock_counts.values_list("year", flat=True))
    if is_stock_touched and year == min(counted_years, default=None):
        raise RefusedError(_("Give the stock at the start of the year too. It is 0 if the shop opened in this year."))

    facts = facts_of(shop, year)
    for name, value in answers.items():
        field: Any = YearFacts._meta.get_field(name)
        setattr(facts, name, field.get_default() if value is None else value)
    if not 1 <= facts.months_in_business <= MONTHS_IN_YEAR:
        raise RefusedError(_("The months in business are between 1 and 12."))
    if facts.was_married_this_year and shop.year_facts.exclude(year=year).filter(was_married_this_year=True).exists():
        raise RefusedError(_("The marriage credit is given once, and another year has it."))
    facts.save()


def _count_stock(shop: Shop, year: int, value_krw: int | EllipsisType | None) -> None:
    if value_krw is None:
        shop.stock_counts.filter(year=year).delete()
    elif value_krw is not ...:
        shop.stock_counts.update_or_create(year=year, defaults={"value_krw": value_krw})


@transaction.atomic
def save_household(
    shop: Shop,
    year: int,
    *,
    dependants: Sequence[Dependant] = (),
    birth_year: int | None = None,
    is_disabled: bool = False,
    is_woman_with_family: bool = False,
    is_single_parent: bool = False,
    seen_id: int | EllipsisType | None = ...,
) -> None:
    """It holds from that year on, until another is given. ``seen_id`` is the household that the owner was shown."""
    lock_shop(shop.pk)
    if seen_id is not ... and seen_id != family_in(shop, year).owner.pk:
        raise RefusedError(_("The family has been changed since you opened this page. Open it again to see it."))
    birth_years = [person.birth_year for person in dependants] + ([] if birth_year is None else [birth_year])
    if not all(year - OLDEST_AGE <= each <= year for each in birth_years):
        raise RefusedError(_("Give each year of birth with four digits, and no later than %(year)s.") % {"year": year})
    relations = [person.relation for person in dependants]
    if relations.count(Relation.SPOUSE) > 1:
        raise RefusedError(_("Only one spouse can be listed."))
    if is_single_parent and (Relation.SPOUSE in relations or not set(relations) & set(DESCENDANTS)):
        raise RefusedError(_("The single parent's deduction needs a dependent child, and no spouse."))

    shop.households.filter(year=year).delete()
    household = shop.households.create(
        year=year,
        birth_year=birth_year,
        is_disabled=is_disabled,
        is_woman_with_family=is_woman_with_family,
        is_single_parent=is_single_parent,
    )
    for person in dependants:
        person.household = household
    Dependant.objects.bulk_create(dependants)


@transaction.atomic
def save_asset_terms(
    entry: Entry,
    *,
    method: str = "",
    life_years: int | None = None,
    filed_year: int | None = None,
    filed_depreciation_krw: int | None = None,
    disposal: str = "",
    disposed_on: date | None = None,
    proceeds_krw: int | None = None,
    are_proceeds_booked: bool = False,
) -> None:
    """Replaces the terms of the entry's asset. The method and the life hold from its first year."""
    lock_shop(entry.shop_id)
    today = timezone.localdate()
    assets = assets_of(entry, today.year)
    if not assets:
        raise RefusedError(_("This entry is not the purchase of an asset."))
    _require_not_negative(filed_depreciation_krw, proceeds_krw)
    for asset in assets:
        _require_allowed(asset, method, life_years)
    if filed_year is not None or filed_depreciation_krw is not None:
        _require_filed_in_range(assets, filed_year, filed_depreciation_krw, today)
    if disposal or disposed_on or proceeds_krw:
        _require_disposal_in_range(assets[0], disposal, disposed_on, today)

    terms = {
        "method": method,
        "life_years": life_years,
        "filed_year": filed_year,
        "filed_depreciation_krw": filed_depreciation_krw,
        "disposal": disposal,
        "disposed_on": disposed_on,
        "proceeds_krw": proceeds_krw or 0,
        "are_proceeds_booked": are_proceeds_booked,
    }
    AssetTerms.objects.update_or_create(entry=entry, defaults=terms)


@transaction.atomic
def change_asset_terms(entry: Entry, **changes: Any) -> None:
    """The terms that are left out stay as they are."""
    lock_shop(entry.shop_id)
    assets = assets_of(entry, timezone.localdate().year)
    stored = assets[0].plan.terms if assets else AssetTerms()
    save_asset_terms(entry, **model_to_dict(stored, exclude=["id", "entry"]) | changes)


def _require_allowed(asset: Asset, method: str, life_years: int | None) -> None:
    if method and method not in Method.values:
        raise RefusedError(_("Choose an answer."))
    if method == Method.AT_ONCE and not asset.may_be_expensed_at_once:
        limit = rate("asset.small", asset.plan.acquired_on).written
        raise RefusedError(_("A vehicle of over %(limit)s won cannot be expensed at once.") % {"limit": limit})
    if life_years is not None and life_years not in asset.allowed_lives:
        lives = ", ".join(map(str, asset.allowed_lives))
        raise RefusedError(_("This asset's life in years is one of: %(lives)s.") % {"lives": lives})


def _require_filed_in_range(assets: list[Asset], year: int | None, taken_krw: int | None, today: date) -> None:
    if year is None or taken_krw is None:
        raise RefusedError(_("Give both the year of the last return and the depreciation taken up to it."))
    if len(assets) > 1:
        raise RefusedError(_("This entry holds several kinds of asset, so one figure cannot be their depreciation."))
    plan = assets[0].plan
    if not plan.acquired_on.year <= year < today.year:
        raise RefusedError(_("The year of the last return is between the year of purchase and last year."))
    if taken_krw > plan.cost_in(year):
        raise RefusedError(_("The depreciation cannot be more than the asset cost."))


def _require_disposal_in_range(asset: Asset, disposal: str, disposed_on: date | None, today: date) -> None:
    if disposal not in Disposal.values or disposed_on is None:
        raise RefusedError(_("Say both what became of the asset and on which day."))
    if not asset.plan.acquired_on <= disposed_on <= today:
        raise RefusedError(_("The day of disposal is between the day of purchase and today."))


def _require_not_negative(*amounts: object) -> None:
    if any(isinstance(amount, int) and amount < 0 for amount in amounts):
        raise RefusedError(_("These amounts cannot be negative."))
