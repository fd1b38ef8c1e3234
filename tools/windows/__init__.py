"""Builds the Windows installer on Linux, and tries it under Wine. See docs/windows.md."""
