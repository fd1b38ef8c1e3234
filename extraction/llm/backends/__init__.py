"""One module for each wire format, each with ``complete(settings, request)``."""
