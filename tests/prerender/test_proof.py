"""Apps that do not start well on a finished page."""

import re
from pathlib import Path

import pytest
from prerender.builds import MOUNT_AND_SCRIPT, build, read_files, write_files

from render_crawler import read_log

TWO_VIEWS = {"/a": "show('Aa')"}
RESTORED_MOUNT = r'<!--prerendered "\u003cdiv id=\"app\"'
CLICKS_ARE_ROUTED = """
    document.onclick = (event) => {
        event.preventDefault();
        history.pushState(null, '', event.target.href);
        route();
    };
"""
NEED_THE_WHOLE_SHELL = {
    "appends": {"draw": "app.insertAdjacentHTML('beforeend', html)"},
    "logs a hydration error": {"start": "if (app.firstChild) console.error('Hydration failed'); route()"},
    "hydrates its random numbers": {
        "draw": """const next = html.replace('<h1>', `<h1 id=${Math.random()}>`);
                   if (app.firstChild && app.innerHTML !== next) reportError('mismatch');
                   app.innerHTML = next"""
    },
    "counts its scripts": {"start": "if (app.firstChild || document.scripts[1]) reportError('mismatch'); route()"},
    "takes a style sheet for its own": {
        "start": "const old = document.querySelector('link'); old ? old.remove() : "
        "add(document.head, 'link', {rel: 'stylesheet', href: '/widget.js'}); route()"
    },
    "stays dead": {"start": "if (!app.firstChild) route().then?.(() => app.firstChild.onclick = () => {})"},
    "keeps the first view": {
        "draw": """if (window.view) view.remove(); else if (app.firstChild) return void (window.view = add(app, 'div'));
                   window.view = add(app, 'div', {innerHTML: html})""",
        "start": f"{CLICKS_ARE_ROUTED} route()",
    },
    "marks a field as set up": {
        "body": f"<input id=search>{MOUNT_AND_SCRIPT}",
        "start": "if (!search.dataset.ready) search.dataset.ready = search.oninput = () => {}; route()",
    },
    "loads a widget once": {"start": "if (!app.firstChild) add(document.head, 'script', {src: '/widget.js'}); route()"},
    "styles one route": {"start": "if (location.pathname == '/') add(document.head, 'style').append('b {}'); route()"},
    "is a module": {
        "draw": "app.insertAdjacentHTML('beforeend', html)",
        "head": "<script type=module src=/app.js></script>",
        "body": '<div id="app"></div>',
    },
}


def page(name):
    return Path("out", name).read_text("utf-8")


def live_pages(cli):
    cli("./out", "--spa", "--save", "html")
    pages = (record for record in read_log("out.jsonl") if record.type == "page")
    return {record.title: (record.js_errors, Path(record.files["html"]).read_text("utf-8")) for record in pages}


@pytest.mark.parametrize("name", NEED_THE_WHOLE_SHELL)
def test_the_shell_is_put_back_for_an_app_that(name, cli):
    views = TWO_VIEWS | {"/": "show('Home', linksTo(['/a']))"}
    build(views, **NEED_THE_WHOLE_SHELL[name])
    write_files("dist", {"widget.js": ""})

    done = cli("prerender", "dist", "-o", "out")

    assert RESTORED_MOUNT in page("index.html") and "<h1" in page("index.html")
    assert done.stdout.endswith("2 of 2 pages needed JavaScript; now 0.\n")


def test_the_content_stays_where_only_what_is_around_it_would_double(cli):
    start = """
        add(document.head, 'link', {rel: 'canonical', href: location.href});
        add(document.body, 'div', {textContent: 'A dialog'});
        document.querySelector('#spinner').remove();
        route();
    """
    build(TWO_VIEWS, start=start, body=f"<p id=spinner>One moment</p>{MOUNT_AND_SCRIPT}")

    done = cli("prerender", "dist", "-o", "out")

    errors, live = live_pages(cli)["Aa"]
    assert RESTORED_MOUNT not in page("a.html") and '<link rel="canonical" href="/a">' in page("a.html")
    assert (errors, live.count("A dialog"), live.count("canonical"), live.count("One moment")) == ([], 1, 1, 0)
    assert "Give --base-url" in done.stdout


def test_the_shell_comes_back_in_its_own_order(cli):
    body = "<header>Top</header><!--$--><script>document.currentScript.remove()</script><footer>End</footer>"
    body += "<script type=module src=/app.js></script>"
    start = """
        const names = [...document.body.childNodes].map((node) => node.nodeName).join(' ');
        if (!names.startsWith('HEADER #comment FOOTER')) reportError('mismatch');
        for (const part of document.querySelectorAll('header, footer')) part.className = 'started';
        document.querySelector('header').nextSibling.remove();
        route();
    """
    build({}, body=body, start=start, draw="document.querySelector('header').insertAdjacentHTML('afterend', html)")

    cli("prerender", "dist", "-o", "out")

    assert "<h1>Home" in page("index.html")


def test_a_small_inline_script_does_not_take_the_content_away_before_the_app_has_arrived(cli):
    helper = "<script>document.querySelector('link').media = 'all'</script>"
    body = f'<div id="app"></div><script type=module src=/app.js></script>{helper}'
    build({}, head="<link rel=stylesheet href=/a.css media=print>", body=body, draw="app.innerHTML += html")
    write_files("dist", {"a.css": ""})

    cli("prerender", "dist", "-o", "out")

    assert re.findall('<script[^>]*src="/prerender-', page("index.html")) == ['<script type="module" src="/prerender-']
    assert 'media="all"' in live_pages(cli)["Home"][1]


def test_an_async_app_cannot_start_before_the_shell_is_back(cli):
    start = "if (document.readyState == 'loading') addEventListener('DOMContentLoaded', begin); else begin()"
    build({}, head="<script async src=/start.js></script>", body='<div id="app"></div>', draw="app.innerHTML += html")
    write_files("dist", {"start.js": f"const begin = () => import('/app.js'); {start}"})

    cli("prerender", "dist", "-o", "out")

    assert re.findall(r'<h1>|"/(?:prerender|start)', page("index.html")) == ["<h1>", '"/prerender', '"/start']


def test_content_that_the_app_adds_behind_its_script_is_gone_before_that_runs(cli):
    draw = "document.body.insertAdjacentHTML('beforeend', html)"
    build({}, draw=draw, start="if (document.querySelector('main')) reportError('mismatch'); route()")

    cli("prerender", "dist", "-o", "out")

    assert re.findall(r'<h1>|"/(?:prerender|app)', page("index.html")) == ["<h1>", '"/prerender', '"/app']


def test_what_the_app_notes_about_the_device_is_taken_back_but_not_the_visitors_theme(cli):
    theme = "<script>document.documentElement.dataset.colorTheme = 'dark'</script>"
    start = """
        const root = document.documentElement;
        root.title = [root.dataset.colorTheme, root.getAttribute('mode'), document.body.className].join();
        root.setAttribute('mode', 'md');
        document.body.classList.add('plt-desktop');
        route();
    """
    build({}, head=theme, start=start)

    cli("prerender", "dist", "-o", "out")

    assert '<body class="plt-desktop">' in page("index.html")
    assert 'title="dark,,"' in live_pages(cli)["Home"][1]


def test_a_not_found_view_that_says_404_without_a_heading_is_written(cli):
    start = "location.pathname == '/' ? route() : draw('<div>404</div><div>Nothing is here, sorry</div>')"
    build({}, start=start)

    cli("prerender", "dist", "-o", "out")

    assert "Nothing is here" in page("404.html")


def test_a_route_that_nothing_cures_keeps_the_shell(cli):
    # The policy lets only the app's own script run.
    policy = """<meta http-equiv="Content-Security-Policy" content="script-src 'nonce-abc'">"""
    body = '<div id="app"></div><script nonce="abc" src="/app.js"></script>'
    build({"/deep/twice": "app.insertAdjacentHTML('beforeend', markup('Twice'))"}, head=policy, body=body)

    done = cli("prerender", "dist", "-o", "out", "-q", code=3)

    assert "/deep/twice: " in done.stderr and done.stdout == ""
    assert {path.name for path in Path("out").glob("[!.]*")} == {"index.html", "200.html", "app.js"}


def test_an_address_with_a_query_is_proven_on_the_file_that_answers_it(cli):
    view = "if (!app.firstChild) show(location.search ? 'Second page of all' : 'List')"
    build({"/list": view}, links=["/list?page=2"])

    cli("prerender", "dist", "-o", "out")

    assert "Second page of all" in live_pages(cli)


def test_base_url_and_folders(cli):
    views = {
        "/app/": "show('Home', linksTo(['/app/a/b', '/app/hidden', '/app/list?page=2']))",
        "/app/a/b": "show('Bb'); app.append(location.href)",
        "/app/hidden": "show('Hidden'); add(app, 'i'); robots.content = 'noindex'",
        "/app/list": "show('List', linksTo(['/app/behind']))",
        "/app/behind": "show('Behind')",
        "/app/thanks": "show('Thanks')",
    }
    build(views, head="<meta id=robots name=robots>", body='<div id="app"></div><script src="/app/app.js"></script>')

    done = cli(*"prerender dist thanks -o out --layout folders --base-url https://shop.test/app/".split())

    listed = [line.split("/app/")[1].partition("<")[0] for line in page("sitemap.xml").splitlines() if "<loc>" in line]
    assert listed == ["", "a/b", "behind", "thanks"]
    assert "https://shop.test/app/a/b" in page("a/b/index.html")
    assert "no link leads there without JavaScript (1)\n  /app/behind" in done.stdout


def test_with_a_base_url_own_files_are_named_by_path_so_that_a_preview_has_them(cli):
    view = """
        show('Home', `<img src="${origin}/a.png" srcset="${origin}/a.png 1x, ${origin}/a.png 2x">
            <p style="background: url(${origin}/a.png)">url(${origin}/text)</p>`);
        add(document.head, 'link', {rel: 'stylesheet', href: `${origin}/route.css`});
        add(document.head, 'style', {textContent: `p { background: url("${origin}/a.png") }`});
        add(document.head, 'link', {rel: 'canonical', href: `${origin}/home`});
    """
    build({"/": view})
    write_files("dist", {"route.css": "", "a.png": ""})

    cli("prerender", "dist", "-o", "out", "--base-url", "https://shop.test/")

    assert re.findall(r"https://shop.test/([\w.]+)", page("index.html")) == ["home", "text"]
    assert 'href="/route.css"' in page("index.html") and page("index.html").count("/a.png") == 5


def test_a_page_that_only_a_query_leads_to_fails_the_proof_without_a_sitemap(cli):
    views = {"/": "show('Home', linksTo([location.search ? '/behind' : '/?page=2']))", "/behind": "show('Behind')"}
    build(views)

    done = cli("prerender", "dist", "-o", "out", code=3)

    assert "nor a sitemap leads there without JavaScript (1)\n  /behind" in done.stdout
    assert "<h1>Behind" in page("behind.html") and "now 0" not in done.stdout


def test_what_the_build_has_finished_stays_as_it_is(cli):
    build({}, links=["/done"])
    own = {"done.html": "<h1>Done</h1><script>0</script>", "404.html": "Ours", "sitemap.xml": "<urlset/>"}
    write_files("dist", own)

    cli("prerender", "dist", "-o", "out", "--base-url", "https://shop.test/")

    assert {name: read_files("out")[name].decode() for name in own} == own


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("try { undefined.user } catch (error) { console.error(error) }", "Caught TypeError: Cannot read"),
        ("", "the app draws nothing there"),
    ],
)
def test_a_build_that_draws_nothing_is_not_proven(cli, start, reason):
    build({}, start=start)

    said = cli("prerender", "./dist", "-o", "out", code=3).stdout

    assert reason in said and said.endswith("now 1.\n")


def test_a_full_page_with_a_script_error_is_written_and_named(cli):
    build({"/orders": "show('Layout'); try { undefined.user } catch (error) { console.error(error) }"})

    said = " ".join(cli("prerender", "./dist", "-o", "out").stdout.split())

    assert "fails on 1 written page, so content may be missing there: /orders" in said


def test_a_page_without_text_is_not_called_readable(cli):
    build({"/menu-only": "draw('<nav><a href=/>Home</a></nav>')"})

    said = cli("prerender", "./dist", "-o", "out").stdout

    assert "readable" not in said
    assert "no main text was found there, even with JavaScript (1)\n  /menu-only" in said
