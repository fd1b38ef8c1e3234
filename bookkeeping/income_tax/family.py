"""The deductions and credits that the owner and her dependants earn. An age is the year less the year of birth."""

from dataclasses import dataclass
from datetime import date

from bookkeeping.income_tax.models import Dependant, Household, Relation
from bookkeeping.shops.models import Shop
from bookkeeping.tax.rates import rate

DESCENDANTS = (Relation.CHILD, Relation.GRANDCHILD)
_LAST_PLACE = 3  # each later child earns what the third does
_OWN_CREDIT_AGE_BORN_IN = 2017


@dataclass(frozen=True)
class Family:
    year: int
    owner: Household
    listed: list[Dependant]

    @property
    def is_stated(self) -> bool:
        return self.owner.pk is not None

    @property
    def dependants(self) -> list[Dependant]:
        """Those whose age lets them count in this year."""
        return [person for person in self.listed if self._counts(person)]

    @property
    def not_counted(self) -> list[Dependant]:
        return [person for person in self.listed if not self._counts(person)]

    @property
    def basic_deduction_krw(self) -> int:
        return self._won("deduction.basic") * (1 + len(self.dependants))

    def additional_deduction_krw(self, income_krw: int) -> int:
        people: list[Household | Dependant] = [self.owner, *self.dependants]
        elderly_age = self._won("deduction.elderly_age")
        elderly = [each for each in people if each.birth_year and self.year - each.birth_year >= elderly_age]
        disabled = [each for each in people if each.is_disabled]
        by_person_krw = len(elderly) * self._won("deduction.elderly") + len(disabled) * self._won("deduction.disabled")

        has_descendant = any(person.relation in DESCENDANTS for person in self.dependants)
        if self.owner.is_single_parent and has_descendant:
            return by_person_krw + self._won("deduction.single_parent")
        if self.owner.is_woman_with_family and income_krw <= self._won("deduction.woman_income"):
            return by_person_krw + self._won("deduction.woman")
        return by_person_krw

    @property
    def child_credit_krw(self) -> int:
        """For children old enough to have lost the child allowance, and for a birth in this year."""
        old_enough = [each for each in self.dependants if each.relation in DESCENDANTS and self._earns_credit(each)]
        credit_krw = sum(self._for_place("credit.child", place) for place in range(1, len(old_enough) + 1))

        births = sorted(person.birth_year for person in self.listed if person.relation == Relation.CHILD)
        newborn_places = [place for place, birth_year in enumerate(births, start=1) if birth_year == self.year]
        return credit_krw + sum(self._for_place("credit.birth", place) for place in newborn_places)

    def _counts(self, person: Dependant) -> bool:
        if person.relation == Relation.SPOUSE or person.is_disabled:
            return True
        age = self.year - person.birth_year
        is_young = age <= self._won("deduction.oldest_child")
        is_old = age >= self._won("deduction.youngest_parent")
        if person.relation in DESCENDANTS:
            return is_young
        return is_old if person.relation == Relation.PARENT else is_young or is_old

    def _earns_credit(self, child: Dependant) -> bool:
        key = "credit.child_age_2017" if child.birth_year == _OWN_CREDIT_AGE_BORN_IN else "credit.child_age"
        return self.year - child.birth_year >= self._won(key)

    def _for_place(self, key: str, place: int) -> int:
        return self._won(f"{key}.{min(place, _LAST_PLACE)}")

    def _won(self, key: str) -> int:
        return rate(key, date(self.year, 12, 31)).won


def family_in(shop: Shop, year: int) -> Family:
    """As last given for this year or an earlier one. With nothing given, the owner has no dependants."""
    household = shop.households.filter(year__lte=year).order_by("year").last()
    if household is None:
        return Family(year, Household(shop=shop, year=year), [])
    return Family(year, household, list(household.dependants.all()))
