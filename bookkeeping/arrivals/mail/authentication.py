"""Whether the receiving server believed a mail's From line, going by its Authentication-Results (RFC 8601).

A server writes its headers on top, so only the first one counts, with those right below it under the same server's
name. ``mx.example; spf=pass smtp.mailfrom=kim@shop.example`` confirms a mail from ``kim@shop.example``. It does not
confirm one from ``lee@other.example``: anybody can pass for a domain of their own.

Large providers stray from the RFC's grammar, so the results are picked out and the rest is not parsed.
"""

import re
from itertools import takewhile

_COMMENT_OR_QUOTE = re.compile(r'"(?:[^"\\]|\\.)*"|\([^()]*\)')
_RESULT = re.compile(r"(?:^|\s)(spf|dkim|dmarc|auth)\s*=\s*(\w+)")
_DOMAIN = re.compile(r"(?:smtp\.mailfrom|header\.[di])\s*=\s*(?:\S*@)?([\w.-]+)")


def is_in_doubt(sender: str, headers: list[str]) -> bool:
    """False also where the server checked nothing."""
    clauses = [clause for header in _of_the_receiver(headers) for clause in header.split(";")]
    results = [(found[1], found[2], clause) for clause in clauses if (found := _RESULT.search(clause))]
    if any((method, result) == ("dmarc", "fail") for method, result, _clause in results):
        return True
    domain = sender.rpartition("@")[2]
    passes = [(method, clause) for method, result, clause in results if result == "pass"]
    return bool(results) and not any(_confirms(method, clause, domain) for method, clause in passes)


def _of_the_receiver(headers: list[str]) -> list[str]:
    bare = [_COMMENT_OR_QUOTE.sub("", header).lower() for header in headers]
    return list(takewhile(lambda header: _server_name(header) == _server_name(bare[0]), bare))


def _server_name(header: str) -> str:
    return header.partition(";")[0].strip()


def _confirms(method: str, clause: str, domain: str) -> bool:
    if method in ("dmarc", "auth"):  # the second: the sender signed in to the receiving server itself
        return True
    checked = _DOMAIN.findall(clause)
    return any(f".{domain}".endswith(f".{each}") or each.endswith(f".{domain}") for each in checked)
