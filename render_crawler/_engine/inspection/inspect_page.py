"""Inspects one page: a real load that is recorded, and then replays of it."""

from contextlib import aclosing
from functools import partial

from msgspec.structs import replace

from render_crawler._analysis.wording import counted
from render_crawler._browser.replay.recording_loader import RecordedLoad, RecordingLoader
from render_crawler._browser.replay.replayer import Replayer
from render_crawler._engine.inspection.candidates import candidates_among, name_of
from render_crawler._engine.inspection.load_notes import notes_on_load
from render_crawler._engine.inspection.replays import Replays, live_html_of, live_links
from render_crawler._engine.inspection.trials import Judged, Trials, none_judged
from render_crawler._engine.one_page import LoadedPage, OnePage, open_one_page
from render_crawler._engine.single_run import Service
from render_crawler._extract.inspected_text import RealLoad, read_real_load
from render_crawler._extract.small_pages import is_small_page
from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.enums import Mode
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.inspection import Inspection, ScriptLink, Verdicts
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure
from render_crawler._urls.identity import Identity


async def inspect_page(
    request: CrawlRequest, path: str | None, notify: Notify, service: Service | None = None
) -> Inspection:
    """Raises CrawlError if the address gives no good page. `open_one_page` explains `path`."""
    if (bot := request.options.bot) and not bot.runs_scripts:
        raise InputError(f'{bot.title} runs no JavaScript. Without --as, the "Served" side shows what it reads.')
    if request.options.mode not in (Mode.RENDER, Mode.PLAIN):
        raise InputError(f"inspect must run JavaScript in full, which --mode {request.options.mode} does not.")
    identity = Identity(request.options.drop_param, request.options.keep_param)
    async with open_one_page(request, path, notify, service) as one_page:
        loader = await RecordingLoader.start(one_page.run.settings, one_page.run.fetcher, notify)
        try:
            page = await one_page.load(loader)
        finally:
            await loader.close()
        inspection = _from_snapshot(page)
        load = loader.last_load
        if load is None or not load.document.scripted:
            return inspection
        real = await _read_real_load(one_page, load, identity)
        judged = await _judge_requests(one_page, page, load, real, identity, notify)

    script_links = [link for link in live_links(page.snapshot) if not link.static]
    return replace(
        inspection,
        has_scripts=True,
        text_added=real.added,
        text_removed=real.removed,
        script_links=[ScriptLink(link.url, link.text, real.link_places.get(link.url)) for link in script_links],
        verdicts=judged.verdicts,
        notes=[*inspection.notes, *judged.notes],
    )


def _from_snapshot(page: LoadedPage) -> Inspection:
    snapshot = page.snapshot
    assert snapshot.served is not None
    return Inspection(
        url=page.url,
        served=snapshot.served,
        live=snapshot.live or snapshot.served,
        has_scripts=False,
        served_link_count=sum(link.static for link in snapshot.links),
        live_link_count=len(live_links(snapshot)),
        notes=notes_on_load(page),
    )


async def _read_real_load(one_page: OnePage, load: RecordedLoad, identity: Identity) -> RealLoad:
    live = live_html_of(load.rendered)
    assert live is not None and load.document.content is not None
    read = partial(read_real_load, live, load.document.content, identity)
    is_quick = is_small_page(live.html, {}) and is_small_page(load.document.response.body, {})
    real = await one_page.run.fetcher.workers.run(read, is_quick=is_quick)
    if isinstance(real, Failure):
        raise CrawlError(f"{load.job.url} could not be read ({real.detail}). Try a longer --timeout.")
    return real


async def _judge_requests(
    one_page: OnePage, page: LoadedPage, load: RecordedLoad, real: RealLoad, identity: Identity, notify: Notify
) -> Judged:
    candidates = candidates_among(load.asked_for, page.url)
    if not candidates:
        return Judged(Verdicts(), [])
    if load.rendered.cut_off:
        names = [name_of(exchange.request, identity) for exchange in candidates]
        return none_judged(names, "the page was not ready within --timeout")
    notify(f"The page made {counted(len(candidates), 'script or data request')}. Replaying it with each one failing.")
    fetcher = one_page.run.fetcher
    async with aclosing(Replayer(one_page.run.settings, fetcher, load)) as replayer:
        replays = Replays(replayer, load, page.snapshot, real.content, identity, fetcher.workers)
        return await Trials(replays, page.url, identity).run(candidates)
