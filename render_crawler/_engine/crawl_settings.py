"""Works out a crawl's settings from what the user asked for, and serves a build folder while it is crawled."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from render_crawler._http.network import Proxies, leads_to_private
from render_crawler._inputs.request import CrawlRequest
from render_crawler._inputs.state import read_state
from render_crawler._log.writer import check_log_path
from render_crawler._model.enums import ScopeKind
from render_crawler._model.errors import InputError
from render_crawler._model.options import Options
from render_crawler._model.settings import FolderServer, Settings
from render_crawler._model.system_text import without_surrogates
from render_crawler._urls.parts import origin_of, path_of, split_login
from render_crawler._urls.resolving import resolve


@asynccontextmanager
async def settings_for(request: CrawlRequest, log_path: Path, *, keeps_log: bool = False) -> AsyncIterator[Settings]:
    options = request.options
    # With `-o -` no log is kept, but the files are.
    writes_files = keeps_log or options.output is not None
    check_log_path(log_path)
    settings = Settings(
        options=options,
        seeds=request.targets.seeds,
        start_fragments=request.targets.fragments,
        browser=request.browser,
        state=read_state(options.storage_state),
        logins=request.targets.logins,
        files_folder=_files_folder(log_path, options) if writes_files else None,
        content_in_records=not keeps_log,
        user_scripts=request.user_scripts,
    )
    if request.targets.folder is not None:
        async with _serving(request.targets.folder, settings) as settings_for_folder:
            yield settings_for_folder
    else:
        refuse_private = not options.allow_private and await _all_are_public(settings.seeds, options)
        yield replace(settings, refuse_private=refuse_private)


def _files_folder(log_path: Path, options: Options) -> Path:
    name = f"{log_path.stem}.files"
    if options.save and without_surrogates(name) != name:
        raise InputError(f"The log must name the files in {name}, which is not UTF-8. Name another log with -o.")
    return log_path.parent / name


@asynccontextmanager
async def _serving(folder: Path, settings: Settings) -> AsyncIterator[Settings]:
    # Imported late, since most crawls need no server.
    from render_crawler._http.folder import serve_folder
    from render_crawler._http.prerender_marker import read_marker

    options = settings.options
    base_url, _login = split_login(resolve(options.base_url or "") or "http://localhost/")
    base_path = path_of(base_url).rstrip("/") + "/"
    if base_path != "/" and options.scope is ScopeKind.ORIGIN:
        # The rest of that origin is not in this folder, so links to it are not broken.
        options = replace(options, scope=ScopeKind.PREFIX)
    withheld: set[str] = set()
    ordered_scripts: set[str] = set()
    is_prerendered = read_marker(folder) is not None
    async with serve_folder(folder, base_path, options.spa, withheld, ordered_scripts) as local_origin:
        public_origin = origin_of(base_url) if options.base_url else local_origin
        yield replace(
            settings,
            options=options,
            seeds=(public_origin + base_path,),
            folder_server=FolderServer(folder, public_origin, local_origin, withheld, is_prerendered, ordered_scripts),
        )


async def _all_are_public(seeds: Sequence[str], options: Options) -> bool:
    proxies = Proxies(options)
    origins = {origin_of(seed) for seed in seeds}
    are_private = await asyncio.gather(*(leads_to_private(origin, proxies) for origin in origins))
    return not any(are_private)
