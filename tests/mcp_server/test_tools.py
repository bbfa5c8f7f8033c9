"""The tools, through one server that may reach loopback."""

import asyncio
import itertools
import re
import select
import threading

import pytest
import pytest_asyncio
from mcp_server.connection import running_server, until
from support.site import Answer, api, html, javascript, one_after_another, plain, redirect, scripted

pytestmark = pytest.mark.asyncio(loop_scope="module")

SHOW_NAME = "fetch('/item').then(r => r.json()).then(item => m.innerHTML = `<h1>${item.name}</h1><p>Boils water.`)"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(tmp_path_factory, environment):
    folder = tmp_path_factory.mktemp("mcp")
    (folder / "start").mkdir()
    # Any command that read this would stop.
    (folder / "start" / "playwright.config.toml").write_text("not TOML")
    async with running_server(["-m", "render_crawler", "mcp", "--allow-private"], folder, environment) as running:
        yield running


@pytest.fixture
def shop(site):
    site["/"] = html("/about", body="<main id=m></main><aside id=notes>Care notes</aside>", script=SHOW_NAME)
    site["/item"] = api({"name": "Kettle"})
    return site


async def test_the_tools_are_described(server):
    tools = {tool.name: tool for tool in (await server.client.list_tools()).tools}

    required = {name: tool.input_schema["required"] for name, tool in tools.items()}
    assert required == {
        "get_page": ["url"],
        "inspect_page": ["url"],
        "crawl_site": ["url"],
        "compare": ["log"],
        "why": ["log", "url"],
    }
    assert all(each["description"] for tool in tools.values() for each in tool.input_schema["properties"].values())


async def test_a_page_in_each_format(server, shop):
    markdown, notes, links, document = await asyncio.gather(
        server.ask("get_page", url=shop.url()),
        server.ask("get_page", url=shop.url(), content="#notes"),
        server.ask("get_page", url=shop.url(), format="links"),
        server.ask("get_page", url=shop.url(), format="html"),
    )

    assert markdown == f"URL: {shop.url()}\nTitle: A page\n\n# Kettle\n\nBoils water."
    assert notes.endswith("\n\nCare notes")
    assert links.endswith(f'\n\n{shop.url("/about")}  "on"')
    assert "<h1>Kettle</h1>" in document
    assert len(server.browsers()) == 1


async def test_all_parts_come_from_one_load(server, site):
    loads = itertools.count()

    def long_page(visit):
        load = next(loads)
        return html(body="".join(f"<p>Load {load}, line {line}: 日本語のテキスト</p>" for line in range(1500)))

    site["/"] = long_page
    parts = [await server.ask("get_page", url=site.url())]
    await server.ask("get_page", url=site.url())
    while more := re.search(r'cursor="(.*)"', parts[-1]):
        cursor = more[1]
        parts.append(await server.ask("get_page", url=site.url(), cursor=cursor))

    assert re.findall(r"Load (\d+), line (\d+): 日本語のテキスト", "".join(parts)) == [
        ("0", str(n)) for n in range(1500)
    ]
    assert len(parts) == 3 and all(len(part.encode()) < 25_000 for part in parts)
    assert "belongs to get_page" in await server.error("get_page", url=site.url("/other"), cursor=cursor)
    assert "has the parts" in await server.error("get_page", url=site.url(), cursor=f"{cursor}0")
    assert "Call again without it" in await server.error("get_page", url=site.url(), cursor="made:2")


async def test_nothing_of_one_call_reaches_the_next(server, site):
    script = "document.body.append(`${version} [${document.cookie}] [${localStorage.seen ?? ''}]`)"
    script += "; document.cookie = 'by=script'; localStorage.seen = 1"
    site["/"] = html(head="<script src=/app.js></script>", script=script, headers={"Set-Cookie": "s=1; HttpOnly"})
    cached = {"Cache-Control": "max-age=9999"}
    site["/app.js"] = one_after_another(*(javascript(f"version = '{v}'", headers=cached) for v in ("old", "new")))

    first = await server.ask("get_page", url=site.url())
    browsers = server.browsers()
    second = await server.ask("get_page", url=site.url())
    site.robots("Disallow: /")

    assert [text.replace("\\", "").splitlines()[-1] for text in (first, second)] == ["old [] []", "new [] []"]
    assert [visit.headers["Cookie"] for visit in site.asked("/")] == [None, None]
    assert "forbidden by robots.txt" in await server.error("get_page", url=site.url())
    assert server.browsers() == browsers


async def test_a_browser_that_dies_is_replaced(server, shop):
    await server.ask("get_page", url=shop.url())
    for browser in server.browsers():
        browser.kill()

    assert "# Kettle" in await server.ask("get_page", url=shop.url())


@pytest.mark.parametrize("tool", ["get_page", "crawl_site"])
async def test_a_cancelled_call_closes_its_page(server, site, tool):
    hung_up = threading.Event()

    def until_the_browser_hangs_up(visit):
        if select.select([visit.socket], [], [], 20)[0]:
            hung_up.set()

    site |= {"/": html("/next", script="fetch('/slow')"), "/slow": until_the_browser_hangs_up}
    call = asyncio.create_task(server.ask(tool, url=site.url()))
    await until(lambda: site.asked("/slow"))

    call.cancel()

    assert await asyncio.to_thread(hung_up.wait, 20)
    assert not site.asked("/next")


async def test_inspecting_names_the_request_that_the_page_needs(server, shop):
    assert "If /item gets no answer, the page loses 3 words." in await server.ask("inspect_page", url=shop.url())


async def test_a_crawl_and_the_questions_about_it(server, site):
    site |= {"/": scripted("/hidden", "/broken", "/old"), "/old": redirect("/hidden")}
    site["/hidden"] = html(title="Hidden", body="Boots", pause=0.7)
    progress = []

    async def note_progress(done, total, message):
        progress.append((done, total))

    answer = await server.ask("crawl_site", url=site.url(), progress=note_progress)
    log = re.search(r'log="(.*?)"', answer)[1]

    assert "The crawl finished." in answer and "1 of 2 pages cannot be found" in answer
    assert f'{site.url("/hidden")}  "Hidden"' in answer and f"{site.url('/broken')}  (status 404)" in answer
    assert progress[0] == (1, 50)
    overview = await server.ask("compare", log=log)
    assert "(broken_link)" in overview and "render-crawl" not in overview
    assert site.url("/broken") in await server.ask("compare", log=log, kind="broken_link")
    assert "broken_link" in await server.error("compare", log=log, kind="broken")
    assert f"already in {log})" in await server.ask("compare", log=log, baseline=log)
    assert "only with JavaScript" in await server.ask("why", log=log, url="/hidden")

    (real_log,) = server.temporary_folder.glob(f"*/{log}")
    (real_log.parent / "link").symlink_to(real_log)
    for name in (str(real_log), f"../{real_log.parent.name}/{log}", "link"):
        assert "No crawl of this server" in await server.error("why", log=name, url="/")
        assert "No crawl of this server" in await server.error("compare", log=log, baseline=name)
    assert [path.name for path in server.start_folder.iterdir()] == ["playwright.config.toml"]


async def test_a_crawl_has_a_page_limit_and_says_that_it_met_it(server, site):
    site["/"] = html(*(f"/{number}" for number in range(60)))
    site |= {f"/{number}": html(body=f"Page {'x' * number}") for number in range(60)}

    answer = await server.ask("crawl_site", url=site.url())

    assert "stopped at max_pages, with 11 known URLs unread" in answer
    assert len(answer.partition("Not read yet (up to 50):\n")[2].splitlines()) == 11


async def test_a_crawl_is_continued_by_the_name_of_its_log(server, site):
    site |= {"/": html("/a", "/b"), "/a": html(body="Boots"), "/b": html(body="Tents")}
    first = await server.ask("crawl_site", url=site.url(), max_pages=1)
    log = re.search(r'repeat the call with log="(.*?)" and a higher max_pages', first)[1]

    assert "Raise that" in await server.error("crawl_site", url=site.url(), log=log)
    assert "Pass that `url`" in await server.error("crawl_site", url=site.url("/a"), log=log)
    second = await server.ask("crawl_site", url=site.url(), log=log, max_pages=9)

    assert f"Log: {log}." in second and "The crawl finished." in second and "--" not in second
    assert [len(site.asked(path)) for path in ("/", "/a", "/b")] == [1, 1, 1]


async def test_a_continued_crawl_keeps_the_arguments_that_are_left_out(server, site):
    site |= {"/docs/": html("/docs/a", "/shop"), "/docs/a": html(body="Boots"), "/shop": html(body="Tents")}
    site |= {"/sitemap.xml": plain(site.url("/docs/listed")), "/docs/listed": html(body="Maps")}
    url = site.url("/docs/")
    first = await server.ask("crawl_site", url=url, max_pages=1, scope="prefix", sitemaps=True)
    log = re.search(r'log="(.*?)"', first)[1]

    assert "The crawl finished." in await server.ask("crawl_site", url=url, log=log, max_pages=9)
    assert not site.asked("/shop")
    assert site.url("/docs/listed") in await server.ask("compare", log=log, kind="orphan")

    await server.ask("crawl_site", url=url, log=log, scope="origin")
    assert site.asked("/shop")


async def test_a_continued_crawl_that_ends_in_an_error_still_gives_its_pages(server, site):
    site |= {"/": html("/a", title="Home"), "/a": html(body="Boots")}
    log = re.search(r'log="(.*?)"', await server.ask("crawl_site", url=site.url(), max_pages=1))[1]
    site["/robots.txt"] = plain(status=429, headers={"Retry-After": "9999"})

    answer = await server.ask("crawl_site", url=site.url(), log=log, max_pages=9)

    assert "Incomplete" in answer and f'{site.url()}  "Home"' in answer
    assert f'To continue, repeat the call with log="{log}".' in answer and "command" not in answer


async def test_text_and_json_are_given_as_they_are(server, site):
    site |= {"/old": redirect("/api/item"), "/api/item": api({"name": "Kettle"}), "/api/secret": api({})}
    site["/notes.txt"] = Answer("Grüße".encode("latin-1"), content_type="text/plain; charset=iso-8859-1")
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /api/secret")

    item = await server.ask("get_page", url=site.url("/old"))

    assert item.startswith(f"URL: {site.url('/api/item')}\n") and item.endswith('\n\n{"name": "Kettle"}')
    assert (await server.ask("get_page", url=site.url("/notes.txt"))).endswith("\n\nGrüße")
    assert (await server.ask("get_page", url=site.url("/robots.txt"))).endswith("Disallow: /api/secret")
    assert "forbidden by robots.txt" in await server.error("get_page", url=site.url("/api/secret"))
    assert not site.asked("/api/secret")


async def test_a_long_text_comes_in_parts_and_says_where_it_is_cut(server, site):
    site["/long.txt"] = plain("A line of text.\n" * 200_000)

    first = await server.ask("get_page", url=site.url("/long.txt"))

    assert "Only its first 2 MB" in first and "Part 1 of 88" in first


async def test_the_overview_counts_advice_and_says_why_a_bot_misses_pages(server, site):
    site |= {"/": html("/a", body="Welcome"), "/a": html(title="", body="Boots")}
    site["/robots.txt"] = plain("User-agent: GPTBot\nDisallow: /a\n")
    log = re.search(r'log="(.*?)"', await server.ask("crawl_site", url=site.url()))[1]

    overview = await server.ask("compare", log=log)

    assert "title_missing" in overview and '"Disallow: /a"' in overview


async def test_the_first_part_says_where_the_sections_are(server, site):
    filler = "<p>" + "Some words. " * 1500
    site["/"] = html(body=f"<main><h1>Guide</h1>{filler * 2}<pre># A comment</pre><h2>Submodules</h2>{filler}</main>")

    first = await server.ask("get_page", url=site.url())
    cursor, titles = re.search(r"by cursor:\n  (\S+)  (.*)", first).groups()

    assert titles == "Submodules"
    assert "## Submodules" in await server.ask("get_page", url=site.url(), cursor=cursor)


async def test_mistakes_are_errors_with_the_remedy(server, site):
    site["/notes.pdf"] = Answer("%PDF-1.4", content_type="application/pdf")
    (server.temporary_folder / "index.html").write_text("A local page")
    for url in (str(server.temporary_folder), ".", (server.temporary_folder / "index.html").as_uri(), "example.com"):
        for tool in ("get_page", "inspect_page", "crawl_site"):
            assert "is not a web address" in await server.error(tool, url=url)
    assert "status 404" in await server.error("get_page", url=site.url())
    assert "status 404" in await server.error("crawl_site", url=site.url())
    assert "is not HTML" in await server.error("get_page", url=site.url("/notes.pdf"))
    assert "`content` needs a CSS selector" in await server.error("get_page", url=site.url(), content="[[")
    assert "It takes: url, max_pages" in await server.error("crawl_site", url=site.url(), depth=1)
