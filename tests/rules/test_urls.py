import random

import pytest

from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._inputs.typed_urls import start_url
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import folder_that_holds, host_of
from render_crawler._urls.patterns import route_pattern
from render_crawler._urls.resolving import resolve
from render_crawler._urls.scope import Scope

BASE = "https://shop.test/dir/page"


def identity(href, **rules):
    url = resolve(href, BASE)
    return url and Identity(**rules).of(url).removeprefix("https://shop.test")


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        (" ../a/./b\n", "/a/b"),
        ("HTTPS://ann:pw@SHOP.test:443/A/?b=2&a=1#top", "/A/?b=2&a=1"),
        ("/café x", "/caf%C3%A9%20x"),
        ("/a?utm_source=x&id=1&GCLID=y", "/a?id=1"),
        ("/a;jsessionid=1F?PHPSESSID=2", "/a"),
        ("/a?", "/a?"),
        ("/#/", "/"),
        ("/#!/", "/"),
        ("/#!inbox", "/#!inbox"),
        ("/#/a?utm_medium=x#intro", "/#/a"),
        ("mailto:a@b.test", None),
        ("http://[bad", None),
    ],
)
def test_spellings_of_one_page(href, expected):
    assert identity(href) == expected


def test_the_list_of_dropped_parameters_can_be_changed():
    assert identity("/?sort=1&utm_id=2&utm_source=3", drop=["sort"], keep=["utm_id"]) == "/?utm_id=2"


def test_a_query_takes_the_encoding_of_its_page():
    assert resolve("/é?q=é東", BASE, "cp1252") == "https://shop.test/%C3%A9?q=%E9%26%2326481%3B"


@pytest.mark.parametrize("seed", range(5))
def test_identity_is_stable_and_ignores_what_it_should(seed):
    pick, fold = random.Random(seed), Identity()
    pieces = ["a", "B", "/", "//", "..", ".", "?", "&", "=", "#", "#/", "!", ";", "%2f", "é", " ", "utm_x=1", "@", ":"]
    for _ in range(400):
        if url := resolve("".join(pick.choices(pieces, k=pick.randint(0, 9))), BASE):
            page = fold.of(url)
            assert fold.of(resolve(page)) == fold.of(resolve(fold.of(resolve(page))))
            assert "@" not in host_of(page)
            if "#" not in url:
                assert fold.of(f"{url}#heading") == page


@pytest.mark.parametrize(
    ("kind", "inside", "outside"),
    [
        ("prefix", "https://www.shop.co.uk/docs/a/b", "https://www.shop.co.uk/docs-old"),
        ("origin", "https://www.shop.co.uk/", "http://www.shop.co.uk/docs/"),
        ("host", "http://www.shop.co.uk:81/", "https://shop.co.uk/"),
        ("domain", "http://blog.shop.co.uk/", "https://other.co.uk/"),
    ],
)
def test_scopes(kind, inside, outside):
    scope = Scope(kind, ["https://www.shop.co.uk/docs/start"])
    assert (scope.holds(inside), scope.holds(outside)) == (True, False)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("a.shop.internal", "b.shop.internal", True),
        ("shop.internal", "blog.internal", False),
        ("10.0.0.1", "10.1.0.1", False),
        ("localhost", "intranet", False),
        ("ann.github.io", "bob.github.io", False),
    ],
)
def test_domains_without_a_known_suffix(one, other, same):
    assert Scope("domain", [f"http://{one}/"]).holds(f"http://{other}/") is same


@pytest.mark.parametrize("seed", range(5))
def test_each_scope_holds_all_that_the_narrower_one_does(seed):
    pick = random.Random(seed)

    def url():
        host = pick.choice(["a.test", "x.a.test", "aa.test", "a.test:81", "127.0.0.1", "[::1]", "a.co.uk", "b.co.uk"])
        return f"{pick.choice(['http', 'https'])}://{host}/{'/'.join(pick.choices(['d', 'dd', ''], k=2))}"

    for _ in range(300):
        start, link = url(), url()
        scopes = [Scope(kind, [start]) for kind in ("prefix", "origin", "host", "domain", "any")]
        verdicts = [scope.holds(link) for scope in scopes]
        assert verdicts == sorted(verdicts) and all(scope.holds(start) for scope in scopes)


def test_a_start_url_takes_the_scope_along_only_within_its_domain():
    scope = Scope("prefix", ["http://shop.test/docs"])

    assert not scope.follow_start("http://shop.test/docs", "https://other.test/docs/")
    assert scope.follow_start("http://shop.test/docs", "https://www.shop.test/docs/")
    assert scope.holds("https://www.shop.test/docs/a") and not scope.holds("https://www.shop.test/blog")


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("/", "/"),
        ("/p/12", "/p/*"),
        ("/de/blog/a-b/", "/de/blog/*/"),
        ("/s?q=1&page=2", "/*?page&q"),
        ("/#/u/7", "/#/u/*"),
    ],
)
def test_route_patterns(path, pattern):
    assert route_pattern(f"https://shop.test{path}") == pattern


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("shop.test", "https://shop.test/"),
        ("localhost:3000/a", "http://localhost:3000/a"),
        ("127.0.0.1:8080", "http://127.0.0.1:8080/"),
        ("ann:pw@shop.test:8443", "https://ann:pw@shop.test:8443/"),
    ],
)
def test_addresses_without_a_scheme(typed, url):
    assert start_url(typed) == url


def test_an_embed_or_object_is_a_frame_unless_it_holds_media():
    page = """<object data=/a>Fallback</object><embed src=/b.svg type=text/html>
        <embed src=/c.svg?v=1><object data=/d type=application/pdf></object><embed>"""

    links = extract(page, "https://a.test/", {}, side=Side.SERVED, identity=Identity(), extras=[Extra.LINKS]).links

    assert [(link.url, link.text, link.via) for link in links.values()] == [
        ("https://a.test/a", "", "frame"),
        ("https://a.test/b.svg", "", "frame"),
    ]


@pytest.mark.parametrize(
    ("paths", "folder"),
    [
        ("/docs/a/1", "/docs/a/"),
        ("/docs/a/1 /docs/a/ /docs/b?next=/docs/a/", "/docs/"),
        ("/docs/a /docs-old/a", "/"),
        ("//a//b //a//c /", "/"),
    ],
)
def test_the_folder_that_holds_some_urls(paths, folder):
    assert folder_that_holds([f"https://shop.test{path}" for path in paths.split()]) == f"https://shop.test{folder}"
