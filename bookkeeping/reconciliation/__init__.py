"""One purchase, many pieces of evidence: which of them belong together, and what their entry then says.

Whoever changes spending calls this package by name. See docs/reconciliation.md.
"""
