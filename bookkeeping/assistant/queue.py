def sweep() -> None:
    """Sends for the turns that nobody has picked up."""
