"""Which requests are put in order, and where each is held.

A request to another origin is sent at once, and its response is held, so that the waits for a slow server do not add
up. One to the page's own origin is held before it is sent, because a held response would occupy one of the browser's
six connections, and our own server answers at once.
"""

import posixpath
from http import HTTPStatus
from urllib.parse import unquote

from render_crawler._browser.cdp.protocol import Json
from render_crawler._model.settings import FolderServer
from render_crawler._policy.request_rules import PageRequest, ResourceType
from render_crawler._urls.parts import origin_of, path_of

# An event stream has no end to wait for.
FINITE_DATA_TYPES = (ResourceType.XHR, ResourceType.FETCH)
# Among data requests, the browser gives this priority only to synchronous ones.
_BLOCKING_PRIORITY = "VeryHigh"


class OrderingRules:
    def __init__(self, server: FolderServer) -> None:
        self._server = server

    def is_own(self, url: str) -> bool:
        return url.startswith("http") and origin_of(url) == self._server.public_origin

    def is_put_in_order(self, url: str, resource_type: str) -> bool:
        """Other scripts and style sheets may come from the tab's memory, where nothing can hold them."""
        if resource_type != ResourceType.SCRIPT:
            return resource_type in FINITE_DATA_TYPES
        return self.is_own(url) and unquote(posixpath.basename(path_of(url))) in self._server.ordered_scripts

    def holds_request(self, paused_event: Json) -> bool:
        has_had_its_turn = "redirectedRequestId" in paused_event
        return self._can_hold(paused_event) and self.is_own(paused_event["request"]["url"]) and not has_had_its_turn

    def must_see_response(self, request: PageRequest) -> bool:
        return request.resource_type in FINITE_DATA_TYPES and not self.is_own(request.url)

    def holds_response(self, paused_event: Json) -> bool:
        # The page does not see a redirect, but only the response that follows.
        is_redirect = HTTPStatus.MULTIPLE_CHOICES <= paused_event.get("responseStatusCode", 0) < HTTPStatus.BAD_REQUEST
        return self._can_hold(paused_event) and not is_redirect

    def _can_hold(self, paused_event: Json) -> bool:
        request = paused_event["request"]
        resource_type = paused_event["resourceType"]
        blocks_page = resource_type == ResourceType.XHR and request["initialPriority"] == _BLOCKING_PRIORITY
        is_preflight = request["method"] == "OPTIONS"
        if blocks_page or is_preflight or "networkId" not in paused_event:
            return False
        return self.is_put_in_order(request["url"], resource_type)
