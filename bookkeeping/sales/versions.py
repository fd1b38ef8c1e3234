"""Where several lists state the same sales, which statement of them counts. Nothing here depends on their order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta

from bookkeeping.sales.lines import Download, Line, total_krw

Downloads = Mapping[Line, Sequence[Download]]

_BEING_UNDONE = [Download(date.min, 0)]  # stands for the file of a row that no file holds any more


def of_days(lines: Sequence[Line], downloads: Downloads) -> list[Line]:
    """Of one channel's lines, those that count each day's sales once.

    An order is stored once however many files hold it, so orders simply add up. A day's summary is another row in each
    download that states another amount, and the latest download's counts. Where a day has both a summary and orders,
    the larger sum counts, since the other is incomplete; if they are equal the orders do, whose dates are exact.

    For example, 9 March is 50,000 in a file that ends on that day and 70,000 in one that ends on the 12th. Orders of
    30,000 for the 9th change nothing, and 70,000 counts. Once its orders add up to 70,000, they count instead.
    """
    lines = [line for line in lines if not (line.is_month_total or line.twin_id)]
    summaries = [line for line in lines if line.is_summary]
    orders = defaultdict[date, list[Line]](list)
    for line in lines:
        if not (line.is_summary or line.is_mapped):
            orders[line.day].append(line)

    latest = [line for stretch in _stretches(summaries) for line in _latest(stretch, downloads)]
    outdated = set(summaries) - set(latest)
    for stretch in _stretches(latest):
        its_orders = [order for day in days_of(stretch) for order in orders[day]]
        if its_orders and total_krw(its_orders) >= total_krw(stretch):
            outdated.update(stretch)
        else:
            outdated.update(its_orders)
    return [line for line in lines if line not in outdated]


def of_month(lines: Iterable[Line], downloads: Downloads) -> list[Line]:
    """Of lines that each state all or a share of one month, those of the latest download."""
    return next(iter(_latest_first(lines, downloads)), [])


def days_of(lines: Iterable[Line]) -> set[date]:
    spans = {(line.starts_on, line.day) for line in lines}
    return {first + timedelta(days) for first, last in spans for days in range((last - first).days + 1)}


def _stretches(summaries: Iterable[Line]) -> list[list[Line]]:
    """Those that share a day, directly or through another, belong together."""
    stretches: list[list[Line]] = []
    last_day = date.min
    for line in sorted(summaries, key=lambda line: line.starts_on):
        if line.starts_on > last_day:
            stretches.append([])
        stretches[-1].append(line)
        last_day = max(last_day, line.day)
    return stretches


def _latest(stretch: Sequence[Line], downloads: Downloads) -> list[Line]:
    """An earlier download keeps only what no later one restates: other days, or another kind of order."""
    counted: dict[Line, None] = {}
    for of_one_file in _latest_first(stretch, downloads):
        of_later_files = counted.keys() - set(of_one_file)
        for line in of_one_file:
            if not any(later.restates(line) for later in of_later_files):
                counted[line] = None
    return list(counted)


def _latest_first(lines: Iterable[Line], downloads: Downloads) -> list[list[Line]]:
    """Each file's lines. Of two files that end on one day, the later is the one in which the sales have grown."""
    by_file = defaultdict[Download, list[Line]](list)
    for line in lines:
        for download in downloads.get(line) or _BEING_UNDONE:
            by_file[download].append(line)

    def lateness(download: Download) -> tuple[date, int, int]:
        fees_krw = sum(line.fee_krw or 0 for line in by_file[download])
        return download.last_day, total_krw(by_file[download]), fees_krw

    return [by_file[download] for download in sorted(sorted(by_file), key=lateness, reverse=True)]
