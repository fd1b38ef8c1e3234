"""Lets phones in from the shop's network, and signs one in by a QR code."""
