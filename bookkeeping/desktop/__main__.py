"""What the installer's shortcuts and ``jangbu.cmd`` run.

python -m bookkeeping.desktop [--background] [--port P]   start, with a tray icon
python -m bookkeeping.desktop COMMAND ...                 any jangbu command, with the same settings
"""

import argparse
import os
import sys

from bookkeeping import cli
from bookkeeping.desktop import launcher
from bookkeeping.environment import default_data_dir


def main(arguments: list[str]) -> int:
    home = default_data_dir()
    os.environ.setdefault("JANGBU_ENV_FILE", str(home / ".env"))  # an upgrade empties the program's own folder
    if arguments and not arguments[0].startswith("-"):
        return cli.main(arguments)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--background", action="store_true", help="open no browser, as when Windows starts")
    parser.add_argument("--port", type=cli.port_number, help="by default the first free one from 8000")
    args = parser.parse_args(arguments)
    return launcher.start(home, port=args.port, opens_browser=not args.background)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
