"""Runs the tests marked ``races`` on a throwaway PostgreSQL. On SQLite they would pass without any row lock.

python -m tools.rig.races [PYTEST ARGS]
"""

import os
import subprocess
import sys

from tools.rig.installation import ROOT
from tools.rig.servers import postgres_program, running_postgres


def main(arguments: list[str]) -> int:
    if postgres_program("initdb") is None:
        sys.exit("The race tests need PostgreSQL. On Debian or Ubuntu: sudo apt-get install postgresql")
    with running_postgres() as postgres:
        command = [sys.executable, "-m", "pytest", "-m", "races", *(arguments or ["tests/bookkeeping"])]
        return subprocess.call(command, cwd=ROOT, env=os.environ | {"TEST_DATABASE_URL": postgres.url()})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
