"""Packs what a loader needs to know about a URL."""

from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.loading import Job, Secrets, Shortcut
from render_crawler._model.settings import Settings
from render_crawler._policy.secrets import SecretHeaders
from render_crawler._urls.scope import Scope


class Jobs:
    def __init__(self, settings: Settings, scope: Scope, robots: RobotsCache) -> None:
        self._scope = scope
        self._robots = robots
        self._secret_headers = SecretHeaders(settings)

    def secrets(self) -> Secrets:
        return self._secret_headers.for_origins(self._scope.start_folders.keys())

    def for_url(
        self,
        url: str,
        *,
        shortcuts: dict[str, Shortcut] | None = None,
        verify_only: bool = False,
        is_probe: bool = False,
    ) -> Job:
        return Job(
            url=url,
            robots_rules=self._robots.known_rules(url),
            scope_folders=self._scope.folders_holding(url),
            secrets=self.secrets(),
            shortcuts=shortcuts or {},
            verify_only=verify_only,
            is_probe=is_probe,
        )
