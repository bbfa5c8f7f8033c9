"""Explains a crawl that got no page at all."""

from collections.abc import Callable, Mapping

from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._model.enums import Outcome, SkipReason, UrlState
from render_crawler._model.records import Page

_SIGN_IN = "Sign in with user:password@ in the URL, -H or --storage-state."
_CHECK_THE_SITE = "Check the address and that the site is up."
# A cause that names one of these is that of a site which is up.
_REMEDIES_IN_A_CAUSE = ("--insecure", "--mode render")
_REMEDY_BY_STATUS: dict[int | None, str] = {
    401: _SIGN_IN,
    403: f"The site may refuse crawlers. {_SIGN_IN}",
    407: "Check --proxy.",
}
_REMEDY_BY_SKIP_REASON: dict[str | None, str] = {
    SkipReason.ROBOTS: "If the site is yours, pass --ignore-robots-txt.",
    SkipReason.ROBOTS_UNREACHABLE: "That allows nothing; check the address and that the site is up.",
    SkipReason.SCOPE: "Crawl that address instead, or widen --scope.",
}


def why_nothing_was_crawled(
    start_url: str,
    entries: Mapping[str, Entry],
    admission: Admission,
    recorded_page: Callable[[Entry], Page],
) -> str:
    last = _end_of_redirects(entries[start_url], entries)
    subject = start_url
    if last.url != start_url:
        subject = f"{start_url} redirects to {last.url}, which"
    if last.state is UrlState.SKIPPED:
        explanation = _why_skipped(last, admission)
    elif last.state is UrlState.QUEUED:
        explanation = "is still queued. Run the same command later to continue."
    else:
        explanation = _why_no_page(recorded_page(last))
    return f"No start URL gave a page: {subject} {explanation}"


def _end_of_redirects(entry: Entry, entries: Mapping[str, Entry]) -> Entry:
    seen: set[Entry] = set()
    while entry not in seen and entry.redirect_to and entry.redirect_to in entries:
        seen.add(entry)
        entry = entries[entry.redirect_to]
    return entry


def _why_skipped(entry: Entry, admission: Admission) -> str:
    refusal = admission.refusal(entry)
    detail = refusal.detail if refusal else entry.skip_reason
    remedy = _REMEDY_BY_SKIP_REASON.get(entry.skip_reason, "Change the options, or the address.")
    if entry.skip_reason == SkipReason.ROBOTS:
        return f"is forbidden by robots.txt ({detail}). {remedy}"
    return _with_remedy(f"was not requested ({detail}).", remedy)


def _why_no_page(page: Page) -> str:
    if page.outcome == Outcome.REDIRECT:
        return "redirects in a loop. Open it in a browser to see whether it needs a sign-in."
    if page.outcome == Outcome.FAILED:
        return _with_remedy(f"failed ({page.detail}).", _CHECK_THE_SITE)
    if page.outcome == Outcome.NOT_HTML:
        what = page.content_type or f"status {page.status}"
        if "xml" in what:
            return f"is not HTML ({what}). For a sitemap, give the site's address with --sitemaps."
        return f"is not HTML ({what}). Start from a page."
    if page.detail:
        return f"answered with status {page.status} ({page.detail})."
    return f"answered with status {page.status}. {_REMEDY_BY_STATUS.get(page.status, _CHECK_THE_SITE)}"


def _with_remedy(cause: str, remedy: str) -> str:
    return cause if any(option in cause for option in _REMEDIES_IN_A_CAUSE) else f"{cause} {remedy}"
