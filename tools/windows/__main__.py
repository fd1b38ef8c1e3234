"""python -m tools.windows build [--fast]   write dist/jangbu-VERSION-setup.exe
python -m tools.windows try              install it under Wine, use it, install it again and uninstall it
"""

import argparse

from tools.windows import building, trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build").add_argument("--fast", action="store_true", help="zlib for LZMA: quick, but larger")
    commands.add_parser("try")
    args = parser.parse_args()
    if args.command == "build":
        building.build(is_fast=args.fast)
    else:
        trial.run()


if __name__ == "__main__":
    main()
