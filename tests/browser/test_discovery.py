"""Ways in which a link can appear without a click. One crawl visits them all; each is then checked alone."""

import asyncio
import json
from functools import cache

import pytest
from browser.transports import on_both_transports
from browser.ways import BY_SCROLLING, FEED, TEXT, WAYS, import_against_a_timeout, site_of_all_ways
from support.results import Result, wait_until
from support.site import html, javascript, never, plain

from render_crawler import crawl_sync
from render_crawler._browser.page.script_calls import ScriptCalls


@pytest.fixture(scope="module")
def crawl_of_all_ways(tmp_path_factory):
    @cache
    def crawl(mode):
        site, log = site_of_all_ways(), tmp_path_factory.mktemp("ways") / "log.jsonl"
        # Plain tabs mostly wait, so many can run at once.
        tabs = 12 if mode == "plain" else None
        # A page with a ticker takes nearly the default timeout in plain mode, even on an idle machine.
        options = {"max_depth": 1, "mode": mode, "save": "markdown", "concurrency": tabs, "timeout": 120}
        for _ in crawl_sync(site.url(), output=log, **options):
            pass
        site.close()
        return site, Result(log, site.origin)

    return crawl


@pytest.fixture
def crawled(crawl_of_all_ways):
    return crawl_of_all_ways("render")


def links_and_main_text(site, result, path):
    markdown = (result.log.parent / result.pages[path].files["markdown"]).read_text()
    return {url for url, link in result.links(path).items() if link.rendered}, markdown.replace(site.origin, "")


@pytest.mark.parametrize("name", WAYS | BY_SCROLLING)
def test_a_fast_tab_gives_the_links_and_main_text_of_plain_mode(crawl_of_all_ways, name):
    path = f"/way/{name}"
    fast = links_and_main_text(*crawl_of_all_ways("render"), path)
    plain_mode = links_and_main_text(*crawl_of_all_ways("plain"), path)

    assert fast == plain_mode


@pytest.mark.parametrize("name", WAYS | BY_SCROLLING)
def test_the_link_is_found(crawled, name):
    _, result = crawled
    link = result.links(f"/way/{name}").get(f"/goal/{name}")

    assert link is not None, result.pages[f"/way/{name}"]
    assert (link.rendered, link.via) == (True, "scroll" if name in BY_SCROLLING else "anchor")
    assert result.pages[f"/way/{name}"].settled


def test_images_and_media_that_no_script_looks_at_are_not_downloaded(crawled):
    site, _ = crawled
    assert not site.requested & {"/unread.png", "/unread.mp4", "/a.mp4"}


def test_a_strict_content_security_policy_does_not_stop_the_reading(site, crawl):
    policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'"
    site["/"] = html(body="<script src=/app.js></script>", headers={"Content-Security-Policy": policy})
    site["/app.js"] = javascript(
        "setTimeout(() => { document.body.appendChild(document.createElement('a')).href = '/a' }, 900)"
    )

    assert list(crawl().links()) == ["/a"]


def test_long_timers_never_fire_early(site, crawl):
    site["/"] = html(
        script="setTimeout(() => location = '/expired', 9000); let idle = 0;"
        "setInterval(() => ++idle > 25 && link('/idle'), 1000); setTimeout(() => link('/a'), 5000)"
    )

    assert list(crawl().links()) == ["/a"]


def test_a_long_poll_is_given_up_and_the_page_counts_as_settled(site, crawl):
    site["/"] = html(body=TEXT, script="fetch('/poll'); setTimeout(() => link('/a'), 100)")
    site["/poll"] = never

    result = crawl()

    assert (list(result.links()), result.pages["/"].settled) == (["/a"], True)


def test_a_page_that_never_gets_what_it_seems_to_wait_for_is_not_settled(site, crawl):
    site |= {"/": html("/menu", body=TEXT, script="fetch('/content').then(() => link('/a'))"), "/content": never}

    assert crawl(max_depth=0).pages["/"].settled is False


def test_an_endless_feed_is_bounded(site, crawl):
    more = f"const more = () => {{ link('/item/' + document.links.length); {FEED} }}; more();"
    site["/"] = html(script=f"{more} onscroll = () => scrollY + 2000 > document.body.scrollHeight && more()")

    result = crawl(max_depth=0)

    assert 40 < len(result.links()) < 60
    assert result.pages["/"].settled


def test_wait_for_holds_the_reading_until_the_selector_matches(site, crawl):
    site["/"] = html(body=TEXT, script="setTimeout(() => link('/late').className = 'done', 5500)")

    assert list(crawl(wait_for="a.done", max_depth=0).links()) == ["/late"]


def test_a_selector_that_never_matches_leaves_the_page_unsettled(site, crawl):
    site["/"] = html("/a", script=";")

    page = crawl(wait_for="#never", timeout=4, max_depth=0).pages["/"]

    assert (page.outcome, page.settled, page.detail) == ("ok", False, "--wait-for #never never matched")


@on_both_transports
def test_hash_routes_are_pages_that_do_not_leak_into_each_other(site, crawl):
    views = {"": ["#/a", "#!/b", "#top"], "#/a": ["#/a?id=usage", "#/a#usage", "#/item?id=9"]}
    site["/"] = html(
        script="if (location.hash === '#/a') document.body.id = 'usage';"
        f"for (const href of {json.dumps(views)}[location.hash] ?? []) link(href)"
    )

    result = crawl(concurrency=1)

    assert result.ok == {"/", "/#/a", "/#!/b", "/#/item?id=9"}
    assert (list(result.links("/#/a")), result.links("/#!/b")) == (["/#/a", "/#/item?id=9"], {})


def test_an_app_shell_served_with_404_is_told_from_a_missing_page(site, crawl):
    shell = (
        "const text = { '/real': 'The real thing' }[location.pathname]; document.body.append(text ?? `No ${location}`)"
    )
    site |= {"/": html("/real", "/missing", "/file"), "/file": plain(status=404)}
    site.otherwise = html(script=shell, status=404)

    result = crawl()

    outcomes = {path: (page.outcome, page.status) for path, page in result.pages.items() if path != "/"}
    assert outcomes == {"/real": ("ok", 404), "/missing": ("http_error", 404), "/file": ("http_error", 404)}
    assert len(site.probes) == 1


def test_a_timeout_is_not_fast_forwarded_past_an_import_that_began_between_two_calls(site, crawl, monkeypatch):
    """On a busy machine, a timer runs in real time while the call to fast-forward it is still on its way."""
    fast_forward = ScriptCalls.fast_forward

    async def late_fast_forward(self):
        await asyncio.to_thread(wait_until, lambda: site.asked("/late.js"))
        return await fast_forward(self)

    monkeypatch.setattr(ScriptCalls, "fast_forward", late_fast_forward)
    site["/late.js"] = javascript("", pause=0.5)
    site["/"] = html(script=f"setTimeout(() => {import_against_a_timeout(4900)}.then(() => link('/found')), 500)")

    assert "/found" in crawl(max_pages=1).links()
