"""Learns what a site shows for an address that does not exist, by asking for made-up ones."""

import asyncio

from render_crawler._engine.extra_loads import ExtraLoads
from render_crawler._engine.recorder import Recorder
from render_crawler._engine.tasks import Tasks
from render_crawler._frontier.probe_results import ProbeResults
from render_crawler._model.loading import Snapshot
from render_crawler._model.records import Page, Probe
from render_crawler._policy.not_found import made_up_name, probe_key, shows_not_found
from render_crawler._policy.retries import may_pass
from render_crawler._policy.url_rules import UrlRules


class Probes:
    def __init__(
        self,
        results: ProbeResults,
        rules: UrlRules,
        extra_loads: ExtraLoads,
        recorder: Recorder,
        tasks: Tasks,
    ) -> None:
        self._results = results
        self._rules = rules
        self._extra_loads = extra_loads
        self._recorder = recorder
        self._tasks = tasks
        # By `probe_key`. A probe that gets no answer is not tried again in this run.
        self._started: dict[str, asyncio.Task[None]] = {}

    def start_probes_for(self, page: Page) -> None:
        for prefix in self._results.prefixes_for(page):
            self._start(prefix)

    def start_left_over(self) -> None:
        """Those that an earlier run was stopped before it had."""
        for prefix in self._results.all_prefixes():
            self._start(prefix)

    async def probe_patterns(self) -> None:
        """For the end of a run, when it is known which patterns are the most likely to need one."""
        for candidate in self._results.patterns_to_probe():
            await self._probe(candidate.made_up_url(made_up_name()), candidate.pattern)

    async def is_real_page_despite_404(self, url: str, snapshot: Snapshot) -> bool:
        """True for an app shell with status 404 that renders something else than a made-up address does.

        Hosts without rewrites answer every route of an app that way.
        """
        served = snapshot.served
        live = snapshot.live
        if snapshot.status != 404 or snapshot.redirect_to or served is None or live is None:
            return False
        if live.text_hash == served.text_hash:
            return False

        probe = await self._result_for(self._results.path_prefix(url))
        if probe is None or probe.status != 404 or probe.served is None:
            return False
        is_the_same_shell = probe.served.text_hash == served.text_hash
        return is_the_same_shell and not shows_not_found(snapshot.view_hash, live, probe, self._results.home(url))

    async def _result_for(self, prefix: str) -> Probe | None:
        if task := self._start(prefix):
            # Unlike `await task`, this leaves the probe running if one of the pages that wait for it is cancelled.
            await asyncio.wait([task])
        return self._results.result(prefix)

    def _start(self, prefix: str) -> asyncio.Task[None] | None:
        key = probe_key(prefix)
        if key not in self._started and self._results.result(prefix) is None:
            url = prefix + made_up_name()
            self._started[key] = self._tasks.spawn(self._probe(url))
        return self._started.get(key)

    async def _probe(self, url: str, pattern: str | None = None) -> None:
        if self._rules.matching_exclude(url):
            return
        snapshot = await self._extra_loads.load(url, is_probe=True)
        if snapshot is None or may_pass(snapshot):
            return
        probe = Probe(
            url=url,
            status=snapshot.status,
            redirect_to=snapshot.redirect_to,
            final_url=snapshot.final_url,
            served=snapshot.served,
            live=snapshot.live,
            view_hash=snapshot.view_hash,
            pattern=pattern,
            text=snapshot.first_words,
        )
        self._recorder.record([probe])
