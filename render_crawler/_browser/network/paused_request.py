"""A request that the browser has paused, and who made it."""

from dataclasses import replace
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.requesters import Requesters, is_from_service_worker
from render_crawler._policy.request_rules import PageRequest, ResourceType


class PausedRequest(NamedTuple):
    id: str
    request: PageRequest
    page_load: PageLoad
    # True if it comes from a frame or a worker of an origin that may not see the secrets.
    from_stranger: bool = False
    # True if a service worker makes it by itself, as when it fills its cache.
    unasked: bool = False
    is_service_worker_script: bool = False
    follows_redirect: bool = False


def paused_request(event: Json, page_load: PageLoad, requesters: Requesters | None) -> PausedRequest:
    """A fast tab has no `requesters`."""
    request = _page_request(event)
    follows_redirect = "redirectedRequestId" in event
    if requesters is None:
        return PausedRequest(event["requestId"], request, page_load, follows_redirect=follows_redirect)
    unasked = False
    is_workers_script = False
    if is_from_service_worker(event):
        is_workers_script = request.resource_type == ResourceType.SCRIPT or "service-worker" in request.headers
        asked_type = requesters.type_that_a_frame_asked_for(request.url)
        unasked = asked_type is None and not is_workers_script
        request = replace(request, resource_type=asked_type or request.resource_type)
    from_stranger = requesters.is_stranger(event, page_load.job)
    return PausedRequest(
        event["requestId"], request, page_load, from_stranger, unasked, is_workers_script, follows_redirect
    )


def _page_request(event: Json) -> PageRequest:
    request = event["request"]
    return PageRequest(
        url=request["url"],
        resource_type=event["resourceType"],
        method=request["method"],
        headers={name.lower(): value for name, value in request["headers"].items()},
        body=request.get("postData"),
    )
