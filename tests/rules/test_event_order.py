"""The browser's events come from two processes, and so in no fixed order."""

from itertools import permutations
from types import SimpleNamespace

import pytest

from render_crawler._browser.observers.failed_requests import FailedRequests

URL = "https://api.test/down"
EVENTS = {
    "Network.requestWillBeSent": {"type": "Fetch", "request": {"method": "GET", "url": URL, "headers": {}}},
    "Network.responseReceivedExtraInfo": {"statusCode": 500},
    "Network.loadingFailed": {"corsErrorStatus": {"corsError": "MissingAllowOriginHeader"}},
}


@pytest.mark.parametrize("order", list(permutations(EVENTS)))
def test_the_status_of_an_error_without_cors_headers_is_kept(order):
    listeners = {}
    observer = FailedRequests(SimpleNamespace(on=listeners.__setitem__))
    observer.start(page_load=None)

    for name in order:
        listeners[name]({"requestId": "1", **EVENTS[name]})

    assert observer.result() == {URL: "status 500"}
