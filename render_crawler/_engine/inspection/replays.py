"""Makes one replay, and compares it with the real load."""

from functools import partial

from render_crawler._analysis.derived.search_signals import agents_named, robots_rules
from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.replay.playback import Replay, is_write
from render_crawler._browser.replay.recording import Exchange
from render_crawler._browser.replay.recording_loader import RecordedLoad
from render_crawler._browser.replay.replayer import Replayer
from render_crawler._engine.inspection.candidates import name_of
from render_crawler._engine.inspection.differences import Difference
from render_crawler._engine.inspection.verdicts import Trial
from render_crawler._extract.inspected_text import LiveHtml, TextDifference, compare_replay
from render_crawler._extract.script_changes import Content
from render_crawler._extract.small_pages import is_small_page
from render_crawler._model.enums import Via
from render_crawler._model.errors import CrawlError
from render_crawler._model.inspection import FailureKind, RequestName
from render_crawler._model.loading import Failure, Snapshot
from render_crawler._model.records import Facts, Link
from render_crawler._urls.identity import Identity
from render_crawler._workers.pool import WorkerPool


class Replays:
    def __init__(
        self,
        replayer: Replayer,
        load: RecordedLoad,
        real: Snapshot,
        real_content: Content,
        identity: Identity,
        workers: WorkerPool,
    ) -> None:
        self._replayer = replayer
        self._load = load
        self._real = real
        self._real_content = real_content
        self._identity = identity
        self._workers = workers
        # What the page asks for in vain even when nothing fails.
        self._unsent_anyway: set[RequestName] = set()

    async def control(self) -> Trial | str:
        """A replay in which nothing fails. Gives the reason if it has no result."""
        result = await self._run(Replay(self._load.recording))
        if isinstance(result, Trial):
            self._unsent_anyway.update(result.unsent_reads, result.unsent_writes)
        return result

    async def trial(self, exchange: Exchange, kind: FailureKind) -> Trial | str:
        replay = Replay(self._load.recording, (exchange, kind))
        result = await self._run(replay)
        if isinstance(result, Trial) and not replay.has_failed:
            return "the page did not make this request in the replay"
        return result

    async def _run(self, replay: Replay) -> Trial | str:
        try:
            loaded = await self._replayer.load(replay)
        except CrawlError as error:
            # The browser cannot be started, or started again. What the real load has shown still holds.
            return f"the replay failed: {str(error).removesuffix('.')}"
        if isinstance(loaded, Failure):
            return f"the replay failed: {loaded.detail}"
        snapshot, rendered = loaded
        if rendered.cut_off:
            return "the replay was not ready within --timeout"
        if rendered.gave_up and not self._load.rendered.gave_up:
            return "the replay waited in vain for something"
        if snapshot.redirect_to == self._load.job.url:
            return "the page reloads itself"

        live = None if snapshot.redirect_to else live_html_of(rendered)
        is_quick = is_small_page(live.html if live else "", {}) and is_small_page(self._load.document.response.body, {})
        text = await self._workers.run(partial(compare_replay, live, self._real_content), is_quick=is_quick)
        if isinstance(text, Failure):
            return f"the replay could not be read: {text.detail}"
        unsent = {name_of(request, self._identity): is_write(request) for request in replay.unsent}
        unsent = {name: writes for name, writes in unsent.items() if name not in self._unsent_anyway}
        return Trial(
            self._difference(snapshot, text),
            unsent_reads=tuple(name for name, writes in unsent.items() if not writes),
            unsent_writes=tuple(name for name, writes in unsent.items() if writes),
        )

    def _difference(self, replayed: Snapshot, text: TextDifference) -> Difference:
        real_links = [link.url for link in live_links(self._real)]
        links = set() if replayed.redirect_to else {link.url for link in live_links(replayed)}
        moves_to = replayed.redirect_to or replayed.final_url
        return Difference(
            lost_links=tuple(url for url in real_links if url not in links),
            lost_lines=text.lost_lines,
            other_links=len(links.difference(real_links)),
            other_words=text.other_words,
            turns_noindex=_turns_noindex(self._real.live, replayed.live),
            # An app that tidies its own address may do so in another way, or not at all, without leaving the page.
            moves_to=moves_to if replayed.redirect_to or not self._real.final_url else None,
        )


def live_html_of(rendered: Rendered) -> LiveHtml | None:
    reading = rendered.explored.reading or rendered.reading
    return LiveHtml(reading.html, reading.url, reading.unseen) if reading else None


def live_links(snapshot: Snapshot) -> list[Link]:
    return [link for link in snapshot.links if link.rendered and link.via != Via.SCRIPT_REDIRECT]


def _turns_noindex(real: Facts | None, replayed: Facts | None) -> bool:
    """For all robots, or for any one."""
    if real is None or replayed is None:
        return False
    return any(
        "noindex" in robots_rules(replayed, agent) - robots_rules(real, agent) for agent in agents_named(replayed)
    )
