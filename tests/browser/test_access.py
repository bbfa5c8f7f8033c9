"""Secrets, proxies, certificates and private addresses."""

import base64
import json
import logging
import socket
import ssl

import pytest
import trustme
from browser.transports import on_both_transports
from support.site import Answer, api, html, javascript, redirect, scripted

from render_crawler import CrawlError
from render_crawler._urls import addresses


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


@on_both_transports
def test_secrets_reach_the_start_origin_alone_and_are_never_shown(site, new_site, cli, log, result):
    other = new_site()
    other.otherwise = javascript("")
    site |= {
        "/": html(
            "/away",
            body=f"<script src={other.url('/lib.js')}></script><script src=/moved.js></script>",
            script="fetch('/api')",
        ),
        "/api": api(),
        "/away": redirect(other.url("/page")),
        "/moved.js": redirect(other.url("/moved.js")),
    }
    url = site.url().replace("//", "//ann:p%40ss-word@")

    done = cli(url, "-o", log, "-v", "-H", "X-Key: open-sesame", "-H", "Cookie: sid=crumbs", "--scope", "host")

    sent = lambda at: {(v.headers["X-Key"], v.headers["Authorization"], v.headers["Cookie"]) for v in at.visits}  # noqa: E731
    assert sent(site) == {("open-sesame", basic("ann:p@ss-word"), "sid=crumbs")}
    assert sent(other) == {(None, None, None)} and {"/lib.js", "/moved.js", "/page"} <= other.requested
    assert result().ok == {"/"}
    assert not any(secret in log.read_text() + done.stderr for secret in ("sesame", "ss-word", "crumbs"))


def test_a_saved_state_signs_in_and_the_crawl_does_not_sign_out(site, crawl, tmp_path):
    state = {
        "cookies": [{"name": "sid", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": True}],
        "origins": [{"origin": site.origin, "localStorage": [{"name": "token", "value": "inside"}]}],
    }
    (tmp_path / "state.json").write_text(json.dumps(state))
    site["/"] = html(
        "/users/sign_out",
        "/how-to-log-out",
        body="<a href=/bye>Log out</a>",
        script="link(localStorage.token); fetch('/api')",
    )
    site.otherwise = html()

    result = crawl(storage_state="state.json")

    assert result.ok == {"/", "/inside", "/how-to-log-out"}
    assert result.skipped == {"/users/sign_out": "excluded", "/bye": "excluded"}
    assert {visit.headers["Cookie"] for visit in site.visits} == {"sid=1"}


@on_both_transports
def test_a_proxy_with_a_password_carries_every_request(site, crawl, monkeypatch, log):
    answers = {
        "http://shop.test/": html(script="fetch('/api').then(r => r.json()).then(link)"),
        "http://shop.test/api": api("/a"),
    }

    def proxy(visit):
        if visit.headers["Proxy-Authorization"] != basic("bob:hunter2"):
            return Answer(status=407, headers={"Proxy-Authenticate": "Basic realm=p"})
        return answers.get(visit.target, html())

    site.otherwise, address = proxy, site.origin.replace("//", "//bob:hunter2@")
    monkeypatch.setenv("HTTP_PROXY", address)

    for options in ({}, {"proxy": address}):
        assert crawl("http://shop.test/", fresh=True, **options).ok == {"http://shop.test/", "http://shop.test/a"}
    assert "http://shop.test/robots.txt" in site.requested and "hunter2" not in log.read_text()


@on_both_transports
def test_an_unknown_certificate_is_refused_unless_insecure(new_site, crawl):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    site = new_site(tls=tls)
    site |= {"/": html(script="fetch('/api').then(r => r.json()).then(link)"), "/api": api("/a"), "/a": html()}

    with pytest.raises(CrawlError, match="--insecure"):
        crawl(site.url(), mode="static")
    assert crawl(site.url(), insecure=True).ok == {site.url(), site.url("/a")}


@pytest.fixture
def public_site(new_site, monkeypatch):
    """A site that counts as public, on a machine where `inside.test` resolves to loopback."""
    site, real_lookup, real_ip_address_of = new_site(host="127.0.0.2"), socket.getaddrinfo, addresses.ip_address_of
    monkeypatch.setattr(
        addresses, "ip_address_of", lambda host: real_ip_address_of("93.184.215.14" if host == "127.0.0.2" else host)
    )
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *a, **k: real_lookup("127.0.0.1" if host == "inside.test" else host, *a, **k),
    )
    return site


@on_both_transports
def test_a_public_site_cannot_lead_to_private_addresses(site, public_site, crawl, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, logger="render_crawler")
    named = site.origin.replace("127.0.0.1", "inside.test")
    # The browser's own guard is off, so that ours is what the test sees.
    flags = ["--host-resolver-rules=MAP inside.test 127.0.0.1", "--disable-features=LocalNetworkAccessChecks"]
    (tmp_path / "c.toml").write_text(f"[browser]\nargs = {flags}")
    requests = [site.url("/fetched"), f"{named}/fetched"]
    public_site["/hop"] = redirect(site.url("/redirected"))
    public_site["/"] = scripted(
        site.url(),
        f"{named}/",
        "/hop",
        script=f"for (const url of {requests}) fetch(url, {{ mode: 'no-cors' }}).catch(() => 0)",
    )

    result = crawl(public_site.url(), scope="any", config="c.toml")

    assert result.skipped == {"/": "private", f"{named}/": "private", "/redirected": "private"}
    assert site.visits == []
    assert f"{public_site.url()}: refused {named}/fetched (XHR): a private address" in caplog.text
    crawl(public_site.url(), scope="any", config="c.toml", allow_private=True, fresh=True)
    assert len(site.asked("/fetched")) == 2 and site.asked("/redirected")


def test_a_service_worker_or_a_foreign_frame_cannot_reach_private_addresses(site, public_site, crawl, tmp_path):
    (tmp_path / "c.toml").write_text('[browser]\nargs = ["--disable-features=LocalNetworkAccessChecks"]')
    public_site["/hop"] = redirect(site.url("/redirected"))
    requests = f"Promise.allSettled({[site.url('/fetched'), '/hop']}.map(url => fetch(url, {{ mode: 'no-cors' }})))"
    public_site["/sw.js"] = javascript(f"oninstall = event => event.waitUntil({requests})")
    public_site["/"] = html(
        body=f"<iframe src={site.url('/frame')}></iframe>",
        script="navigator.serviceWorker.register('/sw.js'); navigator.serviceWorker.ready.then(() => link('/ready'))",
    )

    result = crawl(public_site.url(), mode="plain", config="c.toml", max_depth=0)

    assert public_site.url("/ready") in result.links(public_site.url())
    assert public_site.asked("/hop") and site.visits == []
