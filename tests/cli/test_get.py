"""The `get` command. tests/crawl/test_one_page.py has what counts as a good page."""

import importlib.util
import json
from pathlib import Path

import pytest
from support.site import api, html

from render_crawler import CrawlError
from render_crawler._cli.app import run

FILL = "fetch('/item').then(r => r.json()).then(item => m.innerHTML = `<h1>${(state = item).name}</h1><b>49.00</b>`)"


def test_json_has_the_record_with_content_links_and_data(site, cli):
    site |= {"/": html("/about", body="<main id=m></main>", script=FILL), "/item": api({"name": "Kettle"})}
    Path("name.js").write_text("() => state.name")

    done = cli("get", site.url(), "--extract", "price=b", "--eval", "name.js", "--capture", "item")

    record = json.loads(done.stdout)
    assert record["responses"] == [{"url": site.url("/item"), "status": 200, "body": {"name": "Kettle"}}]
    assert record["content"]["markdown"].startswith("# Kettle")
    assert record["data"] == {"price": ["49.00"], "name": "Kettle"}
    assert [link["url"] for link in record["links"]] == [site.url("/about")]
    assert not site.asked("/about") and [path.name for path in Path().iterdir()] == ["name.js"]


def test_a_page_of_a_folder_stays_text_and_doubts_go_to_stderr(cli):
    Path("dist").mkdir()
    Path("dist/index.html").write_text("Home")
    Path("dist/a.html").write_bytes(b"<pre>one\x1b]0;title\x07\r\n\ttwo</pre><script>draw()</script>")

    done = cli("get", "./dist", "/a.html", "--mode", "static", "--format", "html")

    assert done.stdout == "<pre>one\ufffd]0;title\ufffd\n\ttwo</pre><script>draw()</script>\n"
    assert done.stderr == "The page has little text, and JavaScript that was not run.\n"


def test_a_missing_page_prints_nothing_and_exits_with_1(site, cli):
    done = cli("get", site.url("/absent"), "--mode", "static", code=1)

    assert done.stdout == "" and "status 404" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["get", "localhost", "--format", "markdown", "--extract", "a=b"], "does not show the result of --extract"),
        (["get", "localhost", "--format", "html", "--content", "main"], "does not show the result of --content"),
        (["get", "localhost", "--mode", "auto"], "only over many pages"),
        (["get", "localhost", "--mode", "static"], r"pip install '.\[markdown\]'"),
        (["mcp"], r"pip install '.\[mcp\]'"),
    ],
)
def test_mistakes_and_missing_extras_give_the_remedy(monkeypatch, arguments, words):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    monkeypatch.setattr("signal.signal", lambda number, handler: None)

    with pytest.raises(CrawlError, match=words) as raised:
        run(arguments)
    assert raised.value.exit_code == 2
