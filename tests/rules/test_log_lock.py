"""The lock is a `flock` on the log itself, which is what every release takes."""

import errno
from pathlib import Path

import portalocker
import pytest

from render_crawler import CrawlError, End, Start, read_log
from render_crawler._log.writer import Log

fcntl = pytest.importorskip("fcntl", reason="tests/portable tries the lock on Windows")

CONTENT = b'{"type":"start","format":1}\n{"type":"que'


def flock(file):
    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_a_log_that_is_locked_is_refused_and_unchanged(log):
    log.write_bytes(CONTENT)

    with log.open("ab") as other_writer:
        flock(other_writer)
        with pytest.raises(CrawlError, match="in use by another crawl"):
            Log(log)

    assert log.read_bytes() == CONTENT


def test_an_open_log_keeps_out_writers_only_and_leaves_no_trace(log):
    log.write_bytes(CONTENT)

    with log.open("ab") as other_writer:
        with Log(log):
            assert [record.type for record in read_log(log)] == ["start"]
            with pytest.raises(BlockingIOError):
                flock(other_writer)
        flock(other_writer)

    assert log.read_bytes() == CONTENT
    assert list(Path.cwd().iterdir()) == [log]


@pytest.mark.parametrize("error_number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_is_written_all_the_same(log, monkeypatch, error_number):
    attempts = []

    def unsupported(*arguments):
        attempts.append(arguments)
        raise OSError(error_number, "no locks")

    monkeypatch.setattr(portalocker.portalocker, "LOCKER", unsupported)

    with Log(log) as opened:
        opened.append([Start(), End(reason="finished")])

    assert attempts
    assert [record.type for record in read_log(log)] == ["start", "end"]
