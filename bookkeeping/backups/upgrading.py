"""Brings an earlier release's rows up to date, for a database whose tables are already this release's.

Migrations only run forwards, so another process loads the rows into a scratch database, migrates that, and
writes it out.
"""

import json
import logging
import os
import subprocess
import sys
from pathlib import Path

from bookkeeping.backups.dangling_keys import Repair

logger = logging.getLogger(__name__)


def upgrade(books: Path, scratch: Path) -> tuple[Path, list[Repair]]:
    """Raises ValueError if the rows cannot be loaded."""
    upgraded = scratch / "upgraded.zip"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("JANGBU_")}
    environment |= {
        "JANGBU_DATA_DIR": str(scratch),
        "JANGBU_ENV_FILE": os.devnull,
        "DJANGO_SETTINGS_MODULE": "bookkeeping.settings",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    command = [sys.executable, "-m", "bookkeeping", "manage", "upgrade_backup", str(books.resolve()), str(upgraded)]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        logger.warning("A backup could not be upgraded: %s", done.stderr.strip().rpartition("\n")[2])
        raise ValueError("the rows cannot be loaded")
    return upgraded, [Repair(*each) for each in json.loads(done.stdout)]
