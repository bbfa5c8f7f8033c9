"""Starts the loader that the options ask for. The caller closes it.

Each is imported only when chosen: Playwright and Ray are slow to import, and Ray may not be there.
"""

from render_crawler._http.fetcher import Fetcher
from render_crawler._http.loader import HttpLoader
from render_crawler._model.enums import Mode
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Loader
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings


def renders_on_cluster(options: Options) -> bool:
    return options.ray is not None and options.mode is not Mode.STATIC


async def start_loader(settings: Settings, fetcher: Fetcher, notify: Notify) -> Loader:
    if not renders_on_cluster(settings.options):
        return await start_local_loader(settings, fetcher, notify)
    from render_crawler._cluster.loader import ClusterLoader

    return await ClusterLoader.start(settings, fetcher, notify)


async def start_local_loader(settings: Settings, fetcher: Fetcher, notify: Notify) -> Loader:
    if settings.options.mode is Mode.STATIC:
        return HttpLoader(settings, fetcher)
    from render_crawler._browser.loader import BrowserLoader

    return await BrowserLoader.start(settings, fetcher, notify)
