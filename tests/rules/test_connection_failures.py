import errno
from types import SimpleNamespace

import aiohttp
import pytest

from render_crawler._http.failures import failure_of


@pytest.mark.parametrize("number", [errno.ECONNREFUSED, errno.EINVAL], ids=["posix", "windows"])
def test_a_refused_connection_stops_everyone(number):
    peer = SimpleNamespace(host="shop.test", port=80, ssl=True)
    error = aiohttp.ClientConnectorError(peer, ConnectionRefusedError(number, "refused"))

    failure = failure_of(error, "http://shop.test/")

    assert (failure.detail, failure.stops_everyone) == ("cannot connect to shop.test:80: connection refused", True)
