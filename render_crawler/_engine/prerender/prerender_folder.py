"""Crawls a copy of a build, writes a file for each route, proves each, and puts the copy in place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

import msgspec

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._engine.one_page import url_in_folder
from render_crawler._engine.prerender.conclusion import conclude
from render_crawler._engine.prerender.entry_scripts import entry_scripts
from render_crawler._engine.prerender.file_names import NOT_FOUND_NAME, FileNames
from render_crawler._engine.prerender.first_visits import FirstVisits
from render_crawler._engine.prerender.not_found_view import not_found_route
from render_crawler._engine.prerender.notices import about_kept_files
from render_crawler._engine.prerender.output_folder import OutputFolder
from render_crawler._engine.prerender.plan import Plan
from render_crawler._engine.prerender.proof import Proof
from render_crawler._engine.prerender.route_files import RouteFiles
from render_crawler._engine.prerender.staged_site import StagedSite
from render_crawler._engine.single_run import SingleRun, open_single_run
from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.listener import CrawlListener
from render_crawler._model.prerendering import Layout, Prerendered
from render_crawler._model.settings import FolderServer
from render_crawler._urls.parts import path_of


class PrerenderListener(CrawlListener, Protocol):
    def file_is_done(self, file_count: int) -> None:
        """One more of so many has passed its proof, or failed it."""


async def prerender_folder(
    request: CrawlRequest, paths: Sequence[str], out: Path, layout: Layout, listener: PrerenderListener
) -> Prerendered:
    """`paths` are routes to start from, besides the home page."""
    build = request.targets.folder
    assert build is not None
    output = OutputFolder(out, build)
    with output.work_folder() as work:
        site = StagedSite(build, work / "site")
        log = work / "crawl.jsonl"
        # One server and one browser serve both the crawl and the proof.
        async with open_single_run(_request_for(site, request), log, listener.notice) as run:
            seeds = dict.fromkeys([*run.settings.seeds, *(url_in_folder(path, run.settings) for path in paths)])
            run = replace(run, settings=replace(run.settings, seeds=tuple(seeds), prerenders=True))
            _server_of(run).ordered_scripts.update(entry_scripts(site))
            loader = await run.start_loader()
            try:
                visits = FirstVisits(loader, run.fetcher, work, request.options.retries)
                await run.crawl(visits, listener)
                result = await _write_and_prove(run, CrawlIndex.with_pages(log), site, visits, layout, listener)
            finally:
                await loader.close()
        site.finish()
        kept = output.replace_with(site.root)
    return msgspec.structs.replace(result, notices=[*result.notices, *about_kept_files(kept)])


def _server_of(run: SingleRun) -> FolderServer:
    assert run.settings.folder_server is not None
    return run.settings.folder_server


def _request_for(site: StagedSite, request: CrawlRequest) -> CrawlRequest:
    options = request.options
    # A sitemap has full addresses, which only --base-url makes the folder's.
    reads_sitemap = options.sitemaps or (options.base_url is not None and "sitemap.xml" in site.build_names)
    return replace(
        request,
        targets=replace(request.targets, folder=site.root),
        options=replace(options, spa=True, sitemaps=reads_sitemap),
    )


async def _write_and_prove(
    run: SingleRun,
    index: CrawlIndex,
    site: StagedSite,
    visits: FirstVisits,
    layout: Layout,
    listener: PrerenderListener,
) -> Prerendered:
    server = _server_of(run)
    plan = Plan(index, FileNames(path_of(index.start_url), layout, site.build_names), visits)
    routes = list(plan.routes.values())
    if NOT_FOUND_NAME not in site.build_names and (route := await not_found_route(plan.not_found_url, index, visits)):
        routes.append(route)
    # Every copy has been made.
    server.ordered_scripts.clear()
    files = RouteFiles(site, visits, index.start_url, server.local_origin, run.fetcher.workers)
    proof = Proof(site, files, visits, run.fetcher.workers, on_done=partial(listener.file_is_done, len(routes)))
    proofs = await proof.prove(routes)
    return conclude(index, site, plan, files, routes, proofs)
