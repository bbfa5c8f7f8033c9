"""However a caller leaves its loop, it has had every page once when it has resumed."""

import asyncio
import signal
import subprocess
import sys
from contextlib import aclosing, closing, suppress
from itertools import islice

import pytest
from support.results import wait_until
from support.site import html

from render_crawler import CrawlError, crawl, crawl_sync
from render_crawler._api.page_stream import PageStream

PATHS = ["/", *(f"/p{n}" for n in range(11))]


@pytest.fixture
def options(site, log):
    site["/"], site.otherwise = html(*PATHS), html()
    return {"url": site.url(), "output": log, "mode": "static", "concurrency": 4}


@pytest.fixture
def paths(site):
    return lambda pages: sorted(page.url.removeprefix(site.origin) for page in pages)


@pytest.mark.parametrize("taken", [1, 5, len(PATHS) - 1, len(PATHS)])
@pytest.mark.parametrize("max_pages", [None, len(PATHS)])
def test_a_break_and_a_resume_give_every_page_once(site, options, paths, result, taken, max_pages):
    with closing(crawl_sync(**options, max_pages=max_pages)) as pages:
        first = list(islice(pages, taken))
        wait_until(lambda: len(site.requested & set(PATHS)) >= min(taken + 2, len(PATHS)))

    assert paths([*first, *crawl_sync(**options, max_pages=max_pages)]) == sorted(PATHS)
    assert result().reason == "finished"


def test_max_pages_counts_what_the_caller_got(options, paths):
    first = list(islice(crawl_sync(**options, max_pages=6), 3))

    got = paths([*first, *crawl_sync(**options, max_pages=6)])

    assert len(got) == len(set(got)) == 6


def test_a_crawl_that_was_never_closed_gives_way_to_the_next(options, paths):
    left = crawl_sync(**options)
    first = list(islice(left, 3))

    assert paths([*first, *crawl_sync(**options)]) == sorted(PATHS)
    with pytest.raises(CrawlError, match="A later crawl has taken over"):
        next(left)


async def test_an_async_break_needs_no_aclosing(options, paths):
    async for page in crawl(**options):
        first = page
        break

    assert paths([first, *[page async for page in crawl(**options)]]) == sorted(PATHS)


async def test_a_page_that_is_recorded_as_its_caller_is_cancelled_comes_on_resuming(options, paths, monkeypatch):
    got = []
    recorded = PageStream.recorded

    def cancel_at_the_third_page(stream, records):
        recorded(stream, records)
        if len(got) == 2 and records[-1].type == "page":
            taking.cancel()

    async def take():
        async with aclosing(crawl(**options)) as pages:
            async for page in pages:
                got.append(page)

    with monkeypatch.context() as patch, suppress(asyncio.CancelledError):
        patch.setattr(PageStream, "recorded", cancel_at_the_third_page)
        taking = asyncio.create_task(take())
        await taking
    assert len(got) == 2
    await take()

    assert paths(got) == sorted(PATHS)


@pytest.mark.parametrize(
    ("ending", "code"),
    [("pass", 0), ("signal.raise_signal(signal.SIGKILL)", -signal.SIGKILL)],
    ids=["exit", "kill"],
)
def test_a_program_that_ends_with_its_generator_open_loses_no_page(site, options, paths, ending, code):
    program = f"""
import signal, time, render_crawler
pages = render_crawler.crawl_sync(**{options | {"output": str(options["output"])}!r})
print(next(pages).url, next(pages).url, flush=True)
time.sleep(0.2)
{ending}
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)

    first = [url.removeprefix(site.origin) for url in done.stdout.split()]
    assert (done.returncode, done.stderr) == (code, "")
    assert sorted(first + paths(crawl_sync(**options))) == sorted(PATHS)
