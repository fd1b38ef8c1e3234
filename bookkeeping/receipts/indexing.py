"""Makes an entry findable by anything that is printed on its receipts."""

from typing import Any

from bookkeeping.ledger import search


def printed_lines(ocr_pages: list[dict[str, Any]]) -> list[str]:
    lines = []
    for page in ocr_pages:
        lines += ["".join(char[0] for char in line["chars"]) for line in page["lines"]]
        lines += printed_lines([inset["page"] for inset in page.get("insets", ())])
    return lines


def index_paper(instance: Any, **signal: Any) -> None:
    """``instance`` is the posting that was just made."""
    if reading := instance.receipt.reading:
        search.add_paper_text({instance.entry_id: printed_lines(reading.ocr_pages)})
