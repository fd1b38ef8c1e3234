"""The real settings, on a throwaway data folder and deaf to the developer's own configuration."""

import atexit
import os
import shutil
import tempfile

for _name in [name for name in os.environ if name.startswith("JANGBU_")]:
    del os.environ[_name]
_folder = tempfile.mkdtemp(prefix="jangbu-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ |= {"JANGBU_DATA_DIR": _folder, "JANGBU_ENV_FILE": os.devnull}
_server = os.environ["JANGBU_DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from bookkeeping.settings import *  # noqa: E402, F403
from bookkeeping.settings import DATA_DIR, DATABASES, HOST_NAMES  # noqa: E402

if not _server:  # a file, so that threads meet SQLite's real locking
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
HOST_NAMES.append("testserver")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
