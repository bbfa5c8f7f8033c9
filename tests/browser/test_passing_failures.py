"""Pages whose document arrives, but whose script or data request meets an outage."""

import pytest
from support.site import api, hang_up, html, javascript, plain

from render_crawler._engine import retries
from render_crawler._policy import retries as retry_policy

LINK_FROM_DATA = "fetch('/data').then(answer => answer.json()).then(link)"


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(retry_policy, "_FIRST_BACKOFF_SECONDS", 0.01)
    monkeypatch.setattr(retries, "RESTART_SECONDS", 0)


@pytest.mark.parametrize("mode", ["render", "auto"])
def test_the_page_is_loaded_again(site, crawl, mode):
    site |= {
        "/": html(script=LINK_FROM_DATA),
        "/data": lambda _: api("/second") if site.asked("/")[1:] else plain(status=502),
        "/second": html(script=";", body="<script defer src=/more.js></script>"),
        "/more.js": lambda visit: javascript("link('/last')") if site.asked("/second")[1:] else hang_up(visit),
        "/last": html(),
    }

    result = crawl(mode=mode)

    assert result.ok == {"/", "/second", "/last"}
    assert [(page.settled, page.js_errors) for page in result.pages.values()] == [(True, [])] * 3


def test_a_request_that_fails_for_good_is_named_and_costs_only_the_first_page_its_retries(site, crawl):
    asking = "fetch('/data?token=abc')"
    site |= {"/": html("/second", script=asking), "/second": html(script=asking), "/data": plain(status=503)}

    result = crawl()

    assert (result.ok, len(site.asked("/second"))) == ({"/", "/second"}, 1)
    for page in result.pages.values():
        assert (page.settled, page.detail) == (False, f"its request for {site.url('/data')} failed: status 503")
