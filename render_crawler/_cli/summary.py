"""The few lines that end a crawl: the point first, then what was left out and why, then what to try next."""

import math
import shlex
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from render_crawler._analysis.reach import count_reach
from render_crawler._cli.progress import Progress
from render_crawler._cli.tally import Tally
from render_crawler._engine.state import Run
from render_crawler._inputs.request import CrawlRequest
from render_crawler._log.reader import read_records

_SKIPS = {
    "scope": "outside the scope (--scope)",
    "robots": "forbidden by robots.txt",
    "robots_unreachable": "on hosts whose robots.txt cannot be read",
    "excluded": "excluded",
    "depth": "too deep (--max-depth)",
    "trap": "in traps",
    "private": "at private addresses (--allow-private)",
}
_STOPS = {"max_pages": "Stopped at --max-pages", "max_time": "Stopped at --max-time"}
_TRAPS_NAMED = 3
_LARGEST_LOG_READ_AGAIN = 4 << 30


def summarize(run: Run, request: CrawlRequest, progress: Progress, log: Path | None, *, brief: bool) -> str:
    """`brief` is for a crawl that was told to stop, and does not go through the log again."""
    counts, seconds = run.frontier.counts, time.monotonic() - progress.began
    pace = f"This run: {_count(progress.pages, 'page')} in {seconds:.1f} s ({progress.pages / seconds:.1f} pages/s)."
    if brief or run.log.path.stat().st_size > _LARGEST_LOG_READ_AGAIN:
        return f"{_count(counts['ok'], 'page')} in the log, {counts['queued']:,} queued. {pace}"
    tally = Tally()
    if run.options.mode == "static":
        for record in read_records(run.log.path):
            tally.see(record)
        headline = f"{_count(counts['ok'], 'page')}, read without JavaScript."
    else:
        headline = _headline(counts["ok"], count_reach(tally.through(read_records(run.log.path))))
    lines = [headline, *_leftovers(run, tally), *_advice(run, request, tally), pace]
    if log:
        name = shlex.quote(str(log))
        lines.append(f"Log: {log}. Next: render-crawl {'export' if run.options.mode == 'static' else 'compare'} {name}")
    return "\n".join(lines)


def _headline(pages: int, reach: dict[str, int]) -> str:
    hidden, unlinked = reach["render"] + reach["interaction"], reach["unlinked"]
    parts = [f"{hidden:,} can be reached only with JavaScript" if hidden else "none needs JavaScript to be reached"]
    parts += [f"{unlinked:,} only through a sitemap"] if unlinked else []
    return f"{_count(pages, 'page')}; {', and '.join(parts)}." if pages > 1 else "1 page."


def _leftovers(run: Run, tally: Tally) -> Iterator[str]:
    counts, entries = run.frontier.counts, run.frontier.entries.values()
    others = {"redirect": "redirect", "http_error": "error page", "not_html": "file", "failed": "failed load"}
    if parts := [_count(counts[state], noun) for state, noun in others.items() if counts[state]]:
        retry = " --retry-failed tries the failed and 5xx ones again." if any(e.failed for e in entries) else ""
        yield f"Also: {', '.join(parts)}.{retry}"
    if skips := Counter(entry.note or "" for entry in entries if entry.state == "skipped"):
        yield f"Skipped: {'; '.join(f'{n:,} {_SKIPS.get(reason, reason)}' for reason, n in skips.most_common())}."
    for rule, example in list(tally.traps.items())[:_TRAPS_NAMED] if skips["trap"] else ():
        yield f"  Trap at {example[:100]} ({rule})"
    if skips["trap"]:
        yield "  --no-traps follows traps anyway, and --include RE those that match."
    if loops := tally.redirect_loops():
        yield f"Trap: {_count(len(loops), 'URL')} in redirect loops, such as {loops[0][:100]}"
    if tally.unsettled:
        busy = "still loading, or being clicked," if run.options.click else "still loading"
        pages, example = _count(len(tally.unsettled), "page"), min(tally.unsettled)[:100]
        yield f"{pages} {busy} when read, so links may be missing; see --timeout. One is {example}"
    if run.options.mode == "auto":
        routed, unrendered = len(tally.routed), len(tally.unrendered)
        yield f"Full loads saved: {routed:,} by in-app navigation, {unrendered:,} by needing no tab."
    if counts["queued"]:
        stop = _STOPS.get(tally.reason, "Stopped")
        more = "Raise the limit" if tally.reason == "max_pages" else "Run the same command"
        yield f"{stop} with {_count(counts['queued'], 'URL')} queued. {more} to continue."


def _advice(run: Run, request: CrawlRequest, tally: Tally) -> Iterator[str]:
    options, counts = run.options, run.frontier.counts
    if request.targets.folder and tally.not_found and not options.spa:
        yield (
            f"{_count(tally.not_found, 'address')} had no file: broken links, unless the app draws them itself "
            "(then pass --spa) or the build will live under a path (then --base-url)."
        )
    if tally.mostly_sent_to_sign_in:
        fix = "The session may have expired: sign in again" if run.settings.signed_in else "Use 'render-crawl login'"
        yield f"Most of the last pages redirected to a sign-in page. {fix}, then crawl with --fresh."
    if counts["ok"] == 1 and not counts["queued"]:
        yield f"Only one page was found. {_why_one_page(run, tally)}"
    elif tally.mostly_clickable and not options.click:
        yield "Many pages have few links but many clickable things; --click may find more."
    if (options.ray or options.browser_url) and run.seconds_held_by["host"] > run.seconds_held_by["loader"]:
        limit = "--delay or Crawl-delay" if any(h.delay or h.crawl_delay for h in run.pace.by_key.values()) else None
        per_host = min((host.limit for host in run.pace.by_key.values()), default=math.inf)
        if limit or per_host < math.inf:
            yield f"{limit or f'--per-host {per_host:g}'} set the pace, not the machines that render."


def _why_one_page(run: Run, tally: Tally) -> str:
    page, skips = tally.first_page, Counter(e.note for e in run.frontier.entries.values() if e.state == "skipped")
    assert page is not None
    if run.options.mode == "static" and page.live is None:
        return "It has scripts, which --mode static does not run."
    if page.js_errors:
        return f"Its scripts failed: {page.js_errors[0]}"
    if not page.settled:
        return f"It was still loading when it was read: {page.detail or 'try a longer --timeout'}."
    if run.options.strict_robots and page.blocked:
        return f"robots.txt forbids what it needs, such as {page.blocked[0]}"
    if page.clickables and not run.options.click and set(skips) <= {"scope"}:
        return "It may navigate with buttons instead of links: try --click."
    if skips:
        return f"Its links are {_SKIPS.get(skips.most_common(1)[0][0] or '', 'skipped')}."
    if page.links:
        return "None of its links leads to another HTML page."
    return "It has no links. If it needs a sign-in, see 'render-crawl login'; if it loads late, --wait-for."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"
