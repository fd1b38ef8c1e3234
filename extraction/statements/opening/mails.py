"""The invoices attached to a saved e-mail."""

import email

from extraction.imaging import electronic
from extraction.statements.opening import invoice_xml, secure_mail
from extraction.statements.opening.text import decode

_MOST_BYTES = 5 * 2**20  # an invoice's mail is a fiftieth of that
_MOST_PARTS = 100


def invoices_in(data: bytes) -> list[bytes]:
    """Each is an invoice's XML or a secure mail. There are none in a file that is no e-mail."""
    if len(data) > _MOST_BYTES or electronic.media_type(data) != electronic.MAIL:
        return []
    if data.count(b"\n--") + data.lower().count(b"message/") > _MOST_PARTS:
        return []
    parts = [part.get_payload(decode=True) for part in email.message_from_bytes(data.lstrip()).walk()]
    return [part for part in parts if isinstance(part, bytes) and _is_invoice(part)]


def _is_invoice(part: bytes) -> bool:
    return secure_mail.is_secure_mail(part) or (b"TaxInvoice" in part and invoice_xml.is_invoice(decode(part)))
