"""Makes the standard streams safe for every writer: our commands, the help text and the prompts."""

import errno
import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from render_crawler._model.errors import CrawlError


class ReaderGoneError(Exception):
    """The reader of stdout, such as `head`, has had enough. That ends a command, and is no failure."""


class _Sink(io.RawIOBase):
    """Takes what is written to a stream. After an error it discards it, so that the error is told at most once."""

    def __init__(self, stream: TextIO, *, holds_result: bool) -> None:
        self._raw = getattr(stream.buffer, "raw", stream.buffer)
        self._holds_result = holds_result
        self.is_broken = False

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._raw.isatty())

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def write(self, content: Any) -> int:
        try:
            return len(content) if self.is_broken else self._write_some(content)
        except OSError as error:
            self.is_broken = True
            # A crawl goes on without its messages, and a gate must give its exit code though nobody reads on.
            if self._holds_result and not _says_reader_is_gone(error):
                raise CrawlError(f"Cannot write the output: {error.strerror}. Send it somewhere else.") from None
            return len(content)

    def _write_some(self, content: Any) -> int:
        # Some programs hand their children a pipe that does not block.
        while (written := self._raw.write(content)) is None:
            select.select([], [self._raw], [])
        return int(written)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Within it, a stdout that is full or closed raises CrawlError, and no other write to a standard stream raises."""
    _fill_closed_descriptors()
    stdout, stderr = sys.stdout, sys.stderr
    # Data is always UTF-8. Messages keep the terminal's encoding.
    sys.stdout = _text_stream(_Sink(stdout, holds_result=True), "utf-8")
    sys.stderr = _text_stream(_Sink(stderr, holds_result=False), stderr.encoding)
    try:
        yield
    finally:
        sys.stderr.flush()
        sys.stdout, sys.stderr = stdout, stderr


def stdout_is_broken() -> bool:
    sink = getattr(sys.stdout.buffer, "raw", None)
    return isinstance(sink, _Sink) and sink.is_broken


def _says_reader_is_gone(error: OSError) -> bool:
    # Windows reports a write to a closed pipe as an invalid argument.
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return True
    return isinstance(error, BrokenPipeError | ConnectionResetError)


def _text_stream(sink: _Sink, encoding: str) -> TextIO:
    return io.TextIOWrapper(io.BufferedWriter(sink), encoding, errors="replace", line_buffering=True)


def _fill_closed_descriptors() -> None:
    """Or else the next file that is opened, such as the log, would get the number of one, and what is written to it."""
    # Each gets the lowest free number. Writing to stdout must still fail, or a result would be lost in silence.
    for name, access, mode in (("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, access)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8"))
