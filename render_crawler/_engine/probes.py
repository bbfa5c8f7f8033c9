"""Learns what each origin shows for an address that does not exist."""

import asyncio
import re
import secrets

from render_crawler._engine.state import Run
from render_crawler._frontier.admission import Admission
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.loading import Snapshot
from render_crawler._model.records import Facts, Probe
from render_crawler._policy.not_found import PROBE_NAME, probe_key, shows_not_found
from render_crawler._policy.retries import may_pass
from render_crawler._urls.parts import origin_of

_ROUTE_START = re.compile(r"[^#]*#!?/?")


class Probes:
    def __init__(self, run: Run, permissions: RobotsCache, admission: Admission) -> None:
        self._run, self._permissions, self._admission = run, permissions, admission
        self._asked: dict[str, asyncio.Task[None]] = {}
        self._homes: dict[str, Facts | None] = {}

    def see_good_page(self, url: str, snapshot: Snapshot) -> None:
        if self._run.options.mode != "static" and self._run.frontier.scope.is_own(url):
            self._homes.setdefault(origin_of(url), snapshot.live)
            self._ask(self._folder(origin_of(url)))
            if route := _ROUTE_START.match(url):
                # The server sees only the document, which every one of its routes requests anyway.
                self._ask(route[0])

    async def is_real_page(self, url: str, snapshot: Snapshot) -> bool:
        """For an app shell served with status 404: true if it renders something else than a made-up address does."""
        origin, served, live = origin_of(url), snapshot.served, snapshot.live
        if served is None or live is None or live.text_hash == served.text_hash:
            return False
        if asking := self._ask(self._folder(origin)):
            await asyncio.wait([asking])
        probe = self._run.frontier.probes.get(origin)
        if probe is None or probe.status != 404 or probe.served is None or probe.served.text_hash != served.text_hash:
            return False
        return not shows_not_found(snapshot.view_hash, live, probe, self._homes.get(origin))

    def _folder(self, origin: str) -> str:
        return self._run.frontier.scope.origins.get(origin, f"{origin}/")

    def _ask(self, prefix: str) -> asyncio.Task[None] | None:
        key = probe_key(prefix)
        if key not in self._asked and key not in self._run.frontier.probes:
            self._asked[key] = self._run.spawn(self._probe(prefix + PROBE_NAME + secrets.token_hex(4)))
        return self._asked.get(key)

    async def _probe(self, url: str) -> None:
        run = self._run
        host = run.pace.of(url)
        if host.given_up or self._permissions.known_refusal(url) or self._admission.excluding(url):
            return
        async with run.turn(host):
            seen = await run.loader.load(
                run.job(url, self._permissions.known_rules(url), verify_only=True, is_probe=True)
            )
        if isinstance(seen, Snapshot) and not may_pass(seen):
            fields = {name: getattr(seen, name) for name in Probe.__struct_fields__ if name != "url"}
            run.record([Probe(url=url, **fields)])
