"""Whether a channel's month is counted by its days or by one total, and what it was charged in fees."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from bookkeeping.ledger.models import Entry
from bookkeeping.sales import versions
from bookkeeping.sales.lines import Fee, Line, fees_of, total_krw
from bookkeeping.sales.versions import Downloads

# A monthly list with fees goes by the day of settlement, and so has a few days of other months.
_SETTLED_TOTAL_PERCENT = 85


@dataclass(frozen=True)
class Claim:
    """Rows and typed entries that together say what was sold in the month."""

    lines: Sequence[Line] = field(default_factory=list)
    typed: Sequence[Entry] = field(default_factory=list)
    percent: int = 100  # of its sum that it is sure to hold

    @property
    def sure_krw(self) -> int:
        sum_krw = total_krw(self.lines) + sum(entry.total_krw for entry in self.typed)
        return sum_krw * self.percent // 100

    @property
    def is_in_the_books(self) -> bool:
        return any(line.is_booked for line in self.lines) or any(not entry.is_void for entry in self.typed)


def listed_totals(lines: Sequence[Line], downloads: Downloads) -> list[list[Line]]:
    """The month's total by the day of sale, and by the day of settlement, as far as lists give them."""
    totals = [line for line in lines if line.is_month_total]
    by_sale = versions.of_month((line for line in totals if line.fee_krw is None), downloads)
    by_settlement = versions.of_month((line for line in totals if line.fee_krw is not None), downloads)
    return [total for total in (by_sale, by_settlement) if total]


def counted(
    days: Sequence[Line],
    totals: Sequence[Sequence[Line]],
    typed: Sequence[Entry],
    *,
    voided: Collection[Line],
    is_closed: bool,
) -> Claim:
    """The largest claim, since a smaller one is incomplete. Of equal ones the days count, and then a list's total.

    A month's total of 4,000,000 counts instead of three days that add up to 400,000, whichever came first. Once the
    days add up to 4,000,000, they count instead. A month with closed days stays as it is.
    """
    claims = [Claim([line for line in days if line not in voided], [each for each in typed if not each.is_month_total])]
    for total in totals:
        percent = 100 if total[0].fee_krw is None else _SETTLED_TOTAL_PERCENT
        claims.append(Claim([line for line in total if line not in voided], percent=percent))
    claims += [Claim(typed=[entry]) for entry in typed if entry.is_month_total]
    claims = [claim for claim in claims if claim.lines or claim.typed]
    if is_closed:
        claims = [claim for claim in claims if claim.is_in_the_books] or claims
    return max(claims, key=lambda claim: claim.sure_krw, default=Claim())


def charged(days: Sequence[Line], totals: Sequence[Sequence[Line]]) -> list[Fee]:
    """The fees that count: again the larger sum, whichever lines count the sales."""
    stated = [fees for lines in (days, *totals) if (fees := fees_of(lines))]
    return max(stated, key=lambda fees: sum(fee.total_krw for fee in fees), default=[])
