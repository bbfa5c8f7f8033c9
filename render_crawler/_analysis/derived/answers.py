"""What an address answers, whether the crawl loaded it as a page or --check asked for it."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index, shown_facts
from render_crawler._analysis.derived.dead_ends import dead_ends, is_forbidden_for_missing
from render_crawler._analysis.derived.search_signals import comparable, has_rule, robots_rules
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._model.enums import CheckOutcome, LoadError, Outcome
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.records import Checked, Facts, Page
from render_crawler._urls.domains import is_reserved
from render_crawler._urls.parts import host_of, origin_of, without_route


class Answer(NamedTuple):
    url: str
    status: int | None
    content_type: str | None
    redirect_to: str | None
    # The error that a visitor gets, in a few words.
    error: str | None
    # False if we were turned away, were not allowed to ask, or got no answer in time.
    is_known: bool
    facts: Facts | None
    is_noindex: bool


def answer_at(url: str, index: CrawlIndex) -> Answer | None:
    """None if it was never asked for, or if our folder server withheld it."""
    if index.runs.was_withheld(url):
        return None
    page = index.page_at(url)
    if page and page.redirect_to and is_added_slash(page, index):
        page = index.page_at(page.redirect_to)
    if page:
        return _of_page(page, index)
    checked = index.checked.get(without_route(url))
    if checked and checked.redirect_to and is_added_slash(checked, index):
        return answer_at(checked.redirect_to, index)
    return _of_checked(checked, index) if checked else None


def answers_from(url: str, index: CrawlIndex) -> Iterator[Answer]:
    """Follows redirects, as far as the log knows them."""
    seen: set[str] = set()
    while url not in seen and len(seen) <= REDIRECT_HOPS and (answer := answer_at(url, index)):
        seen.add(url)
        yield answer
        url = answer.redirect_to or url


def last_answer(url: str, index: CrawlIndex) -> Answer | None:
    answers = list(answers_from(url, index))
    return answers[-1] if answers else None


def fault_of_target(url: str, index: CrawlIndex) -> str | None:
    """Why a search engine would not index the address, as the rest of a sentence. None if it would, or if unknown."""
    answer = answer_at(url, index)
    if answer is None:
        return None
    if answer.error:
        return f"is broken ({answer.error})"
    if (soft_404 := soft_404s(index).get(answer.url)) and soft_404.is_certain:
        return "is a soft 404"
    if answer.redirect_to and answer.url in index.checked and _comes_back(url, index):
        # It may only set a cookie on the way. The crawl would have asked again, but --check asks once.
        return None
    if answer.redirect_to:
        return f"redirects to {index.short_url(answer.redirect_to)}"
    if answer.status == HTTPStatus.NOT_FOUND:
        return "has status 404"
    return "is noindex" if answer.is_noindex else None


def is_added_slash(record: Page | Checked, index: CrawlIndex) -> bool:
    """True for the one redirect that our folder server makes. The site's own host may not."""
    url = record.url if isinstance(record, Page) else record.target
    target = record.redirect_to
    if not index.runs.from_folder or record.status != HTTPStatus.MOVED_PERMANENTLY or target is None:
        return False
    return (
        origin_of(url) == index.origin
        and len(target) > len(url)
        and comparable(target, index) == comparable(url, index)
    )


def _comes_back(url: str, index: CrawlIndex) -> bool:
    return any(answer.redirect_to == url for answer in answers_from(url, index))


def _of_page(page: Page, index: CrawlIndex) -> Answer:
    error = dead_ends(index).get(index.graph.nodes[page.url])
    return Answer(
        url=page.url,
        status=page.status,
        content_type=page.content_type,
        redirect_to=page.redirect_to,
        error=error,
        is_known=error is not None or page.outcome not in (Outcome.FAILED, Outcome.HTTP_ERROR),
        facts=shown_facts(page) if page.outcome == Outcome.OK else None,
        is_noindex=has_rule(page, "noindex"),
    )


def _of_checked(checked: Checked, index: CrawlIndex) -> Answer:
    is_dead = checked.outcome == CheckOutcome.DEAD or is_forbidden_for_missing(checked.target, checked.status, index)
    # A machine that is cut off may be told of every name that there is none.
    is_doubtful = checked.error == LoadError.DNS and not is_reserved(host_of(checked.target)) and seems_offline(index)
    error = (checked.detail or str(checked.status)) if is_dead and not is_doubtful else None
    return Answer(
        url=checked.target,
        status=checked.status,
        content_type=checked.content_type,
        redirect_to=checked.redirect_to,
        error=error,
        is_known=error is not None or checked.outcome in (CheckOutcome.OK, CheckOutcome.REDIRECT),
        facts=checked.served,
        is_noindex=checked.served is not None and "noindex" in robots_rules(checked.served),
    )


@once_per_index
def seems_offline(index: CrawlIndex) -> bool:
    """True if --check tried other sites, and none of them answered."""
    outside = [checked for url, checked in index.checked.items() if origin_of(url) not in index.own_origins]
    # To be refused by its robots.txt is an answer.
    if any(checked.status or checked.error == LoadError.ROBOTS for checked in outside):
        return False
    return any(checked.error in (LoadError.DNS, LoadError.CONNECTION, LoadError.TIMEOUT) for checked in outside)
