"""Headings and subjects which say that a paper, though it looks like a receipt, may record no purchase.

A shop's mail about a cancelled order or a failed payment often repeats the receipt row for row. Only its subject, or
one sentence at the top, tells the two apart.
"""

import re

SUBJECT_LABEL = "메일 제목:"  # begins the row that an e-mail's subject is given, under its text

_REVERSAL_IN_SUBJECT = re.compile(r"취소|환불|반품|refund|cancel|credit (note|memo)", re.IGNORECASE)
# In a text, those words alone are more often terms or buttons. The reader weighs Korean titles itself.
_REVERSAL_IN_HEADING = re.compile(
    r"\bcredit (note|memo)\b|^refund( receipt| confirmation)?(\t|$)|\brefund from\b"
    r"|\b(been|was|have|ve) (refunded|cancell?ed)\b|^(order|payment) (refunded|cancell?ed)\b",
    re.IGNORECASE,
)
_NO_PAYMENT = re.compile(
    r"\b(quotation|pro.?forma)\b|(^|\t)(quote|estimate)\b|payment (has |was )?(failed|declined|unsuccessful)"
    r"|결제[가에]? ?(실패|거절)|(결제|청구) ?예정 ?안내|입금 ?(대기|요청)",
    re.IGNORECASE,
)


def tells_of_reversal(heading: str) -> bool:
    pattern = _REVERSAL_IN_SUBJECT if heading.startswith(SUBJECT_LABEL) else _REVERSAL_IN_HEADING
    return pattern.search(heading) is not None


def tells_of_no_payment(heading: str) -> bool:
    return _NO_PAYMENT.search(heading) is not None
