import json
import sys
import threading
import urllib.request

import pytest
from browser.transports import on_both_transports, transport, using  # noqa: F401
from cluster.nodes import Program, free_port, is_listening
from support.results import wait_until
from support.site import scripted

from render_crawler import CrawlError
from render_crawler._browser.process.launch import candidate_executables
from render_crawler._browser.process.playwright_browser import begin_lookup
from render_crawler._model.settings import BrowserSettings


@pytest.fixture(scope="module")
def executable():
    return next(candidate_executables(begin_lookup().result(), BrowserSettings()))


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def new_browser(executable, port, tmp_path):
    profiles = (tmp_path / f"profile{n}" for n in range(9))
    flags = "--headless", "--no-sandbox", "--disable-background-networking", f"--remote-debugging-port={port}"
    return lambda: Program(executable, *flags, f"--user-data-dir={next(profiles)}", "data:text/html,mine")


def ask(port, path):
    wait_until(lambda: is_listening(port))
    with urllib.request.urlopen(f"http://127.0.0.1:{port}{path}") as answer:
        return json.load(answer)


@pytest.mark.parametrize("scheme", ["http", "ws"])
@on_both_transports
def test_a_browser_is_used_over_cdp_and_left_as_found(scheme, new_browser, port, site, crawl):
    site["/"], site["/a"] = scripted("/a"), scripted()
    with new_browser():
        addresses = {"http": f"http://127.0.0.1:{port}", "ws": ask(port, "/json/version")["webSocketDebuggerUrl"]}

        assert crawl(browser_url=addresses[scheme]).ok == {"/", "/a"}
        assert [tab["url"] for tab in ask(port, "/json") if tab["type"] == "page"] == ["data:text/html,mine"]


@on_both_transports
def test_a_playwright_server_is_used(executable, port, site, crawl, tmp_path):
    site["/"], site["/a"] = scripted("/a"), scripted()
    config = {"executablePath": executable, "host": "127.0.0.1", "port": port, "wsPath": "/secret"}
    (tmp_path / "server.json").write_text(json.dumps(config))
    with Program(sys.executable, "-m", "playwright", "launch-server", "--browser=chromium", "--config=server.json"):
        wait_until(lambda: is_listening(port))

        found = crawl(browser_url=f"ws://127.0.0.1:{port}/secret")

    assert found.ok == {"/", "/a"}
    assert "secret" not in found.log.read_text()


def test_a_playwright_server_without_a_browser_is_told_from_a_dead_one(port, crawl, tmp_path):
    server = sys.executable, "-m", "playwright", "run-server", "--host=127.0.0.1", f"--port={port}"
    with Program(*server, PLAYWRIGHT_BROWSERS_PATH=str(tmp_path)):
        wait_until(lambda: is_listening(port))

        with pytest.raises(CrawlError, match=f"The Playwright server at ws://127.0.0.1:{port} has no browser"):
            crawl(browser_url=f"ws://127.0.0.1:{port}/")


@on_both_transports
def test_a_dropped_browser_is_connected_to_again(new_browser, port, site, start, log, result):
    replaced = threading.Event()
    site["/"] = scripted("/a", script="document.cookie = 'kept=1'")
    site["/a"] = scripted(script="fetch('/slow').then(() => link('/b'))")
    site["/slow"] = lambda visit: replaced.wait(100) and scripted()
    site["/b"] = scripted()
    with new_browser():
        wait_until(lambda: is_listening(port))
        process = start(site.url(), "--browser-url", f"http://127.0.0.1:{port}", "--retries", 0, "-o", log)
        wait_until(lambda: site.asked("/slow"))
    replaced.set()
    with new_browser():
        said = process.communicate(timeout=100)[1]

    assert "connecting again" in said
    assert (process.returncode, result().order, result().ok) == (0, ["/", "/a", "/b"], {"/", "/a", "/b"})
    assert site.asked("/slow")[-1].headers["Cookie"] == "kept=1"


def test_an_address_without_a_browser_is_named_without_its_token(port, crawl):
    with pytest.raises(CrawlError, match=rf"^Cannot reach a browser at ws://127.0.0.1:{port}\. "):
        crawl(browser_url=f"ws://127.0.0.1:{port}/?token=secret")


def test_a_remote_browser_without_the_relay_cannot_take_two_proxies(new_browser, port, site, crawl, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.origin)
    monkeypatch.setenv("HTTPS_PROXY", site.origin.replace("127.0.0.1", "localhost"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with new_browser(), using("pages"):
        wait_until(lambda: is_listening(port))

        with pytest.raises(CrawlError, match="different proxies for http and https"):
            crawl(browser_url=f"http://127.0.0.1:{port}")
