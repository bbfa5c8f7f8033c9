"""Loads one page, and gives its record with its content, or the reason why it is no good page."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from render_crawler._analysis.wording import listed
from render_crawler._engine.extras import require_extra
from render_crawler._engine.one_page import LoadedPage, OnePage, open_one_page
from render_crawler._engine.reading.existence import Certainty, Missing, signs_of_missing
from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.enums import SaveKind
from render_crawler._model.errors import CrawlError
from render_crawler._model.listener import Notify
from render_crawler._model.records import Page
from render_crawler._output.inspection_wording import url_in_words
from render_crawler._policy.not_found import SHELL_WORDS, main_words_of
from render_crawler._policy.sign_in import is_sign_in_page

_MOST_LISTED = 3


@dataclass(frozen=True)
class ReadPage:
    # With its links, and in `content` each kind of `options.save`.
    record: Page
    # Sentences on why it may not be what the reader expects.
    warnings: list[str]


async def read_page(request: CrawlRequest, path: str | None, notify: Notify) -> ReadPage:
    """Raises CrawlError if the address gives no good page. `open_one_page` explains `path`."""
    async with open_one_page(request, path, notify) as one_page:
        return await read_opened_page(one_page)


async def read_opened_page(one_page: OnePage) -> ReadPage:
    options = one_page.run.settings.options
    if SaveKind.MARKDOWN in options.save:
        require_extra("markdown", module="html_to_markdown", needed_by="Markdown")
    loader = await one_page.run.start_loader()
    try:
        page = await one_page.load(loader)
        missing = await signs_of_missing(page, one_page, loader)
    finally:
        await loader.close()
    record = replace(page.record, links=page.snapshot.links)
    if missing and missing.certainty is Certainty.SURE:
        raise CrawlError(
            f"{_asked_url(page)} is a soft 404: its status is {record.status}, but it {missing.sign}. "
            "Check the address, and whether it needs a sign-in."
        )
    for kind in options.save:
        if kind not in record.content:
            raise CrawlError(f"{page.url} gave no {kind} ({record.detail}). Try another format.")
    warnings = [*_doubts_on_identity(page, missing), *_doubts_on_content(record)]
    if options.capture:
        warnings += _doubts_on_responses(record)
    return ReadPage(record, warnings)


def _asked_url(page: LoadedPage) -> str:
    return page.redirects[0] if page.redirects else page.url


def _doubts_on_identity(page: LoadedPage, missing: Missing | None) -> Iterator[str]:
    asked_url = _asked_url(page)
    shown_url = page.record.final_url or page.url
    if is_sign_in_page(shown_url, coming_from=asked_url) and not is_sign_in_page(asked_url, coming_from=asked_url):
        yield f"The address leads to what looks like a sign-in page: {shown_url}"
    elif page.redirects:
        yield f"Redirected to {page.url}"
    if missing:
        yield f"The page may not exist: it {missing.sign}."


def _doubts_on_content(record: Page) -> Iterator[str]:
    if not record.settled:
        yield f"The page may be incomplete: {record.detail or 'something that it waited for did not come'}."
    elif record.detail:
        yield f"{record.detail[0].upper()}{record.detail[1:]}."
    for name, error in record.data_errors.items():
        yield f"There is no data for {name}: {error}"
    failures = record.audit.failed_requests.items()
    if failed := [f"{url_in_words(url, record.url)} ({trouble})" for url, trouble in failures]:
        yield f"Requests of the page failed: {listed(failed, _MOST_LISTED)}"
    facts = record.live or record.served
    if facts and main_words_of(facts) < SHELL_WORDS:
        if record.live is None:
            yield "The page has little text, and JavaScript that was not run."
        elif record.js_errors:
            yield f"The page has little text, and a script failed: {record.js_errors[0]}"
    if any(not text.strip() for text in record.content.values()):
        yield "No content was found in the page. It may be empty, or its address may be wrong."


def _doubts_on_responses(record: Page) -> Iterator[str]:
    if not record.responses:
        yield "--capture matched no data request."
    odd = [f"{url_in_words(each.url, record.url)} ({each.detail})" for each in record.responses if each.detail]
    if odd:
        yield f"--capture has a missing or changed body: {listed(odd, _MOST_LISTED)}"
