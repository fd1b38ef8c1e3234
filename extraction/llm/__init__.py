"""Structured replies and a tool loop for language models, translated for each vendor. Knows nothing of receipts."""
