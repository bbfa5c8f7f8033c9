"""Which URLs that gave no page are really broken."""

from http import HTTPStatus

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._model.enums import LoadError, Outcome
from render_crawler._model.records import Page
from render_crawler._urls.parts import origin_of

REDIRECT_STATUSES = range(300, 400)
REFUSAL_STATUSES = (
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.PROXY_AUTHENTICATION_REQUIRED,
    HTTPStatus.TOO_MANY_REQUESTS,
)
# What a form may rightly get if it is sent without being filled in.
_REJECTED_VALUES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)

# A page that is slow, huge or crashes a tab is there all the same. It makes the crawl incomplete instead.
_FATAL_ERRORS: dict[str | None, str] = {
    LoadError.DNS: "the host does not exist",
    LoadError.CONNECTION: "no answer",
    LoadError.TLS: "no secure connection",
}


@once_per_index
def dead_ends(index: CrawlIndex) -> dict[int, str]:
    """The nodes where a visitor gets an error, each with that error in a few words."""
    errors = {}
    for node, page in index.pages.items():
        if page.status in _REJECTED_VALUES and index.reach.needs_form(node):
            continue
        if error := _describe_error(page, index):
            errors[node] = error
    return errors


def turned_crawler_away(page: Page, index: CrawlIndex) -> bool:
    """True for an answer that is about the crawler, not the address."""
    if page.outcome != Outcome.HTTP_ERROR or page.status not in REFUSAL_STATUSES:
        return False
    return not is_forbidden_for_missing(page.url, page.status, index)


def is_forbidden_for_missing(url: str, status: int | None, index: CrawlIndex) -> bool:
    """Some hosts answer 403 for a missing file."""
    probe = index.probes.paths.get(origin_of(url))
    return status == HTTPStatus.FORBIDDEN and probe is not None and probe.status == status


def _describe_error(page: Page, index: CrawlIndex) -> str | None:
    if page.outcome == Outcome.FAILED:
        return _FATAL_ERRORS.get(page.error)
    if page.outcome != Outcome.HTTP_ERROR or turned_crawler_away(page, index) or index.runs.was_withheld(page.url):
        return None
    # A redirect to an app or a mail address is recorded as an error, though it works for a visitor.
    if page.status in REDIRECT_STATUSES and page.detail:
        return None
    return str(page.status)
