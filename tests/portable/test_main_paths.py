"""One pass through each thing that differs between systems: processes, locks, file names, streams and the browser.

The workflow runs this folder on Linux, macOS and Windows, so nothing here may need a fork, a signal or a shell.
"""

import json
import sys
import threading
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from support.site import html, scripted

from render_crawler import crawl_sync

WORDS = "Wanderstiefel für große Füße, 靴"


@pytest.fixture(params=["static", "render"])
def mode(request):
    return request.param


def test_a_killed_crawl_holds_the_lock_only_while_it_lives_and_then_continues(site, cli, start, log, result, mode):
    is_asked, may_answer = threading.Event(), threading.Event()

    def slow_page(visit):
        is_asked.set()
        may_answer.wait(120)
        return html()

    site |= {"/": html("/slow", script=";"), "/slow": slow_page}
    arguments = (site.url(), "-o", log, "--mode", mode, "--timeout", 120)
    running = start(*arguments)
    assert is_asked.wait(120)

    assert "in use" in cli(*arguments, code=1).stderr
    assert json.loads(cli("status", log, "--json").stdout)["ok"] == 1
    running.kill()
    running.wait()
    may_answer.set()
    cli(*arguments)

    assert set(result().ok) == {"/", "/slow"}
    assert len(site.asked("/")) == 1


def test_a_folder_with_unusual_names_is_crawled_twice_and_exported(cli, mode):
    folder = Path("my site é")
    (folder / "größe").mkdir(parents=True)
    (folder / "index.html").write_text(html("größe/", head="<meta charset=utf-8>").body, "utf-8")
    page = html(title=WORDS, head="<meta charset=utf-8>", body=f"<main><p>{WORDS}</p></main>")
    (folder / "größe/index.html").write_text(page.body, "utf-8")

    for _ in range(2):
        cli(folder.resolve(), "-o", "site.jsonl", "--mode", mode, "--save", "markdown")
    cli("report", "site.jsonl", "--baseline", "site.prev.jsonl")

    assert WORDS in cli("export", "site.jsonl").stdout
    assert WORDS in Path("site.html").read_text("utf-8")
    assert any(WORDS in file.read_text("utf-8") for file in Path("site.files").rglob("*.md"))
    assert cli("export", "site.jsonl", "--baseline", "site.prev.jsonl").stdout == ""


def test_a_large_page_is_parsed_in_a_worker(site, mode):
    site["/"] = html(body=f"<main>{f'<p>{WORDS}</p>' * 20_000}</main>")

    (page,) = crawl_sync(site.url(), mode=mode, timeout=120)

    assert page.served.words >= 80_000


@pytest.mark.parametrize("browser_mode", ["render", "auto", "plain"])
def test_each_browser_mode_finds_a_link_that_a_script_makes(site, browser_mode):
    site |= {"/": scripted("/a"), "/a": html()}

    assert [page.url for page in crawl_sync(site.url(), mode=browser_mode)] == [site.url(), site.url("/a")]


async def test_an_agent_reads_a_page_in_a_browser(site):
    site["/"] = html(script=f"document.body.innerHTML = '<main><p>{WORDS}</p></main>'")
    server = StdioServerParameters(command=sys.executable, args=["-m", "render_crawler", "mcp", "--allow-private"])

    async with Client(server) as client:
        answer = await client.call_tool("get_page", {"url": site.url()})

    assert WORDS in answer.content[0].text
