"""Checks on one real cluster, in order: the last ones take it apart. test_on_ray.py runs them in a namespace."""

import fcntl
import json
import logging
import os
import secrets
import signal
import socket
import struct
import sys
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from cluster.nodes import Node, descendants, free_port, is_alive
from support.results import wait_until
from support.site import api, html, redirect, scripted

from render_crawler import CrawlError, crawl_sync
from render_crawler._cluster import watchdog
from render_crawler._cluster.loader import ClusterLoader
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.loading import Job
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings
from render_crawler._model.version import __version__

SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41


@pytest.fixture(scope="module", autouse=True)
def _only_loopback():
    others = [name for name, interface in psutil.net_if_stats().items() if interface.isup and name != "lo"]
    assert not others, "Ray may run only in a network namespace of its own: run test_on_ray.py"
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP_AND_RUNNING))
    os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(16), RAY_USAGE_STATS_ENABLED="0")


@pytest.fixture(scope="module")
def cluster():
    port = free_port()
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True))
        # For logging_loader.py.
        environment = {"PYTHONPATH": str(Path(__file__).parent)}
        head = stack.enter_context(
            Node("--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={scratch}", **environment)
        )
        second = stack.enter_context(Node(f"--address=127.0.0.1:{port}", **environment))
        yield SimpleNamespace(address=f"127.0.0.1:{port}", head=head, second=second)


def fan_out(site, count, leaf):
    paths = [f"/p{n}" for n in range(count)]
    site["/"], site.otherwise = scripted(*paths), leaf
    return paths


def endless(site):
    site.otherwise = lambda visit: scripted(f"/p{len(site.visits)}", pause=0.1)


def test_ctrl_c_leaves_nothing_of_a_local_cluster(site, start, log, result):
    endless(site)
    process = start(site.url(), "--ray", "local", "--no-traps", "-o", log)
    wait_until(lambda: len(site.visits) > 4)
    started = descendants(process.pid)
    scratch = descendants(process.pid, "_cluster.driver")[0].cwd()
    (raylet,) = descendants(process.pid, "raylet/raylet ")
    listening = {c.laddr.ip for p in started if is_alive(p) for c in p.net_connections() if c.status == "LISTEN"}
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert raylet.environ()["RAY_AUTH_TOKEN"] != os.environ["RAY_AUTH_TOKEN"]

    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]

    assert process.returncode == 130 and result().ok
    assert "ray" not in said.replace(str(log), "").lower()
    wait_until(lambda: not any(map(is_alive, started)))
    assert not os.path.exists(scratch)


async def test_debug_lines_of_workers_reach_the_coordinator(cluster, site, caplog, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    caplog.set_level(logging.DEBUG, logger="render_crawler")
    settings = Settings(Options(ray=cluster.address), seeds=(site.url(),))
    fetcher = Fetcher(settings, print)

    loader = await ClusterLoader.start(settings, fetcher, print, renderer="logging_loader:LoggingLoader")
    try:
        await loader.load(Job(url=site.url()))
    finally:
        await loader.close()
        await fetcher.close()

    assert set(caplog.record_tuples) == {
        ("render_crawler.stand_in", logging.DEBUG, "starting"),
        ("render_crawler.stand_in", logging.DEBUG, f"{site.url()}: waited for 100% of ?"),
    }


def test_a_local_crawl_continues_with_clicks_and_files(cluster, site, crawl, log, capfd):
    button = "<button onclick=\"link('/revealed')\">More</button>"
    body = button + '<script type=application/ld+json>{"@type": "Product"}</script><img src=/gone.png>'
    paths = fan_out(site, 4, scripted(body=body, script="document.title = 'Drawn ' + location.pathname"))
    assert crawl(click=True, max_pages=1).ok == {"/"}
    before = dict(os.environ), signal.getsignal(signal.SIGTERM), sys.excepthook

    found = crawl(click=True, save="html,screenshot", check="assets", ray=cluster.address)

    assert sorted(found.order) == ["/", *paths, "/revealed"]
    for path in paths:
        assert found.links(path)["/revealed"].via == "click"
        assert found.pages[path].live.structured_data == [{"@type": "Product"}]
        assert site.url("/gone.png") in [asset.url for asset in found.pages[path].audit.assets]
        files = found.pages[path].files
        assert f"<title>Drawn {path}</title>" in (log.parent / files["html"]).read_text()
        assert (log.parent / files["screenshot"]).read_bytes().startswith(b"\x89PNG")
    assert (dict(os.environ), signal.getsignal(signal.SIGTERM), sys.excepthook) == before
    assert capfd.readouterr() == ("", "")
    assert not cluster.head.renders and not cluster.second.renders


def test_workers_share_one_session(cluster, site, crawl, tmp_path):
    def cookies(visit):
        return set((visit.headers["Cookie"] or "").split("; "))

    paths = [f"/p{n}" for n in range(4)]
    home = scripted(*paths, script="document.cookie = 'script=3'; document.cookie = 'stale=; max-age=0'")
    site["/"] = lambda visit: home if "gate=2" in cookies(visit) else redirect("/gate")
    site["/gate"] = redirect("/", Set_Cookie="gate=2; Path=/")
    site["/api"] = api()
    site.update(dict.fromkeys(paths, html(script="fetch('/api'); document.title = localStorage.user")))
    saved = [{"name": name, "value": "1", "domain": "127.0.0.1", "path": "/"} for name in ("session", "stale")]
    storage = [{"origin": site.origin, "localStorage": [{"name": "user", "value": "Ada"}]}]
    (tmp_path / "state.json").write_text(json.dumps({"cookies": saved, "origins": storage}))

    # One page at a time, so that the two workers take turns.
    found = crawl(ray=cluster.address, storage_state="state.json", header="X-Key: k", concurrency=1)

    assert found.ok == {"/", *paths}
    assert [found.pages[path].title for path in paths] == ["Ada"] * 4
    later = [visit for visit in site.visits if visit.path in (*paths, "/api")]
    assert [(cookies(v), v.headers["X-Key"]) for v in later] == [({"session=1", "gate=2", "script=3"}, "k")] * 8


def test_auto_mode_takes_its_shortcuts(cluster, site, crawl):
    paths = fan_out(site, 50, html("/", script="void 0"))

    found = crawl(ray=cluster.address, mode="auto", concurrency=2)

    assert sorted(found.order) == sorted(["/", *paths])
    assert {found.pages[path].loaded for path in paths} == {"browser", "http"}


def test_a_mistake_found_by_a_worker_is_the_users_error(cluster, site, cli):
    site["/"] = scripted()

    said = cli(site.url(), "--ray", cluster.address, "--wait-for", "a[", code=2).stderr

    assert "Error: --wait-for needs a CSS selector" in said


def test_a_wrong_token_or_python_is_named(cluster, site, cli, tmp_path):
    def refusal(**environment):
        return cli(site.url(), "--ray", cluster.address, code=1, env=os.environ | environment).stderr

    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nif 'render_crawler._cluster.driver' in sys.orig_argv: import ray; ray.__version__ = '2.0.0'"
    )

    assert f"at {cluster.address}: its token is missing here or differs" in refusal(RAY_AUTH_TOKEN="other")
    assert "but this is Ray 2.0.0 on Python 3." in refusal(PYTHONPATH=str(tmp_path))


def test_nodes_may_die_and_join(cluster, site, start, log, result):
    released, held = threading.Event(), set()

    def leaf(visit):
        held.add(visit.path)
        released.wait(100)
        return scripted("/")

    paths = fan_out(site, 20, leaf)
    process = start(site.url(), "--ray", cluster.address, "--retries", 0, "--timeout", 100, "-o", log)
    # A worker with one core takes three pages, so both are full, and only a new one can ask for more.
    wait_until(lambda: len(held) == 6)
    cluster.second.kill()
    with Node(f"--address={cluster.address}") as third:
        wait_until(lambda: len(held) == 9)
        released.set()
        wait_until(lambda: third.renders)
        said = process.communicate(timeout=100)[1]

    assert process.returncode == 0, said
    assert "A worker on 127.0.0.1 was lost" in said
    assert any(len(site.asked(path)) == 2 for path in paths)
    assert sorted(result().order) == sorted(["/", *paths])
    assert all(set(result().links(path)) == {"/"} for path in paths)


def test_a_dead_head_ends_the_crawl_and_its_browsers(cluster, site, log, result, monkeypatch):
    endless(site)
    pages = crawl_sync(site.url(), output=log, ray=cluster.address, no_traps=True)
    next(pages)
    monkeypatch.setattr(watchdog, "SILENT_SECONDS", 3)
    cluster.head.running("gcs/gcs_server ")[0].kill()

    with pytest.raises(CrawlError, match=f"The head of the Ray cluster at {cluster.address} has stopped answering"):
        list(pages)

    assert result().reason == "error"
    assert {page.outcome for page in result().pages.values()} == {"ok"}
    wait_until(lambda: not cluster.head.renders)


def test_a_node_that_cannot_render_is_named(site, cli, log, tmp_path):
    port, packages = free_port(), tmp_path / "packages"
    model = packages / "render_crawler" / "_model"
    packages.mkdir()

    def refusal():
        said = cli(site.url(), "--ray", f"127.0.0.1:{port}", "-o", log, code=1).stderr
        assert said.startswith(f"Error: On node 127.0.0.1 of the Ray cluster at 127.0.0.1:{port}")
        assert not log.exists()
        return " ".join(said.split())

    with (
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as scratch,
        Node(
            *("--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={scratch}"),
            PYTHONPATH=str(packages),
            RENDER_CRAWL_BROWSER="/no/browser",
        ),
    ):
        assert "The browser /no/browser does not exist" in refusal()
        model.mkdir(parents=True)
        (model.parent / "__init__.py").touch()
        assert "render-crawl is not installed" in refusal()
        (model / "version.py").write_text("__version__ = '0.0.1'")
        assert f"render-crawl is version 0.0.1, not {__version__}" in refusal()


def test_an_address_that_leads_nowhere_is_refused(site, cli):
    address = f"127.0.0.1:{free_port()}"

    assert f"No Ray head answers at {address}" in cli(site.url(), "--ray", address, code=1).stderr
    assert "--ray takes HOST:PORT" in cli(site.url(), "--ray", "ray://127.0.0.1:10001", code=2).stderr
