"""Stands in for the browser in a worker, and only logs."""

import logging

from render_crawler._model.loading import Snapshot

logger = logging.getLogger("render_crawler.stand_in")


class LoggingLoader:
    capacity = 1

    @classmethod
    async def start(cls, settings, fetcher, notice, cores):
        logger.debug("starting")
        return cls()

    async def load(self, job):
        logger.debug("%s: waited for 100%% of \ud83d", job.url)
        logging.getLogger("another_library").debug("not ours")
        return Snapshot(status=200)

    async def close(self):
        pass
