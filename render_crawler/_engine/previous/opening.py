"""Opens the log of --previous, and tells the user if little can come of it."""

import asyncio
import os
from contextlib import AsyncExitStack
from pathlib import Path

from render_crawler._analysis.wording import counted
from render_crawler._engine.previous.old_log import OldLog
from render_crawler._log.reader import is_empty_file
from render_crawler._model.errors import InputError
from render_crawler._model.listener import Notify
from render_crawler._model.settings import Settings
from render_crawler._urls.domains import same_site
from render_crawler._urls.parts import origin_of


async def read_old_log(old_log: OldLog, path: Path, settings: Settings, stack: AsyncExitStack, notify: Notify) -> None:
    """A log that cannot be read is no error, since the crawl is then only slower."""
    if not os.path.exists(path) or is_empty_file(path):
        notify("--previous: there is no earlier log yet, so every page is loaded in full.")
        return
    try:
        await asyncio.to_thread(old_log.read, path, stack.enter_context(path.open("rb")))
    except (OSError, InputError):
        notify(f"--previous: {path} is damaged or cannot be read, so every page is loaded in full.")
        return

    if not _holds_a_start_origin(old_log, settings):
        notify(f"--previous: {path} has no good page of this site, so every page is loaded in full.")
        return
    for reason, count in old_log.reasons_against_reuse.items():
        notify(
            f"--previous cannot reuse {counted(count, 'page')} of {path}, so those are loaded in full: they {reason}."
        )


def _holds_a_start_origin(old_log: OldLog, settings: Settings) -> bool:
    start_origins = set(map(origin_of, settings.seeds))
    old_origins = set(map(origin_of, old_log.page_urls))
    return any(same_site(start, old) for start in start_origins for old in old_origins)
