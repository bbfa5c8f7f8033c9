"""Images, styles, scripts, fonts and media files that are missing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from http import HTTPStatus

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import last_answer
from render_crawler._analysis.derived.causes import missing
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import check_finished, check_given
from render_crawler._analysis.results import Finding
from render_crawler._model.enums import CheckKind
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._urls.parts import origin_of, path_of

_PAGE_TYPE = "text/html"
_FILE_NAME = re.compile(r"\.(m?js|css|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|mp[34]|webm|ogg|vtt)$", re.I)


def find(index: CrawlIndex) -> Iterator[Finding]:
    error_of = cache(partial(_error_of, index))
    sources: dict[str, list[str]] = defaultdict(list)
    for source, url in _uses(index):
        if error_of(url):
            sources[url].append(source)
    for url, its_sources in sources.items():
        yield Finding(CHECK.kind, url, error_of(url) or "", tuple(its_sources), cause=missing(url, index))


def _uses(index: CrawlIndex) -> Iterator[tuple[str, str]]:
    """Each style sheet or page, with each asset that it names. Pages request what their style sheets name, too."""
    for checked in index.checked.values():
        for asset in checked.assets:
            yield checked.target, asset.url
    for node, page in real_pages(index).items():
        for asset in index.whole_record(node).audit.assets:
            yield page.url, asset.url


def _error_of(index: CrawlIndex, url: str) -> str | None:
    answer = last_answer(url, index)
    if answer is None or answer.error:
        return answer and answer.error
    # Many hosts of single-page apps answer every unknown address with the app. Another site may be turning us away.
    is_own_file = origin_of(answer.url) in index.own_origins and _FILE_NAME.search(path_of(url)) is not None
    if is_own_file and answer.status == HTTPStatus.OK and answer.content_type == _PAGE_TYPE:
        return None if is_sign_in_page(answer.url, coming_from=url) else "status 200, but an HTML page comes instead"
    return None


CHECK = Check(
    kind="broken_asset",
    severity=Severity.MEDIUM,
    rank=450,
    label="Missing assets",
    why="The page shows without the image, style, font or script.",
    mend="Publish the file, or correct its address.",
    source_words="used by",
    find=find,
    needs=[check_given(CheckKind.ASSETS)],
    needs_for_all_clear=[check_finished(CheckKind.ASSETS)],
)
