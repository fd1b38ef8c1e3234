"""Cash advances and card loans. A card's list has them among its purchases, but they are money borrowed."""

import re
from collections.abc import Sequence

from extraction.statements import titles
from extraction.statements.headers import Section
from extraction.statements.layouts import Source
from extraction.statements.tables import Table

_LOAN = r"현금 ?서비스|(단기|장기)? ?카드 ?대출|카드론|현금 ?인출|cash advance"
_ANYWHERE = re.compile(_LOAN, re.IGNORECASE)
_AT_THE_START = re.compile(rf"\W*(국내|해외)? ?({_LOAN})", re.IGNORECASE)
_COSTS = re.compile("수수료|이자")
_MORE_THAN_LOANS = re.compile("일시불|할부|신용판매|포함|제외|합계|소계|한도")


def can_be_in(table: Table) -> bool:
    """In a bank's list, a loan is a deposit like any other."""
    if table.layout:
        return table.layout.source == Source.CARD
    return bool({"card", "approval_number"} & table.columns.keys()) and "withdrawal" not in table.columns


def heading_of(section: Section) -> str:
    """Empty unless the whole table is of loans, as under "단기카드대출(현금서비스) 이용내역"."""
    headings = (titles.heading(section.above), section.sheet.name)
    return next((text for text in headings if _AT_THE_START.match(text) and not _MORE_THAN_LOANS.search(text)), "")


def named_in(line: Sequence[str]) -> str:
    """The cell that calls this line a loan. A loan's fee or interest is a cost, and so an ordinary row."""
    if not _ANYWHERE.search("\t".join(line)):  # a quick test, since every line passes here
        return ""
    named = [cell for cell in line if _AT_THE_START.match(cell)]
    return named[0] if named and not any(map(_COSTS.search, named)) else ""
