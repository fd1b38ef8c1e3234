"""An office's spreadsheet of clients, as checked rows."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bookkeeping.common.errors import RefusedError
from bookkeeping.common.typed import plain, squeezed
from bookkeeping.shops.forms import ShopForm
from bookkeeping.shops.models import Taxpayer, Trade
from bookkeeping.statements.parsing import sheets_of
from extraction.statements.limits import HEADER_WITHIN

MAX_SHOPS = 2_000
COLUMNS = {
    "name": ("상호", "상호명", "가게이름", "가게명", "업체명", "거래처명", "회사명", "사업장명", "name", "shopname"),
    "business_number": ("사업자번호", "사업자등록번호", "businessnumber"),
    "owner": ("대표이메일", "대표자이메일", "사장님이메일", "이메일", "owner", "owneremail", "email"),
    "bookkeeper": ("담당자이메일", "기장담당자이메일", "bookkeeper", "bookkeeperemail"),
    "trade": ("업종", "업태", "trade"),
    "taxpayer": ("과세유형", "과세구분", "taxpayer"),
}
_TOTALS = ("합계", "총계", "소계")
_FIELD_OF = {label: field for field, labels in COLUMNS.items() for label in labels}
_WORDS: dict[str, dict[str, tuple[str, ...]]] = {
    "trade": {
        Trade.RESTAURANT: ("음식", "식당", "카페"),
        Trade.BAKERY: ("제과", "떡", "방앗간"),
        Trade.NIGHTLIFE: ("유흥",),
        Trade.RETAIL: ("소매",),
        Trade.MANUFACTURING: ("제조",),
        Trade.LODGING: ("숙박",),
        Trade.SERVICES: ("건설", "운수", "정보통신"),
        Trade.PROFESSIONAL: ("전문", "사업지원", "부동산"),
    },
    "taxpayer": {Taxpayer.GENERAL: ("일반",), Taxpayer.SIMPLIFIED: ("간이",), Taxpayer.EXEMPT: ("면세",)},
}


class _RowForm(ShopForm):
    owner = forms.EmailField(label=gettext_lazy("Owner's email"), max_length=254, required=False)
    bookkeeper = forms.EmailField(label=gettext_lazy("Bookkeeper's email"), max_length=254, required=False)


class BadRowsError(RefusedError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__(_("No shop was added. Correct these rows and upload the file again."))
        self.problems = problems


@dataclass(frozen=True)
class Listed:
    name: str
    business_number: str
    owner: str
    bookkeeper: str
    trade: str  # these two are empty where the words fit none, or several
    taxpayer: str

    @property
    def identity(self) -> str | tuple[str, str]:
        """What two rows of one shop have in common."""
        return self.business_number or (self.name, self.owner)


def read(data: bytes) -> list[Listed]:
    listed, problems = list[Listed](), list[str]()
    first_rows: dict[object, tuple[int, Listed]] = {}
    for number, cells in _rows(data):
        form = _RowForm(cells | {name: plain(cells.get(name, "")).lower() for name in ("owner", "bookkeeper")})
        if form.is_valid():
            row = Listed(**form.cleaned_data, **{name: _choice(name, cells.get(name, "")) for name in _WORDS})
            listed.append(row)
            first_number, first = first_rows.setdefault(row.identity, (number, row))
            if first != row:
                problems.append(_disagreement(first_number, first, number, row))
        for name, messages in form.errors.items():
            facts: dict[str, Any] = {"row": number, "column": form.fields[name].label, "problem": messages[0]}
            problems.append(_("Row %(row)s, %(column)s: %(problem)s") % facts)
    if problems:
        raise BadRowsError(problems)
    return listed


def _disagreement(first_number: int, first: Listed, number: int, row: Listed) -> str:
    if row.business_number:
        problem = _("Rows %(first)s (%(first_name)s) and %(row)s (%(name)s) have the same business number.")
    else:
        problem = _("Rows %(first)s and %(row)s have the same name (%(name)s) and owner, but differ otherwise.")
    return problem % {"first": first_number, "first_name": first.name, "row": number, "name": row.name}


def _rows(data: bytes) -> list[tuple[int, dict[str, str]]]:
    """Of every sheet that has the header."""
    rows = []
    for sheet in sheets_of(data):
        headers = (_fields(row) for row in sheet.rows[:HEADER_WITHIN])
        top, fields = next(((at, each) for at, each in enumerate(headers) if "name" in each), (len(sheet.rows), []))
        if any(fields.count(name) > 1 for name in COLUMNS):
            raise RefusedError(_("Two columns have the same meaning. Remove one of them."))
        for number, row in enumerate(sheet.rows[top + 1 :], top + 2):
            cells = {name: cell for name, cell in zip(fields, row, strict=False) if name and squeezed(cell)}
            if cells and _fields(row) != fields and squeezed(cells.get("name", "")) not in _TOTALS:
                if sheet.is_delimited and any(row[len(fields) :]):
                    raise RefusedError(_("Row %(row)s has more cells than the header.") % {"row": number})
                rows.append((number, cells))
            if len(rows) > MAX_SHOPS:
                raise RefusedError(_("One file can hold up to %(limit)s shops.") % {"limit": f"{MAX_SHOPS:,}"})
    if not rows:
        raise RefusedError(_("The file needs a column headed 상호, with a shop in each row below it."))
    return rows


def _fields(row: list[str]) -> list[str]:
    return [_FIELD_OF.get(squeezed(cell), "") for cell in row]


def _choice(name: str, cell: str) -> str:
    text = squeezed(cell)
    fitting = [key for key, words in _WORDS[name].items() if text == key or any(word in text for word in words)]
    return str(fitting[0]) if len(fitting) == 1 else ""
