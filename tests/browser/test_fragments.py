"""Routes such as `#Alpha`, and the many fragments that are none."""

import pytest
from support.results import Result
from support.site import Site, html, redirect

from render_crawler import crawl_sync

VIEWS = "const views = { '': 'Welcome', Alpha: 'The first', 'Caf%C3%A9': 'The second' }; const name = () => location.hash.slice(1);"
MENU = "<nav><a href=#Alpha>A</a><a href=#dead>D</a><a href=#Café>C</a></nav><main id=m></main>"
PROSE = "<p>This paragraph stays the same, whatever the fragment is.</p>" * 3
BOTH = ["#Alpha", "#Caf%C3%A9"]


def wiki(draw, body=MENU):
    return html(body=body, script=f"{VIEWS} (onhashchange = () => {{ {draw} }})()")


# Each: the page, and its routes.
PAGES = {
    "falls-back-home": (wiki("m.textContent = views[name()] ?? views['']"), BOTH),
    "says-not-found": (wiki("m.textContent = views[name()] ?? 'No such page'"), BOTH),
    "ignores-the-unknown": (wiki("if (name() && views[name()]) m.textContent = views[name()]"), BOTH),
    "ignores-home": (wiki("if (name()) m.textContent = views[name()] ?? 'No such page'", "<a href=#Alpha>A</a><a href=#dead>D</a><main id=m></main>"), ["#Alpha"]),
    "adds-to-a-story": (wiki("if (views[name()] && !m.textContent.includes(views[name()])) m.append(views[name()])"), BOTH),
    "only-on-change": (html(body=MENU, script=f"{VIEWS} m.textContent = views['']; onhashchange = () => m.textContent = views[name()] ?? views['']"), BOTH),
    "only-on-load": (html(body=MENU, script=f"{VIEWS} m.textContent = views[name()] ?? views['']; document.onclick = () => {{}}"), BOTH),
    "only-on-load-without-handlers": (html(body=MENU, script=f"{VIEWS} m.textContent = views[name()] ?? views['']"), BOTH),
    "polls": (html(body=MENU, script=f"{VIEWS} m.textContent = views['']; let at = ''; setInterval(() => {{ if (at != name()) m.textContent = views[at = name()] ?? views[''] }}, 200)"), BOTH),
    "polls-openly": (html(body=MENU, script=f"{VIEWS} m.textContent = views['']; setInterval(() => m.textContent = views[location.hash.slice(1)] ?? views[''], 200)"), BOTH),
    "echoes": (wiki("q.textContent = 'You are at ' + decodeURI(location.hash)", f"<main>{PROSE}<p id=q></p><a href=#x1>1</a><a href=#é>2</a></main>"), []),
    "names-what-it-lacks": (wiki("m.textContent = views[name()] ?? `No page is called ${name()}`", MENU.replace("<main id=m>", f"<main>{PROSE}<p id=m>")), BOTH),
    "places": (
        wiki("m.textContent = 'At ' + location.hash", "<a href=#>1</a><a href=#top>2</a><a href=#:~:text=a>3</a><a href=#old>4</a><a href=#é>5</a><a name=old></a><p id=é></p><main id=m></main>"),
        [],
    ),
    "tabs": (wiki("p.className = name()", "<a href=#one>1</a><style>.one i{display:none}</style><main><p id=p>Text <i>more</i></main>"), []),
    "dialog": (wiki("d.textContent = name() && 'Sign in'", "<a href=#enter>1</a><p>A page with some text of its own</p><div id=d style=position:fixed></div>"), []),
    "clock": (html(body="<a href=#nowhere>1</a><main id=m></main>", script="setInterval(() => m.textContent = Math.random(), 5); onhashchange = () => {}"), []),
}  # fmt: skip
UNLISTED = wiki("m.textContent = views[name()] ?? views['']", "<main id=m></main><p id=place></p>")


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    site, log = Site(), tmp_path_factory.mktemp("fragments") / "log.jsonl"
    site["/"] = html(*(f"/{name}" for name in PAGES), "/linked#Alpha", "/linked#place", "/linked#dead", "/old#Alpha")
    site |= {f"/{name}": page for name, (page, _) in PAGES.items()}
    site |= {"/linked": UNLISTED, "/start": UNLISTED, "/old": redirect("/moved"), "/moved": UNLISTED}
    for _ in crawl_sync([site.url(), site.url("/start#Alpha"), site.url("/start#place")], output=log):
        pass
    yield Result(log, site.origin)
    site.close()


def routes_of(path, result):
    return sorted(url.removeprefix(path) for url in result.ok if url.startswith(f"{path}#"))


@pytest.mark.parametrize("name", PAGES)
def test_only_a_fragment_that_changes_the_main_content_is_a_page(crawled, name):
    assert routes_of(f"/{name}", crawled) == PAGES[name][1]


@pytest.mark.parametrize("name", ["falls-back-home", "only-on-change", "only-on-load"])
def test_a_route_is_read_with_its_own_view(crawled, name):
    home, route = crawled.pages[f"/{name}"], crawled.pages[f"/{name}#Alpha"]

    assert (route.live.words - home.live.words, route.final_url) == (1, None)


@pytest.mark.parametrize(("path", "parent", "depth"), [("/linked", "/", 1), ("/moved", "/", 1), ("/start", None, 0)])
def test_a_route_is_found_by_whoever_names_it(crawled, cli, path, parent, depth):
    page = crawled.pages[f"{path}#Alpha"]

    assert routes_of(path, crawled) == ["#Alpha"]
    assert (page.parent and crawled.short(page.parent), page.depth) == (parent, depth)
    assert ("only with JavaScript" if parent else "It is a start URL") in cli(
        "why", crawled.log, f"{path}#Alpha"
    ).stdout


def test_a_resumed_crawl_tries_the_fragments_of_earlier_and_later_pages(site, crawl):
    site |= {"/": html("/wiki#Alpha"), "/late": html("/wiki#Café")}
    site["/wiki"] = wiki("m.innerHTML = views[name()] + '<a href=/late>on</a>'", "<main id=m></main>")
    crawl(max_pages=1)

    assert crawl().ok == {"/", "/late", "/wiki", "/wiki#Alpha", "/wiki#Caf%C3%A9"}
