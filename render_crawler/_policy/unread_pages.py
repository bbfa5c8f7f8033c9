"""Tells an address that holds no page any more from one that could not be read this time."""

from http import HTTPStatus

from render_crawler._model.enums import CheckOutcome, Outcome, SkipReason
from render_crawler._model.records import Checked, End, Page, Record, Skipped

_GONE_STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_BUSY_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_EARLY, HTTPStatus.TOO_MANY_REQUESTS)


def is_gone(answer: Page | Checked) -> bool:
    if isinstance(answer, Checked):
        return answer.outcome == CheckOutcome.REDIRECT or answer.status in _GONE_STATUSES
    if answer.outcome == Outcome.HTTP_ERROR:
        # A redirect to an app or a mail address is recorded as an error.
        return answer.status in _GONE_STATUSES or (answer.status or 0) < HTTPStatus.BAD_REQUEST
    return answer.outcome in (Outcome.REDIRECT, Outcome.NOT_HTML)


def is_unread(answer: Page | Checked) -> bool:
    """True if the answer does not say whether there is a page."""
    if isinstance(answer, Page):
        return answer.outcome != Outcome.OK and not is_gone(answer)
    # A refusal does not count here. No link leads to the address, and some hosts answer 403 for a missing file.
    if answer.status is None:
        return True
    return answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR or answer.status in _BUSY_STATUSES


def may_hide_links(record: Record) -> bool:
    """True if the crawl may have missed other pages because of what the record tells."""
    if isinstance(record, End):
        return bool(record.unread_sitemaps)
    if isinstance(record, Skipped):
        return record.reason == SkipReason.ROBOTS_UNREACHABLE
    return isinstance(record, Page) and (is_unread(record) or not record.settled)
