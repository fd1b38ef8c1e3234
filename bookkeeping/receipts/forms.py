from typing import Any

from django import forms
from django.http import QueryDict

from bookkeeping.receipts import splitting
from bookkeeping.receipts.models import Receipt


class SplitForm(forms.Form):
    """A line can be drawn only on a file of one page; on a longer one it would drop the other pages."""

    how = forms.ChoiceField()
    at = forms.IntegerField(min_value=5, max_value=95, required=False)
    starts = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, data: QueryDict, receipt: Receipt) -> None:
        super().__init__(data)
        self.receipt = receipt
        fields: dict[str, Any] = self.fields
        ways = ("proposed", "pages") if receipt.pages > 1 else ("proposed", "columns", "rows")
        fields["how"].choices = [(way, way) for way in ways]
        fields["starts"].choices = [(page, page) for page in range(1, receipt.pages)]

    def parts(self) -> splitting.Parts:
        if not self.is_valid():
            return []
        at = (self.cleaned_data["at"] or 50) / 100
        match self.cleaned_data["how"]:
            case "columns":
                return splitting.left_and_right(at)
            case "rows":
                return splitting.top_and_bottom(at)
            case "pages":
                return splitting.by_page(self.receipt.pages, self.cleaned_data["starts"])
            case _:
                return splitting.proposed_parts(self.receipt)
