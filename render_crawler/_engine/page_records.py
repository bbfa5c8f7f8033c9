"""Turns what a loader saw into the record for the log."""

from msgspec.structs import replace

from render_crawler._analysis.markdown_hashes import markdown_hashes
from render_crawler._engine.recorder import timestamp
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.novelty import gist_hash_of
from render_crawler._model.audit import NO_AUDIT, Audit
from render_crawler._model.enums import LoadedBy, LoadError, Outcome, SaveKind
from render_crawler._model.loading import Failure, Fault, Snapshot
from render_crawler._model.records import Page, Skipped
from render_crawler._policy.url_rules import private_address_refusal

_SECONDS_DECIMALS = 3


def outcome_of(snapshot: Snapshot, *, is_real_page: bool) -> Outcome:
    """`is_real_page` is true for an app shell with status 404 whose scripts show a real page."""
    if snapshot.redirect_to:
        return Outcome.REDIRECT
    if is_real_page:
        return Outcome.OK
    if snapshot.status >= 300:
        return Outcome.HTTP_ERROR
    return Outcome.OK if snapshot.is_html else Outcome.NOT_HTML


def page_record(entry: Entry, snapshot: Snapshot, outcome: Outcome, files: dict[str, str], seconds: float) -> Page:
    facts = snapshot.live or snapshot.served
    is_reusable = outcome is Outcome.OK and snapshot.settled and not snapshot.data_errors
    page = Page(
        url=entry.url,
        outcome=outcome,
        status=snapshot.status,
        depth=entry.depth,
        parent=entry.parent_url,
        title=facts.title if facts else None,
        content_type=snapshot.content_type,
        time=timestamp(),
        seconds=round(seconds, _SECONDS_DECIMALS),
        loaded=snapshot.loaded,
        plain=snapshot.plain,
        settled=snapshot.settled,
        redirect_to=snapshot.redirect_to,
        final_url=snapshot.final_url,
        detail=snapshot.detail,
        served=snapshot.served,
        live=snapshot.live,
        view_hash=snapshot.view_hash,
        gist_hash=gist_hash_of(snapshot.gist) if snapshot.gist else None,
        clickables=snapshot.clickables,
        js_errors=snapshot.js_errors,
        blocked=snapshot.blocked,
        files=files,
        data=snapshot.data if outcome is Outcome.OK else {},
        data_errors=snapshot.data_errors if outcome is Outcome.OK else {},
        audit=_audit_with_markdown_hashes(entry.url, snapshot),
        sources=snapshot.sources if is_reusable else None,
        links=snapshot.links,
    )
    if snapshot.reused:
        page = replace(page, gist_hash=snapshot.reused.gist_hash, nothing_new=snapshot.reused.nothing_new)
    if outcome is Outcome.HTTP_ERROR:
        # An error page leads nowhere, and is no sample of what the site's pages look like.
        return replace(page, links=[], final_url=None, gist_hash=None, audit=NO_AUDIT)
    return page


def _audit_with_markdown_hashes(url: str, snapshot: Snapshot) -> Audit:
    """A reused record brings the hashes of its old crawl, which must go if this one saves no Markdown."""
    markdown = snapshot.content.get(SaveKind.MARKDOWN)
    hashes = None if markdown is None else markdown_hashes(markdown, url)
    return replace(snapshot.audit, markdown_hashes=hashes)


def failure_record(entry: Entry, failure: Failure, seconds: float) -> Page | Skipped:
    if failure.error is LoadError.PRIVATE:
        return entry.as_skipped(private_address_refusal(failure.detail))
    failed_while_fetching = failure.fault is Fault.SERVER or failure.error is LoadError.TOO_LARGE
    return Page(
        url=entry.url,
        outcome=Outcome.FAILED,
        depth=entry.depth,
        parent=entry.parent_url,
        time=timestamp(),
        seconds=round(seconds, _SECONDS_DECIMALS),
        loaded=failure.loaded or (LoadedBy.HTTP if failed_while_fetching else LoadedBy.BROWSER),
        settled=False,
        error=failure.error,
        detail=failure.detail,
    )
