from collections.abc import Iterable
from itertools import islice

from django.utils.translation import gettext as _

from bookkeeping.common.errors import RefusedError
from bookkeeping.ledger.models import Entry

_MOST_SHOWN = 5


class AlikeError(RefusedError):
    """The books may hold this already. The person can say that it is a separate one."""

    def __init__(self, alike: Iterable[Entry]) -> None:
        super().__init__(_("The ledger may have this already. Check the entries below before you save again."))
        self.entries = list(islice(alike, _MOST_SHOWN))
