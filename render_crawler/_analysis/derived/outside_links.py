"""What --check external says about the links that leave the scope."""

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.answers import last_answer
from render_crawler._model.enums import CheckKind, SkipReason
from render_crawler._urls.parts import without_route


@once_per_index
def dead_outside_links(index: CrawlIndex) -> dict[int, str]:
    """Each node with its error in a few words."""
    if CheckKind.EXTERNAL not in index.runs.checks.given:
        return {}
    errors = {}
    for node, skip in index.skips.items():
        answer = last_answer(skip.url, index) if skip.reason == SkipReason.SCOPE else None
        # An error on the crawled site itself is a broken link already.
        if answer and answer.error and answer.url in index.checked:
            was_redirected = answer.url != without_route(skip.url)
            errors[node] = f"{answer.error}, after a redirect to {answer.url}" if was_redirected else answer.error
    return errors
