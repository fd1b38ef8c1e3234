"""What a statement file may be, and the errors for one that is not."""

from extraction.errors import BadFileError

MAX_FILE_BYTES = 30 * 1024 * 1024
MAX_ROWS = 200_000
MAX_CELLS = 10_000_000  # of a workbook, with the empty ones between them
MAX_UNPACKED_BYTES = 500 * 1024 * 1024
HEADER_WITHIN = 100  # rows from the top of a sheet

MESSAGES = {
    "empty": "The file is empty.",
    "too_large": "The file is over the limit of 30 MB.",
    "too_many_rows": "The file is over the limit of 200,000 rows.",
    "too_large_inside": "The file is too large once opened. Copy just the table into a new workbook.",
    "unsupported": "This is not a spreadsheet, an HTML table or delimited text.",
    "damaged": "The file is damaged or incomplete. Download it again.",
    "locked": "The file is locked. Give its password with --password.",
    "wrong_password": "The password does not open this file.",
    "needs_year": "The file's dates have no year. Give it with --year.",
    "unknown_layout": "No header row names a date, a seller and an amount.",
}


def refusal(code: str) -> BadFileError:
    return BadFileError(code, MESSAGES[code])
