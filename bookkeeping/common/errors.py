class RefusedError(Exception):
    """A service will not do what was asked; the message is worded for the person who asked."""
