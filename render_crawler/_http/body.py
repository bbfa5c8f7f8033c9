"""Reads as much of a body as its request wants, whichever client fetches it."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from multidict import CIMultiDictProxy

from render_crawler._http.request import FIRST_BYTES, Request


class Body(NamedTuple):
    content: bytes
    # True if the rest was not wanted.
    truncated: bool


async def read_body(
    request: Request, status: int, headers: CIMultiDictProxy[str], read_some: Callable[[], Awaitable[bytes]]
) -> Body:
    """`read_some` returns nothing at the end of the body."""
    limit = request.body_limit(status, headers)
    if not limit:
        return Body(b"", truncated=False)
    content = bytearray()
    # More than `limit` bytes show that the body goes on.
    while len(content) <= limit and (chunk := await read_some()):
        completes_first_bytes = len(content) < FIRST_BYTES <= len(content) + len(chunk)
        content += chunk
        if completes_first_bytes and not request.wants_rest(headers, bytes(content[:FIRST_BYTES])):
            return Body(bytes(content[:FIRST_BYTES]), truncated=True)
    return Body(bytes(content[:limit]), truncated=len(content) > limit)
