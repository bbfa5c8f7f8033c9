"""Decides whether a run continues its log or starts over, and what it takes up again."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from render_crawler._engine.state import Run
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.errors import InputError
from render_crawler._model.options import flag, for_the_log
from render_crawler._model.records import End, Page, Queued, Record, Skipped, Start
from render_crawler._urls.parts import origin_of
from render_crawler._urls.scope import same_site

_ROBOTS_AT_ONCE = 16


@dataclass
class Past:
    """The earlier runs in a log."""

    origins: set[str] = field(default_factory=set)
    options: dict[str, Any] = field(default_factory=dict)
    # True if the last run ended as `finished` or `max_pages`.
    concluded: bool = False
    last_run_found_pages: bool = False


def replay(run: Run) -> Past:
    past = Past()
    for offset, record in run.log.replay():
        run.frontier.apply(record, offset)
        run.shortcuts.remember(record)
        if isinstance(record, Start):
            past = Past(past.origins | set(map(origin_of, record.seeds)), record.options)
        elif isinstance(record, End):
            past.concluded = record.reason in ("finished", "max_pages")
        elif isinstance(record, Page) and record.outcome == "ok":
            past.last_run_found_pages = True
            if record.depth == 0:
                past.origins.add(origin_of(record.url))
    return past


def can_continue(run: Run, past: Past) -> bool:
    """False if the new options call for a new crawl. Raises if neither would be right."""
    origins = {origin_of(seed) for seed in run.settings.seeds}
    if past.origins and not any(same_site(new, old) for new in origins for old in past.origins):
        raise InputError(
            f"{run.log.path} is the log of another site ({min(past.origins)}), so it was left alone. "
            "Name another log with -o, or pass --fresh to set it aside."
        )
    changed = _reading_change(past.options, for_the_log(run.options)) if run.frontier.counts["ok"] else None
    if changed and (run.options.retry_failed or not past.concluded):
        raise InputError(
            f"The pages in {run.log.path} were read with another {changed}, and one log never mixes the two. "
            "Use the earlier options to continue, or pass --fresh to start over."
        )
    return changed is None


async def take_up(run: Run, permissions: RobotsCache, admission: Admission) -> list[Record]:
    """The records that begin a run: new start URLs, pages to try again, and changed verdicts."""
    frontier, seeds = run.frontier, run.settings.seeds
    undecided = [entry for entry in frontier.entries.values() if entry.state in ("queued", "skipped")]
    forbidden = {origin_of(entry.url) for entry in undecided if entry.note == "robots"}
    await _read_robots(run, permissions, set() if run.options.ignore_robots_txt else forbidden)
    if run.settings.refuse_private:
        undecided = [entry for entry in undecided if entry.note != "private"]
    records: dict[str, Queued | Skipped] = {record.url: record for record in admission.changed_verdicts(undecided)}
    for entry in frontier.entries.values():
        is_start = entry.url in frontier.scope.starts
        if (entry.failed and run.options.retry_failed) or (is_start and entry.state in ("failed", "http_error")):
            records[entry.url] = admission.judge(entry.url, entry.depth, entry.parent, entry.via)
    for seed in seeds:
        known = frontier.entries.get(seed)
        if known is None or (known.state in ("queued", "skipped") and known.via != "seed"):
            records[seed] = admission.judge(seed, 0, None, "seed")
    if not frontier.counts["ok"]:
        # With no page to show, a start URL that led nowhere has failed too.
        starts = (frontier.entries.get(start) for start in frontier.scope.starts)
        records |= {e.url: e.queued() for e in starts if e and e.state in ("redirect", "not_html")}
    return list(records.values())


def has_work(run: Run, past: Past, opening: list[Record]) -> bool:
    """False if the last run concluded and this one would add nothing, so that the user must want today's site."""
    options, frontier = run.options, run.frontier
    if not past.concluded or options.retry_failed:
        return True
    if options.max_pages is not None and frontier.counts["ok"] >= options.max_pages:
        return False
    waiting = frontier.counts["queued"]
    for record in opening:
        if isinstance(record, Queued | Skipped):
            known = frontier.entries.get(record.url)
            if isinstance(record, Skipped):
                waiting -= known is not None and known.state == "queued"
            elif _is_news(known) or (past.last_run_found_pages and known is not None and _may_mend(known)):
                return True
    return waiting > 0 or (options.sitemaps and not past.options.get("sitemaps"))


def _is_news(known: Entry | None) -> bool:
    return known is None or (known.state == "skipped" and not _may_mend(known))


def _may_mend(known: Entry) -> bool:
    """Trying it again is work, but only once: what fails for good must not keep a nightly crawl from starting over."""
    return known.failed or known.note == "robots_unreachable"


def _reading_change(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    if (old.get("mode") == "static") != (new["mode"] == "static"):
        return "--mode"
    for name in ("click", "strict_robots"):
        if bool(old.get(name)) != new[name]:
            return f"setting of {flag(name)}"
    for name in ("drop_param", "keep_param"):
        if set(old.get(name) or ()) != set(new[name]):
            return flag(name)
    return None


async def _read_robots(run: Run, permissions: RobotsCache, origins: set[str]) -> None:
    async def reader() -> None:
        while origins:
            await permissions.read(origins.pop(), run.secrets())

    await asyncio.gather(*(reader() for _ in range(_ROBOTS_AT_ONCE)))
