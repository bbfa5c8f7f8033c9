"""Explains a crawl that got no page at all."""

from render_crawler._engine.state import Run
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._model.records import Page

_SIGN_IN = "Sign in with user:password@ in the URL, -H or --storage-state."
_STATUS_REMEDIES = {401: _SIGN_IN, 403: f"The site may refuse crawlers. {_SIGN_IN}", 407: "Check --proxy."}
_SKIP_REMEDIES = {
    "robots": "If the site is yours, pass --ignore-robots-txt.",
    "robots_unreachable": "That allows nothing; check the address and that the site is up.",
    "scope": "Crawl that address instead, or widen --scope.",
}
_CHECK = "Check the address and that the site is up."


def why_nothing_was_crawled(run: Run, admission: Admission) -> str:
    start = entry = run.frontier.entries[run.settings.seeds[0]]
    seen: set[Entry] = set()
    while entry.state == "redirect" and entry not in seen and entry.note in run.frontier.entries:
        seen.add(entry)
        entry = run.frontier.entries[entry.note]
    subject = start.url if entry is start else f"{start.url} redirects to {entry.url}, which"
    return f"No start URL gave a page: {subject} {_fate(run, admission, entry)}"


def _fate(run: Run, admission: Admission, entry: Entry) -> str:
    if entry.state == "skipped":
        refusal = admission.refusal_of(entry)
        detail = refusal.detail if refusal else entry.note
        what = f"is forbidden by robots.txt ({detail})" if entry.note == "robots" else f"was not requested ({detail})"
        return f"{what}. {_SKIP_REMEDIES.get(entry.note or '', 'Change the options, or the address.')}"
    page = run.log.record_at(entry.offset)
    if not isinstance(page, Page) or page.outcome == "redirect":
        return "redirects in a loop. Open it in a browser to see whether it needs a sign-in."
    if page.outcome == "failed":
        return f"failed ({page.detail}). {_CHECK}"
    if page.outcome == "not_html":
        hint = "For a sitemap, give the site's address with --sitemaps." if "xml" in (page.content_type or "") else ""
        return f"is not HTML ({page.content_type or f'status {page.status}'}). {hint or 'Start from a page.'}"
    return f"answered with status {page.status}. {_STATUS_REMEDIES.get(page.status or 0, _CHECK)}"
