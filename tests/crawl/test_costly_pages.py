"""No page holds up the crawl, however long it would take to parse."""

import operator
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial

import psutil
import pytest
from support.results import wait_until
from support.site import html

from render_crawler import CrawlError
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._extract.small_pages import is_small_page
from render_crawler._model.loading import Failure
from render_crawler._policy.retries import is_shortage
from render_crawler._urls.identity import Identity
from render_crawler._workers import pool

# The parser takes many minutes over this.
ENDLESS = "<div>" * 500_000
TOO_LARGE_FOR_THE_LOOP = "<p>Some words" * 3_000
# It never ends, and lets no other thread or signal handler of its process run.
UNINTERRUPTIBLE = partial(sum, range(10**18))


@pytest.fixture
def workers():
    workers = pool.WorkerPool(timeout=60)
    yield workers
    workers.close()


def workers_of(pid):
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.NoSuchProcess):
            if "_workers" in " ".join(child.cmdline()):
                found.append(child)
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(("cores", "uses_a_worker"), [(1, False), (4, True)])
async def test_quick_calls_move_to_workers_once_they_keep_the_loop_busy(cores, uses_a_worker, monkeypatch):
    monkeypatch.setattr(pool, "usable_cores", lambda: cores)
    monkeypatch.setattr(pool, "_SECONDS_ON_THE_LOOP", 0)
    workers = pool.WorkerPool(timeout=60, beside_browser=False)
    try:
        first, second = [await workers.run(os.getpid, is_quick=True) for _ in range(2)]
    finally:
        workers.close()

    assert first == os.getpid() and (second != first) is uses_a_worker


def test_a_page_that_is_not_parsed_in_time_fails_alone(site, crawl):
    site |= {"/": html("/endless", "/a"), "/endless": html(body=ENDLESS), "/a": html()}
    earlier_workers = set(workers_of(os.getpid()))

    result = crawl(timeout=5, retries=0)

    page = result.pages["/endless"]
    assert (page.error, page.detail, page.loaded) == ("timeout", "not parsed within 5 s (--timeout)", "http")
    assert (result.ok, result.reason) == ({"/", "/a"}, "finished")
    wait_until(lambda: set(workers_of(os.getpid())) <= earlier_workers)


def test_a_worker_reads_a_page_for_a_script_without_a_main_guard(site, tmp_path):
    site |= {"/": html("/a?b=1&c=2", body=TOO_LARGE_FOR_THE_LOOP), "/a": html()}
    folder = tmp_path / "program"
    folder.mkdir()
    (tmp_path / "msgspec.py").write_text("raise SystemExit('imported from the current folder')")
    (folder / "script.py").write_text(
        "import render_crawler\n"
        f"for page in render_crawler.crawl_sync({site.url()!r}, mode='static', drop_param=['b']):\n"
        "    print(page.url)\n"
    )

    done = subprocess.run(
        [sys.executable, "-Walways::ResourceWarning", folder / "script.py"], capture_output=True, text=True
    )

    assert (done.stdout.split(), done.stderr) == ([site.url(), site.url("/a?c=2")], "")


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_other_pages_go_on_and_a_stop_leaves_no_worker(site, start, log, result, sent, code):
    def once_a_worker_is_busy(visit):
        wait_until(lambda: workers_of(crawling.pid))
        return html(body=TOO_LARGE_FOR_THE_LOOP)

    site |= {"/": html("/endless", "/a"), "/endless": html(body=ENDLESS), "/a": once_a_worker_is_busy}
    crawling = start(site.url(), "-o", log, "--mode", "static", "--timeout", 600)
    wait_until(lambda: "/a" in result().ok)
    workers = workers_of(crawling.pid)

    crawling.send_signal(sent)

    assert crawling.wait(30) == code
    assert workers and result().queued == {"/endless"}
    wait_until(lambda: not any(map(is_alive, workers)))


def test_a_signal_stops_a_crawl_whose_loop_is_stuck(site, start, crawl, log, result):
    site["/"] = html("/" + "a" * 100 + "!")
    crawling = start(site.url(), "-o", log, "--mode", "static", "--exclude", "/(a+)+$")
    wait_until(lambda: site.asked("/"))
    process = psutil.Process(crawling.pid)
    spent_before = process.cpu_times().user
    wait_until(lambda: process.cpu_times().user > spent_before + 0.3)

    crawling.terminate()

    assert crawling.wait(30) == 143
    assert result().queued == {"/"}
    assert log.read_text().endswith("}\n")
    resumed = crawl(mode="static")
    assert (resumed.ok, len(resumed.of("start"))) == ({"/"}, 2)


async def test_a_call_is_stopped_at_the_memory_limit(workers, monkeypatch):
    monkeypatch.setattr(pool, "PARSING_MEMORY_BYTES", 1)

    assert (await workers.run(UNINTERRUPTIBLE)).error == "too_large"


async def test_a_worker_that_dies_is_replaced_and_a_bug_is_raised(workers):
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await workers.run(partial(operator.truediv, 1, 0))
    crash = await workers.run(partial(os._exit, 1))

    assert isinstance(crash, Failure) and (crash.error, crash.fault) == ("crashed", "ours")
    assert await workers.run(partial(operator.add, 1, 2)) == 3


async def test_a_call_that_finds_no_memory_is_not_the_pages_fault(workers):
    assert is_shortage(await workers.run(partial(bytearray, 2**62)))


async def test_a_worker_that_cannot_start_is_not_the_pages_fault(workers, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "no number")

    with pytest.raises(CrawlError, match="Cannot start"):
        await workers.run(int)


@pytest.mark.parametrize(
    "markup",
    [
        "<b>" * 2_000,
        "<a " + "b " * 20_000,
        "<template SHADOWROOTMODE=open>",
        "<iframe srcdoc=a>",
        "<p>".encode("utf-16"),
    ],
    ids=["tags", "attributes", "shadow root", "srcdoc", "utf-16"],
)
def test_a_page_that_could_take_long_is_not_small(markup):
    assert is_small_page(html("/a", body="Some words " * 1_000).body, {"server": "nginx"})
    assert not is_small_page(markup, {})


def test_a_page_with_huge_headers_is_not_small():
    assert not is_small_page("<p>", {"x-robots-tag": "noindex," * 5_000})


def read(markup, extra):
    return extract(markup, "https://shop.test/", {}, side=Side.SERVED, identity=Identity(), extras=[extra])


def test_a_field_in_a_thousand_fieldsets_is_read():
    fields = "<fieldset>" * 1_500 + "<input name=a value=1><fieldset disabled><fieldset><input name=b>"

    assert list(read(f"<form>{fields}", Extra.FORM_LINKS).links) == ["https://shop.test/?a=1"]


def test_a_script_full_of_escaped_quotes_has_a_fingerprint():
    data = '{\\"a\\":\\"b\\"},' * 100_000

    one, other = (read(f"<script>show(`{data}`, '{name}')</script>", Extra.FINGERPRINT) for name in "ab")

    assert one.fingerprint == other.fingerprint


def test_a_page_whose_links_are_too_long_together_is_too_large(site, crawl):
    links = [f"?{number}" for number in range(1_000)]
    site |= {"/": html("/long"), "/long": html(*links, head=f"<base href=/{'a' * 20_000}>")}

    assert crawl().pages["/long"].error == "too_large"
