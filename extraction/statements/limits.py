"""What a statement file may be, and the errors for one that is not."""

from extraction.errors import BadFileError

MAX_FILE_BYTES = 30 * 1024 * 1024
MAX_ROWS = 200_000
MAX_COLUMNS = 200  # further ones are not read
MAX_CELLS = 10_000_000  # of a workbook, with the empty ones between them
MAX_UNPACKED_BYTES = 500 * 1024 * 1024
MAX_MEMBERS = 200  # files in a zip
MAX_MESSAGE_TEXT = 1_000_000  # characters of pasted messages: over 10,000 of them
MAX_PDF_PAGES = 20
MAX_SECONDS = 120  # to open a file
HEADER_WITHIN = 100  # rows from the top of a sheet

MESSAGES = {
    "empty": "The file is empty.",
    "too_large": "The file is over the limit of 30 MB.",
    "too_many_rows": "The file is over the limit of 200,000 rows.",
    "too_large_inside": "The file is too large once opened. Copy just the table into a new workbook.",
    "too_many_files": "The zip is over the limit of 200 files.",
    "too_many_messages": "The messages are over the limit of a million characters. Paste them in parts.",
    "too_many_pages": "The PDF is over the limit of 20 pages. Download the list as a spreadsheet.",
    "unsupported": "This is not a spreadsheet, a table in HTML, PDF or text, card messages or an electronic invoice.",
    "pdf_no_text": "The PDF is a picture, with no text to read. Download the list as a spreadsheet.",
    "pdf_no_table": "The PDF has no table with a purchase in each row. Download the list as a spreadsheet.",
    "unsupported_cipher": "The secure mail uses a cipher that Jangbu cannot open. Import Hometax's list instead.",
    "damaged": "The file is damaged or incomplete. Download it again.",
    "locked": "The file is locked. Give its password with --password.",
    "wrong_password": "The password does not open this file.",
    "needs_year": "The file's dates have no year. Give it with --year.",
    "unknown_layout": "No header row names a date, a seller and an amount.",
}


def refusal(code: str) -> BadFileError:
    return BadFileError(code, MESSAGES[code])
