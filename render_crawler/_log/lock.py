"""Keeps a second crawl from writing to a log. Readers take no lock."""

import sys
from typing import BinaryIO

# Far past the end of any real log.
_WINDOWS_LOCK_OFFSET = 1 << 40


def claim(log: BinaryIO) -> bool:
    """Locks the open log until it is closed or the process ends. False if another crawl holds it."""
    if sys.platform == "win32":
        return _claim_on_windows(log)
    # Imported late, so that the commands that only read a log start sooner.
    import portalocker

    try:
        portalocker.lock(log, portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        return False
    except portalocker.LockException:
        # Some network file systems have no locks, and crawling without one is better than not crawling.
        pass
    return True


if sys.platform == "win32":
    import msvcrt

    def _claim_on_windows(log: BinaryIO) -> bool:
        """There a lock keeps readers out of the bytes that it covers, and portalocker can lock only from the first."""
        try:
            log.seek(_WINDOWS_LOCK_OFFSET)
            msvcrt.locking(log.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        except OSError:
            # The file system has no locks.
            pass
        return True
