"""One request type for language models, and a translator for each vendor. Knows nothing of receipts."""
