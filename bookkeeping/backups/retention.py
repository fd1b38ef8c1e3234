"""Which generations to keep: many recent ones, and fewer as they age.

The last three are kept, and so is the last of each of seven days, five weeks and twelve months. Only days with a backup
count. For example, after a laptop has been off for two years, its next backup displaces one day, not all of them.
"""

from collections.abc import Callable, Hashable

from bookkeeping.backups.folder import Generation

_SPANS: list[tuple[int, Callable[[Generation], Hashable]]] = [
    (3, lambda generation: generation.number),
    (7, lambda generation: generation.made_at.date()),
    (5, lambda generation: generation.made_at.isocalendar()[:2]),
    (12, lambda generation: (generation.made_at.year, generation.made_at.month)),
]


def to_keep(newest_first: list[Generation]) -> list[Generation]:
    kept: set[Generation] = set()
    for count, span_of in _SPANS:
        last_of_span: dict[Hashable, Generation] = {}
        for generation in newest_first:
            last_of_span.setdefault(span_of(generation), generation)
        kept.update(list(last_of_span.values())[:count])
    return sorted(kept, reverse=True)
