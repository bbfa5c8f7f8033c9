"""The few lines that end a crawl: the point first, then what was left out and why, then what to try next."""

import math
import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.page_counts import PageCounts
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.wording import counted, describe_blank_pages, withheld_notice
from render_crawler._cli.log_totals import LogTotals
from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.host_limits import HostLimits
from render_crawler._log.reader import read_records
from render_crawler._model.enums import CheckOutcome, EndReason, Mode, SkipReason, UrlState
from render_crawler._model.options import Options
from render_crawler._model.records import Page
from render_crawler._model.settings import Settings
from render_crawler._output.continuing import Command

_SKIP_WORDS: dict[str, str] = {
    SkipReason.SCOPE: "outside the scope (--scope)",
    SkipReason.ROBOTS: "forbidden by robots.txt",
    SkipReason.ROBOTS_UNREACHABLE: "on hosts whose robots.txt cannot be read",
    SkipReason.EXCLUDED: "excluded",
    SkipReason.DEPTH: "too deep (--max-depth)",
    SkipReason.TRAP: "in traps",
    SkipReason.DUPLICATE: "loaded under another session id (--drop-param)",
    SkipReason.PRIVATE: "at private addresses (--allow-private)",
}
_OTHER_RESULTS = {
    UrlState.REDIRECT: "redirect",
    UrlState.HTTP_ERROR: "error page",
    UrlState.NOT_HTML: "file",
    UrlState.FAILED: "failed load",
}
_UNLINKED_WORDS = {
    CheckOutcome.DEAD: "gone",
    CheckOutcome.REDIRECT: "moved",
    CheckOutcome.OK: "still there",
    CheckOutcome.UNKNOWN: "not verified",
}
_TRAPS_NAMED = 3
_REASONS_NAMED = 4
_URL_SHOWN_LENGTH = 100
_LARGEST_LOG_READ_AGAIN = 4 * 1024**3
# An index takes up to half of the size of its log in memory.
_LARGEST_LOG_INDEXED = 1024**3


class Summary:
    def __init__(self, settings: Settings, frontier: Frontier, log_path: Path, command: Command) -> None:
        self._settings = settings
        self._command = command
        self._options = settings.options
        self._entries = frontier.entries.values()
        self._counts = frontier.counts
        self._log_path = log_path
        self._could_click = not settings.options.click and not settings.options.bot
        self._totals = LogTotals()
        self._skips = Counter(entry.skip_reason for entry in self._entries if entry.skip_reason)

    @property
    def log_is_too_large(self) -> bool:
        """True if `lines`, which reads the log once more, would keep the user waiting."""
        limit = _LARGEST_LOG_READ_AGAIN if self._options.mode is Mode.STATIC else _LARGEST_LOG_INDEXED
        return self._log_path.stat().st_size > limit

    def brief(self) -> str:
        pages = counted(self._counts[UrlState.OK], "page")
        return f"{pages} in the log, {self._counts[UrlState.QUEUED]:,} queued."

    def lines(self) -> list[str]:
        page_counts = self._read_log()
        return [
            *self._blank_pages(page_counts),
            self._headline(page_counts),
            *self._other_results(page_counts.soft_404s if page_counts else 0),
            *self._as_bot(),
            *self._reuse(),
            *self._checks(),
            *self._skipped(),
            *self._doubts(),
            *self._totals.data.lines(self._options),
            *self._totals.exchanges.lines(self._options),
            *self._still_queued(),
            *self._advice(),
        ]

    def _read_log(self) -> PageCounts | None:
        """Fills in the totals. Returns the counts of the verdict, if scripts were run."""
        if self._options.mode is not Mode.STATIC:
            return PageCounts(CrawlIndex(self._log_path, on_record=self._totals.count))
        for record in read_records(self._log_path):
            self._totals.count(record)
        return None

    def _blank_pages(self, counts: PageCounts | None) -> Iterator[str]:
        if counts and counts.left_blank:
            yield describe_blank_pages(counts.left_blank)

    def _headline(self, counts: PageCounts | None) -> str:
        if counts is None:
            return f"{counted(self._counts[UrlState.OK], 'page')}, read without JavaScript."
        pages = counted(counts.total, "page")
        reading = f" {counts.unreadable:,} cannot be read without JavaScript." if counts.unreadable else ""
        if counts.total == 1:
            return f"{pages}.{' It cannot be read without JavaScript.' if reading else ''}"
        if counts.left_blank:
            # The links that a blank page would have shown are not known.
            return f"{pages} in all.{reading}"
        point = "none needs JavaScript to be reached"
        if counts.hidden:
            point = f"{counts.hidden:,} can be reached only with JavaScript"
        if counts.behind_forms:
            point += f", {counts.behind_forms:,} only through a form"
        if unlinked := counts.by_reach[ReachClass.UNLINKED]:
            point += f", and {unlinked:,} only through a sitemap"
        return f"{pages}; {point}.{reading}"

    def _as_bot(self) -> Iterator[str]:
        if bot := self._options.bot:
            line = f"Crawled as {bot.title}."
            if refused := self._totals.refused:
                example = min(refused)[:_URL_SHOWN_LENGTH]
                line += f" The server turned it away from {counted(len(refused), 'URL')}, such as {example}"
            yield line
            if bot.runs_scripts and (forbidden := self._totals.forbidden_requests):
                example = min(forbidden.values())[:_URL_SHOWN_LENGTH]
                yield f"On {counted(len(forbidden), 'page')}, robots.txt kept it from a request such as {example}"

    def _reuse(self) -> Iterator[str]:
        if self._options.previous or self._totals.reused:
            yield f"Reused {len(self._totals.reused):,} of {counted(self._counts[UrlState.OK], 'page')} (--previous)."
        if outcomes := Counter(self._totals.unlinked_outcomes.values()):
            parts = [
                f"{outcomes[outcome]:,} {words}" for outcome, words in _UNLINKED_WORDS.items() if outcomes[outcome]
            ]
            yield f"Old pages that no link led to: {', '.join(parts)}. 'compare --baseline OLD_LOG' names lost pages."

    def _checks(self) -> Iterator[str]:
        if outcomes := Counter(self._totals.check_outcomes.values()):
            addresses = counted(outcomes.total(), "address", "addresses")
            yield (
                f"--check: {addresses}, of which {outcomes[CheckOutcome.DEAD]:,} gave an error "
                f"and {outcomes[CheckOutcome.UNKNOWN]:,} could not be verified."
            )

    def _other_results(self, soft_404s: int) -> Iterator[str]:
        sitemaps = len(self._totals.sitemaps)
        counts = self._counts - Counter({UrlState.NOT_HTML: sitemaps})
        parts = [counted(counts[state], noun) for state, noun in _OTHER_RESULTS.items() if counts[state]]
        if soft_404s:
            parts.append(counted(soft_404s, "soft 404"))
        if sitemaps:
            parts.append(counted(sitemaps, "sitemap"))
        if not parts:
            return
        line = f"Also: {', '.join(parts)}."
        if any(entry.may_load_next_time for entry in self._entries):
            line += " --retry-failed tries the failed and 5xx ones again."
        yield line

    def _skipped(self) -> Iterator[str]:
        if self._skips:
            parts = [f"{count:,} {_SKIP_WORDS.get(reason, reason)}" for reason, count in self._skips.most_common()]
            yield f"Skipped: {'; '.join(parts)}."
        if self._skips[SkipReason.EXCLUDED] and (harmful := self._totals.harmful_example):
            yield f"  Links that may change something were left alone, such as {harmful[:_URL_SHOWN_LENGTH]}"
            yield "  One that you give as a start URL is loaded."
        if self._skips[SkipReason.TRAP]:
            for rule, example in list(self._totals.trap_examples.items())[:_TRAPS_NAMED]:
                yield f"  Trap at {example[:_URL_SHOWN_LENGTH]} ({rule})"
            yield "  --no-traps follows traps anyway, and --include RE those that match."
        if loops := self._totals.redirect_loops():
            yield f"Trap: {counted(len(loops), 'URL')} in redirect loops, such as {loops[0][:_URL_SHOWN_LENGTH]}"

    def _doubts(self) -> Iterator[str]:
        totals = self._totals
        if totals.withheld:
            yield str(withheld_notice(totals.withheld))
        if totals.unsettled:
            pages = counted(len(totals.unsettled), "page")
            busy = "still loading, or being clicked," if self._options.click else "still loading"
            example = min(totals.unsettled)
            cause = totals.unsettled[example] or "see --timeout"
            yield f"{pages} {busy} when read, so links may be missing. One is {example[:_URL_SHOWN_LENGTH]} ({cause})"
        if totals.held_back:
            pages = counted(len(totals.held_back), "page")
            example = min(totals.held_back)[:_URL_SHOWN_LENGTH]
            yield (
                f"{pages} sent something that --read-only held back. An app that reads by POST or over a socket "
                f"then lacks links and text. One is {example}"
            )
        if totals.plain_reasons and self._options.mode is not Mode.PLAIN:
            reasons = Counter(totals.plain_reasons.values())
            pages = counted(reasons.total(), "page")
            parts = [f"{reason} ({count:,})" for reason, count in reasons.most_common(_REASONS_NAMED)]
            yield f"{pages} loaded in plain mode, which is slower: {'; '.join(parts)}."
        if self._options.mode is Mode.AUTO:
            yield (
                f"Full loads saved: {len(totals.routed):,} by in-app navigation, "
                f"{len(totals.unrendered):,} by reading only the served HTML."
            )

    def _still_queued(self) -> Iterator[str]:
        advice = self._command.how_to_continue(self._totals.end_reason)
        if not self._counts[UrlState.QUEUED]:
            if self._totals.end_reason == EndReason.MAX_TIME:
                yield f"Stopped at --max-time before the last checks. {advice}"
            return
        urls = counted(self._counts[UrlState.QUEUED], "URL")
        if self._totals.end_reason == EndReason.MAX_PAGES:
            yield f"Stopped at --max-pages with {urls} queued. {advice}"
        elif self._totals.end_reason == EndReason.MAX_TIME:
            yield f"Stopped at --max-time with {urls} queued. {advice}"
        else:
            yield f"Stopped with {urls} queued. {advice}"

    def _advice(self) -> Iterator[str]:
        totals = self._totals
        if self._settings.folder_server and totals.not_found and not self._options.spa:
            addresses = counted(totals.not_found, "address", "addresses")
            if self._settings.folder_server.is_prerendered:
                yield (
                    f"{addresses} had no file. prerender wrote this folder, so crawl it with --spa: "
                    "without that, a route that was left as the shell looks like a broken link."
                )
            else:
                yield (
                    f"{addresses} had no file: broken links, unless the app draws them itself "
                    "(then pass --spa) or the build will live under a path (then --base-url)."
                )
        if totals.mostly_sent_to_sign_in:
            remedy = "Use 'render-crawl login'"
            if self._settings.signed_in:
                remedy = "The session may have expired: sign in again"
            yield f"Most of the last pages redirected to a sign-in page. {remedy}, then crawl with --fresh."
        if totals.first_page and self._counts[UrlState.OK] == 1 and not self._counts[UrlState.QUEUED]:
            yield f"Only one page was found. {self._why_only(totals.first_page)}"
        elif totals.mostly_clickable and self._could_click:
            yield "Many pages have few links but many clickable things; --click may find more."

    def _why_only(self, page: Page) -> str:
        if self._options.mode is Mode.STATIC and page.live is None:
            reader = self._options.bot.title if self._options.bot else "--mode static"
            return f"It has JavaScript, which {reader} does not run."
        if page.js_errors:
            return f"Its JavaScript failed: {page.js_errors[0]}"
        if not page.settled:
            return f"It was still loading when it was read: {page.detail or 'try a longer --timeout'}."
        if self._options.strict_robots and page.blocked:
            return f"robots.txt forbids what it needs, such as {page.blocked[0]}"
        only_left_the_scope = set(self._skips) <= {SkipReason.SCOPE}
        if page.clickables and self._could_click and only_left_the_scope:
            return "It may navigate with buttons instead of links: try --click."
        if self._skips:
            [(commonest_reason, _)] = self._skips.most_common(1)
            return f"Its links are {_SKIP_WORDS.get(commonest_reason, 'skipped')}."
        if self._totals.refused:
            return "The server turned the crawl away from its links."
        if page.links:
            return "None of its links leads to another HTML page."
        return "It has no links. If it needs a sign-in, see 'render-crawl login'; if it loads late, --wait-for."


def pace_hint(options: Options, hosts: HostLimits) -> str | None:
    """For a crawl whose hosts' limits held it up: tells a user who brought more machines why they did not help."""
    if not (options.ray or options.browser_url):
        return None
    per_host = min((host.limit for host in hosts.by_key.values()), default=math.inf)
    if any(host.delay or host.crawl_delay for host in hosts.by_key.values()):
        limit = "--delay or Crawl-delay"
    elif per_host < math.inf:
        limit = f"--per-host {per_host:g}"
    else:
        return None
    return f"{limit} set the pace, not the machines that render."


def next_step(options: Options, log_path: Path) -> str:
    command = "export" if options.mode is Mode.STATIC and not options.check else "compare"
    return f"Log: {log_path}. Next: render-crawl {command} {shlex.quote(str(log_path))}"
