"""Turns the browser's account of a request into the form in which the log keeps it."""

from collections.abc import Mapping

from render_crawler._model.sources import SourceKind
from render_crawler._policy.request_rules import ResourceType, is_image_download
from render_crawler._policy.sources import SourceRequest
from render_crawler._urls.parts import origin_of, target_of

_KINDS: dict[str, SourceKind] = {
    ResourceType.XHR: SourceKind.DATA,
    ResourceType.FETCH: SourceKind.DATA,
    ResourceType.SCRIPT: SourceKind.SCRIPT,
    ResourceType.STYLESHEET: SourceKind.STYLE,
    ResourceType.DOCUMENT: SourceKind.FRAME,
    ResourceType.IMAGE: SourceKind.IMAGE,
    ResourceType.FONT: SourceKind.FONT,
    # Above all, the code of a worker.
    ResourceType.OTHER: SourceKind.SCRIPT,
}
_BROWSERS_OWN_HEADERS = ("user-agent", "referer", "origin", "sec-")
# Monitoring libraries give each request new values for these.
_TRACING_HEADERS = ("baggage", "newrelic", "sentry-trace", "trace", "x-datadog-", "x-request-id", "x-correlation-id")


def source_request(
    url: str, resource_type: str, headers: Mapping[str, str], page_url: str, locale: str
) -> SourceRequest | None:
    """None for a kind of request that has no lasting answer, such as a stream of events or a video."""
    kind = SourceKind.IMAGE if is_image_download(headers) else _KINDS.get(resource_type)
    if kind is None:
        return None
    target = target_of(url) if origin_of(url) == origin_of(page_url) else url
    own_headers = _set_by_the_page(headers, locale) if kind is SourceKind.DATA else ()
    return SourceRequest(target, kind.value, own_headers)


def with_lower_case_names(headers: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}


def _set_by_the_page(headers: Mapping[str, str], locale: str) -> tuple[tuple[str, str], ...]:
    defaults = {"accept": "*/*", "accept-language": locale}
    return tuple(
        (name, value)
        for name, value in sorted(with_lower_case_names(headers).items())
        if not name.startswith((*_BROWSERS_OWN_HEADERS, *_TRACING_HEADERS)) and value != defaults.get(name)
    )
