"""What extractors can rely on, and what `extract` gives back."""

import pickle

import msgspec
import pytest

from render_crawler._extract import facts
from render_crawler._extract.page_data import Extra, PageData, extract
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._model.records import Facts
from render_crawler._urls.identity import Identity

URL = "https://shop.test/boots"
HEADERS = {"x-robots-tag": "noarchive"}
PAGE = """<html lang=en><title>Boots</title><meta name=robots content=NoIndex><link rel=canonical href=/b>
    <nav><a href=/>Home</a></nav><main><h1>Red<style>h1 {}</style> bo<!-- no -->ots</h1>
    <script type=application/ld+json>{"@type": "Product"}</script>
    <noscript><h2>Turn scripts on</h2></noscript><h2 id=sizes>Sizes</h2></main>"""


def extracted(html, side):
    return extract(html, URL, HEADERS, side=side, identity=Identity(), extras=set(Extra))


@pytest.mark.parametrize("side", Side)
def test_both_sides_give_the_same_facts(side):
    found = extracted(PAGE, side).facts

    assert (found.title, found.h1, found.canonical) == ("Boots", "Red boots", "https://shop.test/b")
    assert found.robots == "noarchive, noindex"


def test_only_the_served_side_has_what_is_inside_noscript():
    served = ParsedPage(PAGE, URL, HEADERS, Side.SERVED)
    live = ParsedPage(PAGE, URL, HEADERS, Side.LIVE)

    assert [heading.text() for heading in served.elements("h2")] == ["Turn scripts on", "Sizes"]
    assert [heading.text() for heading in live.select("main h2")] == ["Sizes"]
    assert served.text == "Home Red bo ots Turn scripts on Sizes"
    assert live.text_without_menus() == "Red bo ots Sizes"


@pytest.mark.parametrize("side", Side)
def test_reading_a_page_leaves_it_whole(side):
    page = ParsedPage(PAGE, URL, HEADERS, side)
    (root,) = page.elements("html")
    before = root.html

    facts.read_facts(page)
    page.text_without_menus()

    assert root.html == before
    assert root.attrs["lang"] == "en"
    assert [script.text() for script in page.select("script[type*=json]")] == ['{"@type": "Product"}']


@pytest.mark.parametrize("side", Side)
def test_the_result_is_plain_data_of_the_declared_types(side):
    data = extracted(PAGE, side)

    assert pickle.loads(pickle.dumps(data)) == data
    assert msgspec.json.decode(msgspec.json.encode(data), type=PageData) == data


def test_each_field_of_facts_has_an_extractor():
    assert set(facts._EXTRACTORS) == set(Facts.__struct_fields__)


def test_a_script_at_the_bottom_of_a_very_deep_page_is_no_text():
    page = ParsedPage("<span>" * 5000 + "word<script>code</script>", URL, {}, Side.SERVED)

    assert page.text == "word"


@pytest.mark.parametrize(
    ("markup", "needs_tab"),
    [("<embed src=menu.svg>", True), ("<object data=/menu type=image/svg+xml>", True), ("<embed src=a.pdf>", False)],
)
def test_an_embedded_svg_needs_a_tab_since_it_can_hold_links(markup, needs_tab):
    assert extracted(markup, Side.SERVED).scripted == needs_tab
