"""The answers of a replay that no server gave."""

from http import HTTPStatus

from render_crawler._browser.network.stub_responses import response_of
from render_crawler._browser.replay.recording import Answer
from render_crawler._model.inspection import FailureKind
from render_crawler._policy.request_rules import PageRequest

# A body that does not parse would only lead a page to the same code as a network error does.
_ERROR_BODY = b'{"error": "Service Unavailable"}'


def failure_answer(kind: FailureKind, request: PageRequest) -> Answer:
    if kind is FailureKind.NO_ANSWER:
        return Answer(error="TimedOut")
    headers = {"content-type": "application/json", **_cors_headers(request)}
    return Answer(response_of(HTTPStatus.SERVICE_UNAVAILABLE, headers, _ERROR_BODY))


def is_preflight(request: PageRequest) -> bool:
    return request.method == "OPTIONS" and "access-control-request-method" in request.headers


def answer_for_preflight(request: PageRequest) -> Answer:
    """Allows anything, so that the replay gets to see the request itself."""
    headers = {
        "access-control-allow-methods": request.headers["access-control-request-method"],
        "access-control-allow-headers": request.headers.get("access-control-request-headers", ""),
        **_cors_headers(request),
    }
    return Answer(response_of(HTTPStatus.NO_CONTENT, headers, b""))


def _cors_headers(request: PageRequest) -> dict[str, str]:
    origin = request.headers.get("origin")
    if origin is None:
        return {}
    return {"access-control-allow-origin": origin, "access-control-allow-credentials": "true"}
