import pytest
from reports.logs import facts, scripted, shell

WIKI = "/doku.php?id=*"


def view(name, words=100, **fields):
    return {"view_hash": name, "live": facts(name, main_words=words, **fields)}


def site(new_log, pages):
    log = new_log().page("/", *pages)
    for path, fields in pages.items():
        log.page(path, served=fields["live"], **fields)
    return log


@pytest.mark.parametrize(
    ("text", "missing", "severity"),
    [
        ("This topic does not exist yet", view("missing", 90), "high"),
        ("Hier ist nichts", view("missing", 3), "medium"),
        ("Hier ist nichts", view("missing", 90, robots="noindex"), "medium"),
        ("This topic does not exist yet", view("missing", 9, robots="noindex"), "medium"),
        ("How to pay. " * 10 + "If your order is not found, write to us", view("missing", 90), None),
        ("", view("missing", 0, title="404"), None),
        ("Sign in. Password", view("missing", 9), None),
        ("The first of our boots", view("missing", 90), None),
    ],
)
def test_a_page_like_the_probe_is_missing_if_that_looks_like_an_error(new_log, text, missing, severity):
    log = site(new_log, {"/doku.php?id=a": view("a"), "/doku.php?id=b": missing})

    log.pattern_probe(WIKI, text=text, **missing)

    assert log.severities("soft_404") == ({"/doku.php?id=b": severity} if severity else {})


def test_an_ignored_parameter_proves_nothing(new_log):
    article = view("article", 20)
    log = site(new_log, {"/doku.php?id=a": article, "/doku.php?id=b": article})

    assert log.pattern_probe(WIKI, text="What to say when a page is not found", **article).found("soft_404") == {}


def test_falling_back_on_the_list_itself_proves_nothing(new_log):
    first = view("first", 10)
    log = site(new_log, {"/list": first, "/list?page=1": first, "/list?page=2": view("second")})

    assert log.pattern_probe("/list?page=*", **first).found("soft_404") == {}


def test_a_redirect_to_where_the_probe_went_is_one_unless_it_is_a_first_page(new_log):
    log = (
        site(new_log, {"/all": view("all"), "/item/7": view("7")})
        .redirect("/item/9", "/all")
        .redirect("/item/1", "/all")
    )

    assert list(log.pattern_probe("/item/*", status=302, redirect_to="/all").found("soft_404")) == ["/item/9"]


def test_a_soft_404_is_one_item_and_no_page(run, new_log):
    missing = shell("/gone", 5, title="Not found", robots="noindex") | {"view_hash": "missing"}
    log = new_log().probe(status=200, view_hash="missing", live=missing["live"])
    log.page("/", "/a", scripted("/gone")).page("/a").page("/gone", **missing)

    out = run("compare", log).out

    assert "all 2 pages can be found, and all can be read" in out
    assert "2 findings with 1 cause" in out
    assert not {"Prerender", "Put"} & set(out.split())
    assert [(f.kind, f.severity) for f in log.compare().findings] == [("js_only_page", "low"), ("soft_404", "medium")]
