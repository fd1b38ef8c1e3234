"""A child of ``opening.watched``: a workbook in, its visible sheets out."""

import io
import pickle
import sys
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

Cells = list[tuple[str, Sequence[Sequence[object]]]]


def read(data: bytes, most_rows: int, most_cells: int) -> Cells | str:
    sheets: Cells = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                most_cells -= (sheet.total_height + 1) * (sheet.total_width + 1)
                if sheet.total_height > most_rows:
                    return "too_many_rows"
                if most_cells < 0:
                    return "too_large_inside"
                sheets.append((about.name, sheet.to_python(skip_empty_area=False)))
    except PasswordError:
        return "locked"
    except CalamineError:
        return "damaged"
    return sheets


if __name__ == "__main__":
    pickle.dump(read(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
