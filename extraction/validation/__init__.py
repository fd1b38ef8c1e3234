"""Every finding on a reading, all at once."""

from datetime import date

from extraction.findings import Finding, finding
from extraction.reading import Reading
from extraction.schema import DEFAULT_VERSION, Version
from extraction.validation import checks
from extraction.validation.checks import TOLERANCE_KRW, amount_to_book

__all__ = ["TOLERANCE_KRW", "amount_to_book", "validate"]


def validate(reading: Reading, *, today: date, version: Version = DEFAULT_VERSION) -> list[Finding]:
    receipt = reading.receipt
    if refusals := [doubt for doubt in reading.doubts if doubt.code in ("no_receipt", "image_unclear")]:
        return refusals
    findings = [
        *checks.check_total(reading),
        *checks.check_items(receipt),
        *checks.check_tax(receipt),
        *checks.check_tenders(receipt),
        *checks.check_date(receipt, today),
        *reading.doubts,
    ]
    if len(reading.parts) > 1:
        findings.insert(0, finding("several_purchases", count=len(reading.parts)))
    if version == "2" and receipt.kind == "refund":
        findings.append(finding("refund_needs_v3"))
    return findings
