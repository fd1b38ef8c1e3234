"""Makes what was written survive a power cut."""

import errno
import os
import sys

if sys.platform == "darwin":
    import fcntl

NO_FULL_FLUSH = {errno.ENOTSUP, errno.ENOTTY, errno.EINVAL}  # how a network drive, among others, declines one


def flush(fd: int) -> None:
    """Returns when the open file is on the disk. Python's own buffer must have been flushed first."""
    if sys.platform == "darwin":
        # There fsync only hands the data to the drive, which may keep it in its cache.
        try:
            fcntl.fcntl(fd, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in NO_FULL_FLUSH:
                raise
        else:
            return
    os.fsync(fd)
