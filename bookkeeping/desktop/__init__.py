"""Jangbu as an installed Windows program: no console, and an icon in the tray. See docs/windows.md."""
