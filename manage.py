#!/usr/bin/env python
"""Django's management commands, for work in a checkout."""

import sys

from bookkeeping.cli import manage

if __name__ == "__main__":
    manage(sys.argv)
