"""Where Django's own formats of a language are wrong."""
