"""The Ray actor: a shell round the worker.

It travels to the nodes as code and imports the package only when called, so it can say that a node lacks it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from render_crawler._cluster.messages import Plan, Trouble


class Actor:
    async def version(self) -> str | None:
        try:
            from render_crawler._model.version import __version__
        except ImportError:
            return None
        return __version__

    async def start(self, plan: Plan, cores: int) -> Trouble | None:
        from render_crawler._cluster.worker import Worker

        self._worker = Worker()
        return await self._worker.start(plan, cores)

    async def take(self, orders: list[bytes]) -> None:
        self._worker.take(orders)

    async def report(self) -> bytes:
        return await self._worker.report()

    async def close(self) -> None:
        await self._worker.close()
