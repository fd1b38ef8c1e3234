"""A worksheet as the lines of the 부가가치세 신고서, in the form's order and under its names.

The lines decide no tax: they lay out the worksheet's figures, and their sums come to its result.
"""

from bookkeeping.shops.models import Taxpayer
from bookkeeping.tax.return_lines.general import general_form
from bookkeeping.tax.return_lines.lines import ReturnForm
from bookkeeping.tax.return_lines.simplified import simplified_form
from bookkeeping.tax.worksheet import Worksheet


def of(sheet: Worksheet) -> ReturnForm:
    return general_form(sheet) if sheet.period.taxpayer == Taxpayer.GENERAL else simplified_form(sheet)
