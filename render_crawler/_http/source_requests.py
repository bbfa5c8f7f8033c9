"""Sends a page's request with our own client, as much like the browser as the log allows."""

from collections.abc import Mapping

from multidict import CIMultiDictProxy

from render_crawler._http.cookies import CookieJar
from render_crawler._http.document import answer_of
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.navigation_headers import referrer_for
from render_crawler._http.request import Purpose, Request
from render_crawler._model.limits import SOURCE_BYTES
from render_crawler._model.loading import Failure, Job
from render_crawler._model.sources import SourceKind
from render_crawler._policy.request_rules import IMAGE_ACCEPT
from render_crawler._policy.sources import Answer, SourceRequest, answer_for_failure, is_foreign_data, url_of
from render_crawler._urls.domains import same_domain
from render_crawler._urls.parts import origin_of

_ACCEPT: dict[str, str] = {
    SourceKind.STYLE: "text/css,*/*;q=0.1",
    SourceKind.FRAME: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    SourceKind.IMAGE: IMAGE_ACCEPT,
}


async def send_source_request(
    fetcher: Fetcher, job: Job, request: SourceRequest, jar: CookieJar, conditions: Mapping[str, str]
) -> Answer | None:
    """None if it is not known what the browser would get. `conditions` are headers such as If-None-Match."""
    page_origin = origin_of(job.url)
    url = url_of(request, page_origin)
    headers = {"accept": _ACCEPT.get(request.kind, "*/*"), **dict(request.headers), **conditions}
    if referrer := referrer_for(url, job.url):
        headers["referer"] = referrer
    if is_foreign_data(request):
        headers["origin"] = page_origin
    response = await fetcher.fetch(
        Request(
            url,
            Purpose.PART_OF_PAGE,
            # A stranger's page must not be able to act in the user's name by requesting a start origin.
            job.secrets if page_origin in job.secrets else {},
            _whole_body,
            headers=headers,
            jar=jar if same_domain(url, job.url) else CookieJar(),
        )
    )
    if isinstance(response, Failure):
        return answer_for_failure(response)
    return None if response.truncated else answer_of(response)


def _whole_body(status: int, headers: CIMultiDictProxy[str]) -> int:
    return SOURCE_BYTES
