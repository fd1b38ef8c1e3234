"""Fits the row labeller on invented receipts: ``python -m tools.labeller``."""
