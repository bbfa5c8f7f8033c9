"""The Ray actor, which passes each call on to a `Worker`.

Ray sends this module's code to the nodes. It imports the package only when called, so it can say that a node lacks it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from render_crawler._cluster.messages import ClusterSetup, ErrorMessage


class Actor:
    async def version(self) -> str | None:
        """Of the package on this node, or None if it is not installed."""
        try:
            from render_crawler._model.version import __version__
        except ImportError:
            return None
        return __version__

    async def start(self, setup: ClusterSetup, cores: int) -> ErrorMessage | None:
        from render_crawler._cluster.worker import Worker

        self._worker = Worker()
        return await self._worker.start(setup, cores)

    async def assign(self, assignments: list[bytes]) -> None:
        self._worker.assign(assignments)

    async def report(self) -> bytes:
        return await self._worker.report()

    async def close(self) -> None:
        await self._worker.close()
