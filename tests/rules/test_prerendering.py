import codecs
import random
import re
from pathlib import PurePosixPath

import pytest

from render_crawler._engine.prerender.file_names import FileNames
from render_crawler._extract.prerendered.addresses import other_loopback_origin, without_origin
from render_crawler._extract.prerendered.style_policy import forbids_its_styles
from render_crawler._extract.prerendered.versions import Restore, page_versions
from render_crawler._model.file_types import suffix_for
from render_crawler._model.prerendering import Layout, PageCopy

ORIGIN = "http://127.0.0.1:4321"
APP = '<script src="/app.js"></script>'
APP_IN_COPY = '<script data-script="/app.js"></script>'


def versions(shell, copy):
    return page_versions(
        url=f"{ORIGIN}/a/b",
        shell_html=shell,
        copy=PageCopy(copy),
        base_path="/",
        local_origin=ORIGIN,
        keeps_own_address=True,
    )


def written(shell, copy, restore=Restore.NOTHING):
    return versions(shell, copy)[restore].body.decode()


def script_names(html):
    return re.findall(r'<script[^>]* src="/?([a-z]+)', html)


@pytest.mark.parametrize(
    ("path", "as_file", "as_folder"),
    [
        ("/a/b", "a/b.html", "a/b/index.html"),
        ("/a/", "a/index.html", "a/index.html"),
        ("/users/j.doe", "users/j.doe.html", "users/j.doe/index.html"),
        ("/a.html", "a.html", "a.html"),
        ("/caf%C3%A9%20x", "café x.html", "café x/index.html"),
        *((path, None, None) for path in ("/a%2Fb", "/a%5Cb", "//a", "/a%00", "/%FF", "/.git/a", "/" + "é" * 130)),
    ],
)
def test_a_routes_file_name(path, as_file, as_folder):
    names = [FileNames("/app/", layout, []).new_name(f"{ORIGIN}/app{path}") for layout in Layout]

    assert names == [as_file, as_folder]


def test_no_name_leads_out_of_the_folder():
    chance = random.Random(1)
    pieces = ["/", "/", "a", ".", "..", "%2e", "%2E%2e", "%2f", "%5c", "%252e", "%00", "~", "C:"]
    paths = ["/" + "".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(3_000)]

    names = [FileNames("/", layout, []).new_name(ORIGIN + path) for path in paths for layout in Layout]

    assert sum(name is not None for name in names) > 100
    for name in filter(None, names):
        assert not PurePosixPath(name).is_absolute() and ".." not in name.split("/") and "\\" not in name


@pytest.mark.parametrize(
    ("name", "in_the_way"),
    [
        ("ABOUT.html", "/about"),
        ("cafe\u0301.html", "café.html"),
        ("logo.png/a.html", "logo.png"),
        ("old.html", "old.html/a.css"),
        ("200.html", "200.html"),
        ("about/team.html", None),
    ],
)
def test_a_name_is_refused_if_it_is_taken_on_any_disk(name, in_the_way):
    names = FileNames("/", Layout.FILES, ["café.html", "logo.png", "old.html/a.css"])
    names.claim("about.html", "/about")

    assert names.claim(name, "/new") == in_the_way


@pytest.mark.parametrize(
    ("text", "portable"),
    [
        (f'"{ORIGIN}/a"', '"/a"'),
        (f'"{ORIGIN}"', '"/"'),
        (r"http:\/\/127.0.0.1:4321\/a", r"\/a"),
        ("?u=http%3A%2F%2F127.0.0.1%3A4321%2Fa", "?u=%2Fa"),
        ("http%253A%252F%252F127.0.0.1%253A4321%252Fa", "%252Fa"),
        ('href="http://127.0.0.1/a">http://127.0.0.1/', 'href="/a">http://127.0.0.1/'),
        ("at 127.0.0.1:4321.", "at ."),
        ("http://127.0.0.1:43210/a", "http://127.0.0.1:43210/a"),
    ],
)
def test_our_origin_is_taken_out(text, portable):
    assert without_origin(text, ORIGIN) == portable


def test_another_loopback_address_counts_only_outside_text():
    assert other_loopback_origin('<img src="http://localhost:3000/a.png">') == "http://localhost:3000"
    assert other_loopback_origin("<code>open http://localhost:3000/</code>") is None


def test_scripts_that_the_app_removed_or_moved_come_back_in_order():
    shell = f'<script src="/first.js"></script><body><div id=app>{APP}</div><script>last()</script>'

    html = written(shell, f"<html><head>{APP_IN_COPY}</head><body><h1>Hello</h1></body></html>")

    assert re.findall("<h1>|<script.*?</script>", html) == [
        '<script src="/first.js"></script>',
        "<h1>",
        APP,
        "<script>last()</script>",
    ]


def test_a_script_stays_inside_the_element_that_it_starts_the_app_in():
    html = written(f"<div class=app>{APP}</div>", f"<div class=app>{APP_IN_COPY}<b>a</b> <b>b</b></div>")

    assert f'<div class="app">{APP}<b>a</b> <b>b</b></div>' in html


@pytest.mark.parametrize(
    ("content", "stays"),
    [
        ("<link rel=stylesheet href=a.css>", True),
        ("<iframe src=https://counter.test/></iframe>", True),
        ("<b>You need JavaScript</b>", False),
        ("<style>#app { display: none }</style>", False),
        ("<meta http-equiv=refresh content='0; url=/nojs'>", False),
    ],
)
def test_noscript_goes_if_it_stands_in_for_the_app(content, stays):
    html = written(f"<body><noscript>{content}</noscript><div id=app></div>", "<div id=app>Hello</div>")

    assert (content in html) == stays


@pytest.mark.parametrize(
    ("head", "after_mount", "order"),
    [
        ("", APP, ["prerender", "app"]),
        ('<script src="/theme.js"></script>', APP, ["theme", "prerender", "app"]),
        (
            '<script defer src="/app.js"></script>',
            '<script async src="https://c.test/"></script>',
            ["prerender", "app", "https"],
        ),
        ('<script src="/app.js"></script>', "", ["app", "prerender"]),
    ],
)
def test_the_shell_is_put_back_just_before_the_first_script_that_could_see_the_content(head, after_mount, order):
    shell = f"<head>{head}</head><div id=app></div>{after_mount}"
    copy = re.sub("<script[^>]*src", "<script data-script", shell.replace("></div>", ">Hello</div>"))

    assert script_names(written(shell, copy, Restore.WHOLE_SHELL)) == order


@pytest.mark.parametrize(("condition", "waits"), [("", True), ("integrity=sha256-a", False)])
def test_the_content_stays_until_a_module_has_arrived(condition, waits):
    shell = f'<script type=module {condition} src="../app.js"></script><div id=app></div>'
    copy = '<script data-script="../app.js"></script><div id=app>Hello</div>'

    assets = versions(shell, copy)[Restore.WHOLE_SHELL].assets

    assert any(code.endswith(b'.js";\nimport "/app.js";\n') for code in assets.values()) == waits


def test_the_encoding_is_named_once_and_early():
    shell = "<meta charset=windows-1252><div id=app></div>"

    html = written(shell, "<style>a {}</style><meta charset=windows-1252><div id=app>é</div>")
    long_start = versions(shell, f'<html style="{"--a: 1;" * 200}"><div id=app>é</div>')[Restore.NOTHING]

    assert html.startswith('<html><head><meta charset="utf-8"><style>') and "1252" not in html
    assert long_start.body.startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize(
    ("policy", "forbids"),
    [
        ("default-src 'self'", True),
        ("default-src 'self'; style-src 'self' 'unsafe-inline'", False),
        ("script-src 'self'", False),
    ],
)
def test_a_policy_that_forbids_written_styles_is_noticed(policy, forbids):
    tag = f'<meta content="{policy}" http-equiv="Content-Security-Policy">'

    assert forbids_its_styles(written(tag, f"{tag}<style>b {{}}</style>")) == forbids


@pytest.mark.parametrize(
    ("media_type", "suffix"),
    [("image/webp", ".webp"), ("font/woff2", ".woff2"), ("application/javascript", ".js"), ("made/up", "")],
)
def test_the_file_of_a_blob_gets_the_same_suffix_on_every_machine(media_type, suffix):
    assert suffix_for(media_type) == suffix
