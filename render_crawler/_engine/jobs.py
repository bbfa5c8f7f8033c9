"""Packs what a loader needs to know about a URL."""

from collections.abc import Mapping

from msgspec.structs import replace

from render_crawler._engine.visitor_states import VisitorStates
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.novelty import Novelty
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.enums import Via
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.loading import Job, Secrets, Shortcut
from render_crawler._model.settings import Settings
from render_crawler._model.visitor_state import VisitorState
from render_crawler._policy.secrets import SecretHeaders
from render_crawler._urls.parts import origin_of, without_route
from render_crawler._urls.scope import Scope


class Jobs:
    def __init__(
        self,
        settings: Settings,
        scope: Scope,
        robots: RobotsCache,
        entries: Mapping[str, Entry],
        states: VisitorStates,
        novelty: Novelty,
    ) -> None:
        self._scope = scope
        self._robots = robots
        self._entries = entries
        self._states = states
        self._novelty = novelty
        self._sends_referrer = settings.options.bot is None
        self._secret_headers = SecretHeaders(settings)
        # By origin: the first page that was seen to be good.
        self._first_pages: dict[str, Entry] = {}

    def secrets(self) -> Secrets:
        return self._secret_headers.for_origins(self._scope.start_folders.keys())

    def for_visit(self, entry: Entry, state: VisitorState) -> Job:
        may_sample_gist = not entry.parent_trail.repeats and self._novelty.accepts_samples(entry.url)
        job = self._job(entry.url, _referrer_of(entry), state, shortcuts={})
        return replace(job, may_sample_gist=may_sample_gist)

    def for_comparing(self, url: str, shortcuts: dict[str, Shortcut], *, is_probe: bool) -> Job:
        """A known URL is loaded as it was before, and a made-up one as if its origin's first page linked to it."""
        entry = self._entries.get(url) or Entry(url, parent=self._first_pages.get(origin_of(url)))
        job = self._job(url, _referrer_of(entry), self._states.coming_from(entry.parent, url), shortcuts)
        return replace(job, verify_only=True, is_probe=is_probe)

    def note_good_page(self, entry: Entry) -> None:
        self._first_pages.setdefault(origin_of(entry.url), entry)

    def _job(self, url: str, referrer: str | None, state: VisitorState, shortcuts: dict[str, Shortcut]) -> Job:
        return Job(
            url=url,
            referrer=referrer if self._sends_referrer else None,
            state=state,
            robots_rules=self._robots.known_rules(url),
            rules_for_bots=self._robots.rules_for_bots(url),
            scope_folders=self._scope.folders_holding(url),
            secrets=self.secrets(),
            shortcuts=shortcuts,
        )


def _referrer_of(entry: Entry) -> str | None:
    """Its parent. As in a browser, a redirect passes on the referrer that it got."""
    for _ in range(REDIRECT_HOPS):
        if entry.parent is None or entry.via != Via.REDIRECT:
            break
        entry = entry.parent
    return without_route(entry.parent.url) if entry.parent else None
