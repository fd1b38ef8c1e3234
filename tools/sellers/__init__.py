"""Fits the weights that rank a seller's name, on invented receipts. Run ``python -m tools.sellers``."""
