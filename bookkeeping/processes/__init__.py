"""The long-running commands. ``serve`` is all three under one roof."""
