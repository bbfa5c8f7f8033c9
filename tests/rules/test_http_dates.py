import time

import pytest
from multidict import CIMultiDict, CIMultiDictProxy

from render_crawler._http.cookies import CookieJar
from render_crawler._http.response import Response
from render_crawler._policy.http_dates import parse_http_date

FORMS = ["Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"]
URL = "https://shop.test/"


@pytest.fixture(autouse=True)
def _far_from_greenwich():
    if not hasattr(time, "tzset"):
        pytest.skip("this system cannot change a process's time zone")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("date", FORMS)
def test_each_form_is_gmt_and_counts_from_the_servers_clock(date):
    headers = CIMultiDictProxy(CIMultiDict({"Retry-After": date, "Date": "Sun, 06 Nov 1994 08:49:30 GMT"}))

    assert parse_http_date(date) == 784111777
    assert Response(URL, 429, headers, b"", truncated=False, latency=0, cookies_changed=False).retry_after == 7


@pytest.mark.parametrize("date", FORMS)
@pytest.mark.parametrize(("date_header", "sent"), [("Sun, 06 Nov 1994 07:49:37 GMT", "a=1"), (FORMS[0], ""), ("", "")])
def test_a_cookie_expires_by_the_servers_clock(date, date_header, sent):
    jar = CookieJar()
    jar.receive(URL, [f"a=1; Expires={date}"], date_header)

    assert jar.header(URL) == sent
