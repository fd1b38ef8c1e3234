import errno
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from bookkeeping.common import disk

FULL_FLUSH = 51
FILE = 7


@pytest.fixture
def calls(monkeypatch):
    calls = Mock(F_FULLFSYNC=FULL_FLUSH)
    monkeypatch.setattr(disk, "os", calls)
    monkeypatch.setattr(disk, "fcntl", calls, raising=False)
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    return calls


def test_a_mac_empties_the_drives_cache(calls):
    disk.flush(FILE)
    calls.fcntl.assert_called_once_with(FILE, FULL_FLUSH)
    calls.fsync.assert_not_called()


def test_a_macs_network_drive_gets_the_flush_that_it_has(calls):
    calls.fcntl.side_effect = OSError(errno.ENOTSUP, "not supported")
    disk.flush(FILE)
    calls.fsync.assert_called_once_with(FILE)


def test_a_failing_disk_is_not_hidden(calls):
    calls.fcntl.side_effect = OSError(errno.EIO, "input/output error")
    with pytest.raises(OSError, match="input/output"):
        disk.flush(FILE)


def test_other_systems_use_fsync(calls):
    disk.sys.platform = "linux"
    disk.flush(FILE)
    calls.fsync.assert_called_once_with(FILE)
    calls.fcntl.assert_not_called()
