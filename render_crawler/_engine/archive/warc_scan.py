"""Reads the whole records of a file that an earlier run wrote, and may have been killed in."""

import itertools
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from render_crawler._engine.archive.warc_records import Summary, read_summary

_BLOCK_BYTES = 64 * 1024
_GZIP = 16 + zlib.MAX_WBITS


class DamagedFileError(Exception):
    """Unlike a torn last record, this is nothing that a kill leaves behind."""


def whole_pairs(file: BinaryIO) -> Iterator[tuple[Summary, int]]:
    """Each pair of records, with the offset after it. A response without its request would replay for any request."""
    after_info = itertools.islice(_gzip_members(file), 1, None)
    try:
        for (response, _), (request, end) in zip(after_info, after_info, strict=False):
            yield read_summary(response + request), end
    except (zlib.error, ValueError):
        raise DamagedFileError from None


def _gzip_members(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each is one record. The gzip module does not tell where one ends."""
    unread = b""
    while True:
        member = zlib.decompressobj(_GZIP)
        parts = []
        while not member.eof:
            block = unread or file.read(_BLOCK_BYTES)
            if not block:
                return
            parts.append(member.decompress(block))
            unread = member.unused_data
        yield b"".join(parts), file.tell() - len(unread)
