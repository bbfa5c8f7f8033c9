import re
import shlex
from pathlib import Path

from support.site import LINK_MAKER, html, scripted

from render_crawler import compare, read_log
from render_crawler._http.prerender_marker import write_marker


def build(files):
    for name, page in files.items():
        Path("dist", name).parent.mkdir(parents=True, exist_ok=True)
        Path("dist", name).write_text(getattr(page, "body", page))


def statuses():
    return {"/" + r.url.split("/", 3)[3]: r.status for r in read_log("dist.jsonl") if r.type == "page"}


def test_files_are_served_as_static_hosts_do(cli, tmp_path):
    links = ["/about", "/docs", "/route", "/.env", "/outside.html", "/..%2fsecret.html"]
    build(
        {
            "index.html": html(*links),
            "about.html": html(),
            "docs/index.html": html("b"),
            "docs/b.html": html(),
            ".env": "x",
        }
    )
    Path("secret.html").write_text("<p>")
    Path("dist/outside.html").symlink_to(tmp_path / "secret.html")

    done = cli("dist", "--mode", "static")

    found = {"/": 200, "/about": 200, "/docs": 301, "/docs/": 200, "/docs/b": 200}
    assert statuses() == found | dict.fromkeys(links[2:], 404)
    assert "--spa" in done.stderr
    cli("dist", "--mode", "static", "--spa")
    assert (statuses()["/route"], statuses()["/.env"]) == (200, 404)


def test_a_lone_index_answers_routes_but_not_missing_assets(cli):
    build({"index.html": scripted("/users/j.doe", "/logo.png")})

    cli("./dist")

    assert statuses() == {"/": 200, "/users/j.doe": 200, "/logo.png": 404}


def test_base_url_gives_the_build_its_public_address(cli):
    page = html("https://shop.test/app/absolute", "/elsewhere", body="<script type=module src=/app/main.js></script>")
    code = f"{LINK_MAKER} fetch('https://shop.test/app/a.json').then(r => r.json()).then(link)"
    build({"index.html": page, "main.js": code, "a.json": '"/app/fetched"'})

    cli("./dist", "--base-url", "https://shop.test/app")

    pages = {r.url for r in read_log("dist.jsonl") if r.type == "page" and r.outcome == "ok"}
    assert pages == {f"https://shop.test/app/{name}" for name in ("", "absolute", "fetched")}


def test_a_page_that_is_built_for_no_slash_gets_none(cli):
    pages = {
        f"{name.strip('/')}/index.html": html(head=f"<link href=https://shop.test/{name} rel=canonical>")
        for name in ("a", "b/")
    }
    pages["c/index.html"] = html("d", head="<link rel=canonical href=/c>")
    build({"index.html": html("/a", "/b", "/c"), "c/d.html": html(), **pages})

    cli("dist", "--mode", "static")

    assert statuses() == {"/": 200, "/a": 200, "/b": 301, "/b/": 200, "/c": 301, "/c/": 200, "/c/d": 200}


def test_what_we_withhold_is_not_blamed_on_the_site(cli, tmp_path):
    head = "<script src=/library.js?v=1></script><img src=/dangling.png>"
    build({"index.html": html("/.well-known/a.txt", head=head, script="library()"), ".well-known/a.txt": "x"})
    Path("library.js").write_text("function library() {}")
    Path("dist/library.js").symlink_to(tmp_path / "library.js")
    Path("dist/dangling.png").symlink_to(tmp_path / "nowhere.png")

    done = cli("dist", "--check", "assets")

    result = compare("dist.jsonl")
    assert [finding.url.rpartition("/")[2] for finding in result.findings] == ["dangling.png"]
    assert "cp -rL" in result.not_checked["js_error"]
    assert "not counted as missing: 2 files" in done.stderr


def test_a_route_that_fetches_its_own_address_gets_the_shell(cli):
    build({"index.html": scripted("/route", script="fetch(location.href); fetch('/api')")})

    cli("./dist")

    assert [
        finding.url.split("/", 3)[3] for finding in compare("dist.jsonl").findings if finding.kind == "failed_request"
    ] == ["api"]


def test_a_prerendered_folder_with_a_route_that_has_no_file_asks_for_spa(cli):
    Path("out").mkdir()
    Path("out/index.html").write_text("<a href=/left>on</a>")
    Path("out/200.html").write_text("The shell")
    write_marker(Path("out"), ["index.html"], ["200.html"])

    assert "prerender wrote this folder, so crawl it with --spa" in cli("./out", "--mode", "static").stderr


def test_a_hint_names_the_folder_that_was_crawled(cli):
    shell = html(body="<main id=app></main>", script="app.textContent = 'some words '.repeat(30)")
    build({"index.html": html(body="Another build"), "my app.v2/index.html": shell})
    cli("./dist/my app.v2", "-o", "dist.jsonl")

    commands = re.findall(r"render-crawl ((?:inspect|prerender) .*)", cli("compare", "dist.jsonl").stdout)

    assert commands == ["prerender './dist/my app.v2' -o dist/prerendered", "inspect './dist/my app.v2' /"]
    assert "some words" in cli(*shlex.split(commands[1])).stdout
