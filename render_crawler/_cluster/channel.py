"""Messages over the socket between the coordinator and its driver."""

import asyncio
import socket
from typing import Self

from msgspec import msgpack

from render_crawler._cluster.messages import Message

_LENGTH_BYTES = 8
_decoder: msgpack.Decoder[list[Message]] = msgpack.Decoder(list[Message])


class Channel:
    """Sends messages in batches. Each batch is its length, and then a MessagePack list."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._unsent: list[Message] = []

    @classmethod
    async def over(cls, connection: socket.socket) -> Self:
        reader, writer = await asyncio.open_connection(sock=connection)
        return cls(reader, writer)

    def send(self, message: Message) -> None:
        """Never waits: the workers' capacity bounds what can be under way. One turn of the loop makes one write."""
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent.append(message)

    async def receive(self) -> list[Message]:
        """The next messages, or none once the other side is gone."""
        try:
            length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
            return _decoder.decode(await self._reader.readexactly(length))
        except (asyncio.IncompleteReadError, ConnectionError):
            return []

    def close(self) -> None:
        self._writer.transport.abort()

    def _flush(self) -> None:
        content = msgpack.encode(self._unsent)
        self._unsent = []
        if not self._writer.is_closing():
            self._writer.write(len(content).to_bytes(_LENGTH_BYTES) + content)
