import json
from pathlib import Path

import pytest
from support.site import Answer, api, html

from render_crawler import CrawlError, crawl_sync

FILL = (
    "fetch('/api' + location.pathname).then(r => r.json()).then(i => { window.item = i; price.textContent = i.price })"
)
FUNCTIONS = {
    "item": "async () => ({ ...window.item, tags: new Set(['a']), again: await (await fetch('/api/more')).json() })",
    "exported": "\ufeff// The title.\r\nexport default function () {\r\n  return document.title\r\n}; // done\r\n",
    "nothing": "() => { document.body.remove() }",
    "throws": "() => document.querySelector('.absent').id",
    "element": "() => [document.documentElement]",
    "huge": "() => 'x'.repeat(5e6)",
    "deep": "() => JSON.parse('['.repeat(200) + ']'.repeat(200))",
    "odd": "() => [NaN, 1e30, 2 ** 64, '\\ud800']",
    "statements": "const a = 1; return a",
    "value": "document.title",
}


def product(*links):
    return html(*links, body="<main><h1>Kettle</h1><b id=price></b></main>", script=FILL)


def write_functions(**functions):
    for name, source in functions.items():
        Path(f"{name}.js").write_text(source, "utf-8", newline="")
    return [f"{name}.js" for name in functions]


def test_results_and_errors_land_in_the_record_and_the_summary(site, cli, result, log):
    site |= {"/": product("/plain"), "/plain": html(title="Plain"), "/api/": api({"price": 49}), "/api/more": api(2)}
    files = [f"--eval={file}" for file in write_functions(**FUNCTIONS)]

    summary = cli(site.url(), "-o", log, "--extract", "price=#price", "--extract", "typo=#prize", *files).stderr

    page = result().pages["/"]
    assert page.data == {
        "price": ["49"],
        "typo": [],
        "item": {"price": 49, "tags": ["a"], "again": 2},
        "exported": "A page",
        "nothing": None,
        "odd": [None, 1e30, 2.0**64, "?"],
    }
    words = {"throws": "TypeError", "element": "DOM node", "huge": "4,000,000", "deep": "100 levels"}
    words |= {"statements": "SyntaxError", "value": "one function"}
    assert {name: words[name] in message for name, message in page.data_errors.items()} == dict.fromkeys(words, True)
    assert (page.live.h1, page.settled, result().pages["/plain"].data["exported"]) == ("Kettle", True, "Plain")
    assert "--eval throws failed on 2 pages" in summary and "--extract typo matched nothing" in summary


@pytest.mark.parametrize("function", ["async () => { await 0; for (;;); }", "() => new Promise(() => {})"])
def test_a_function_that_never_ends_costs_neither_the_page_nor_the_next_function(site, crawl, function):
    site["/"] = html()

    page = crawl(eval=write_functions(endless=function, after="() => 1"), timeout=6).pages["/"]

    assert (page.outcome, page.data) == ("ok", {"after": 1})
    assert "did not finish" in page.data_errors["endless"]


def test_auto_misses_no_value_that_a_script_adds_to_one_page(site, crawl):
    site["/"] = html(*(f"/p/{n}" for n in range(16)))
    site.otherwise = html(body="<b id=price></b>", script="if (location.pathname == '/p/14') price.append(9)")

    pages = crawl(mode="auto", extract={"price": "#price"}, concurrency=1).pages

    assert [path for path, page in pages.items() if page.data["price"] == ["9"]] == ["/p/14"]


def test_auto_saves_no_text_that_a_style_sheet_hides(site, crawl, log):
    site["/"] = html(*(f"/p/{n}" for n in range(16)))
    site.otherwise = html(body="<p>In stock<p class=x>Sold out", head="<style>.x {display: none}</style>", script="0")

    pages = crawl(mode="auto", save="markdown", no_traps=True).pages

    assert {(log.parent / pages[f"/p/{n}"].files["markdown"]).read_text() for n in range(16)} == {"In stock\n"}


def test_previous_keeps_data_only_while_the_function_and_its_requests_are_the_same(site, crawl, log):
    site |= {"/": product(), "/api/": api({"price": 49}), "/api/more": api(2)}
    options = {"extract": "price=#price", "eval": write_functions(item=FUNCTIONS["item"]), "fresh": True}
    first = crawl(**options).pages["/"]

    reused = crawl(**options, previous=log).pages["/"]
    site["/api/more"] = api(3)
    with_new_answer = crawl(**options, previous=log).pages["/"]
    write_functions(item="() => 'new'")
    with_new_function = crawl(**options, previous=log).pages["/"]

    assert (reused.loaded, reused.data) == ("previous", first.data)
    assert (with_new_answer.data["item"]["again"], with_new_function.data["item"]) == (3, "new")


def test_without_a_log_the_record_holds_the_content(site, cli):
    site["/"] = Answer("<h1>Kettle</h1><p id=notes>Care notes</p>")

    [page] = crawl_sync(site.url(), mode="static", save="html,markdown", content="#notes")
    assert page.content == {"html": site["/"].body, "markdown": "Care notes\n"}
    assert not page.files and not list(Path().iterdir())

    done = cli(site.url(), "-o", "-", "--mode", "static", "--save", "markdown", "--content", "#absent")
    [record] = [record for record in map(json.loads, done.stdout.splitlines()) if record["type"] == "page"]
    assert record["content"]["markdown"] == Path(record["files"]["markdown"]).read_text() == "# Kettle\n\nCare notes\n"
    assert "--content matched nothing" in done.stderr


@pytest.mark.parametrize("change", [{"extract": "title=h2"}, {"content": "main"}])
def test_one_log_never_mixes_selectors(site, log, change):
    site.otherwise = html("/a", "/b")
    options = {"mode": "static", "output": log, "extract": "title=h1"}
    next(crawl_sync(site.url(), **options))

    with pytest.raises(CrawlError, match=f"another --{next(iter(change))}"):
        list(crawl_sync(site.url(), **options | change))
