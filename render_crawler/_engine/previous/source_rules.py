"""Holds the requests of an old record against today's rules, before any is sent again."""

from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.loading import Job
from render_crawler._model.settings import Settings
from render_crawler._model.sources import Source, SourceKind
from render_crawler._policy.request_rules import Action, PageRequest, RequestRules, ResourceType
from render_crawler._policy.sources import request_of, url_of
from render_crawler._urls.parts import is_http, origin_of

_RESOURCE_TYPES: dict[str, ResourceType] = {
    SourceKind.DATA: ResourceType.FETCH,
    SourceKind.SCRIPT: ResourceType.SCRIPT,
    SourceKind.STYLE: ResourceType.STYLESHEET,
    SourceKind.FRAME: ResourceType.DOCUMENT,
    SourceKind.IMAGE: ResourceType.IMAGE,
    SourceKind.FONT: ResourceType.FONT,
}


class SourceRules:
    def __init__(self, settings: Settings, robots: RobotsCache) -> None:
        self._is_strict = settings.options.strict_robots
        self._robots = robots
        # The record may be from plain mode, where only the crawl's rules hold anything back.
        self._rules = RequestRules(settings, plain=True)

    async def allow(self, job: Job, sources: list[Source]) -> bool:
        """True if the page could make all these requests today."""
        page_origin = origin_of(job.url)
        for source in sources:
            url = url_of(request_of(source), page_origin)
            if source.kind not in _RESOURCE_TYPES or not is_http(url):
                return False
            request = PageRequest(url, _RESOURCE_TYPES[source.kind], "GET", source.headers)
            if self._rules.decide(request, job, clicking=False).action is not Action.SEND:
                return False
            # `RequestRules` knows only the robots.txt of the page's own origin.
            needs_lookup = (self._is_strict or source.kind == SourceKind.FRAME) and origin_of(url) != page_origin
            if needs_lookup and await self._robots.check(url, job.secrets):
                return False
        return True
