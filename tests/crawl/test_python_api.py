import asyncio
import signal
from contextlib import aclosing

import psutil
import pytest
from support.site import html, never, scripted

from render_crawler import CrawlError, crawl, crawl_sync


def browsers():
    return [child for child in psutil.Process().children(recursive=True) if child.status() != psutil.STATUS_ZOMBIE]


async def test_it_yields_pages_prints_nothing_and_leaves_nothing(site, tmp_path, capfd):
    site |= {"/": scripted("/a", "/gone", title="Home"), "/a": html()}
    handlers = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    (tmp_path / "playwright.config.toml").write_text("[crawl]\nmax_pages = 1")

    pages = [page async for page in crawl(site.url())]

    assert [(page.url, page.title) for page in pages] == [(site.url(), "Home"), (site.url("/a"), "A page")]
    assert capfd.readouterr() == ("", "") and [path.name for path in tmp_path.iterdir()] == ["playwright.config.toml"]
    assert handlers == (signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM))


async def test_breaking_out_cleans_up_and_only_new_pages_come_on_resuming(site, log, result):
    site["/"], site.otherwise = html(*(f"/p{n}" for n in range(40))), html()
    before = browsers()

    async with aclosing(crawl(site.url(), output=log, concurrency=2)) as pages:
        async for _ in pages:
            break

    assert (result().reason, browsers()) == ("interrupted", before)
    done = len(result().ok)
    assert len([page async for page in crawl(site.url(), output=log)]) == 41 - done


def test_a_break_at_the_end_of_asyncio_run_leaves_no_process(site, caplog):
    site["/"], site.otherwise = scripted("/a", "/b"), scripted()
    before = browsers()

    async def take_one_page():
        async for _ in crawl(site.url()):
            break

    asyncio.run(take_one_page())

    assert (browsers(), caplog.messages) == (before, [])


async def test_cancelling_cleans_up(site, log, result):
    site |= {"/": html(script="fetch('/wait')"), "/wait": never}
    before = browsers()
    task = asyncio.create_task(anext(crawl(site.url(), output=log)))
    while not site.asked("/wait"):
        await asyncio.sleep(0.02)

    task.cancel()
    await asyncio.gather(task, return_exceptions=True)

    assert (result().reason, result().queued, browsers()) == ("interrupted", {"/"}, before)


async def test_a_slow_caller_holds_the_crawl_back(site):
    site["/"], site.otherwise = html(*(f"/p{n}" for n in range(200))), html()

    async with aclosing(crawl(site.url(), mode="static", concurrency=2)) as pages:
        await anext(pages)
        await asyncio.sleep(1)

    assert len(site.visits) < 10


async def test_the_blocking_twin_works_inside_a_running_loop(site):
    site["/"] = html()

    assert [page.url for page in crawl_sync([site.url()], mode="static")] == [site.url()]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"max_page": 1}, "Did you mean max_pages"),
        ({"save": "screenshot"}, "output="),
        ({"mode": "static", "click": True}, "browser"),
    ],
)
def test_mistakes_are_raised_at_the_call(options, words):
    with pytest.raises(CrawlError, match=words):
        crawl("https://shop.test", **options)


def test_yielded_pages_hold_plain_text_as_the_log_does(site, log):
    site["/"] = html("/a")

    [page] = crawl_sync(site.url(), mode="static", output=log, save="html", max_pages=1)

    assert {type(value) for value in (page.outcome, page.loaded, page.links[0].via, *page.files)} == {str}
