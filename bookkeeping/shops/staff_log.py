"""The lines of the staff's log.

A line is stored in English, and translated when it is shown. So it appears in each reader's language, and the lines of
earlier releases do too. "Corrected entry #12." is looked up as "Corrected entry %(rows)s.", and "#12" is put back.
"""

import re
from collections.abc import Iterable

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model
from django.utils.translation import gettext, gettext_noop

VIEWED = gettext_noop("Viewed.")
_VIEWED_LIST = gettext_noop("Viewed the list: %(rows)s.")
_ROW_NUMBERS = re.compile(r"#[0-9]+(?:, #[0-9]+)*")


def about(line: str, *numbers: int) -> str:
    """Fills the ``%(rows)s`` of a line that was marked with ``gettext_noop``."""
    return line % {"rows": ", ".join(f"#{number}" for number in numbers)}


def record_list(user_id: int, model: type[Model], rows: Iterable[Model]) -> None:
    """One line for a whole page of a list."""
    if numbers := [row.pk for row in rows]:
        LogEntry.objects.create(
            user_id=user_id,
            content_type=ContentType.objects.get_for_model(model),
            object_id="",
            object_repr=f"#{numbers[0]} …",
            action_flag=CHANGE,
            change_message=about(_VIEWED_LIST, *numbers),
        )


def wording(entry: LogEntry) -> str:
    """In the active language. A line with no translation is shown as it was stored."""
    stored = entry.change_message
    if not stored or stored.startswith("["):  # Django's own list of changed fields, which it translates itself
        return entry.get_change_message()
    if rows := _ROW_NUMBERS.search(stored):
        return gettext(stored.replace(rows[0], "%(rows)s", 1)).replace("%(rows)s", rows[0])
    return gettext(stored)
