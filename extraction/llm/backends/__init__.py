"""Two modules for each wire format: one with ``complete`` for a JSON document, one with ``stream`` for tools."""
