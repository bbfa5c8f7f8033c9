import pytest

from render_crawler import CrawlError, crawl_sync
from render_crawler._extract.fields import extract_fields
from render_crawler._extract.parsed_page import Side
from render_crawler._model.fields import parse_field

PAGE = """<base href=/shop/><meta property=og:image content=/p.png><meta name=description content=/day>
<p class="price a@b">$<b>49</b>.00 <script>x</script></p><table><tr><td>a</td><td>b</td></tr></table>
<script id=state>{"a":  1}</script><a href="mailto:a@b.test">mail</a><a href="k#top">k</a><a>none</a>
<img srcset="w_1,h_2/a.png
  1x,b.png, /c.png 2x" data-src=d.png>
<x-card><template shadowrootmode=open><i>inside</i></template></x-card>"""


def values_of(field, page=PAGE):
    return extract_fields(page, "https://a.test/", Side.SERVED, [parse_field(field)])


@pytest.mark.parametrize(
    ("selector", "values"),
    [
        (".price", ["$49.00"]),
        ("p, .price", ["$49.00"]),
        (r".a\@b", ["$49.00"]),
        ("tr", ["a b"]),
        ("#state", ['{"a":  1}']),
        ("i", ["inside"]),
        ("a@href", ["mailto:a@b.test", "https://a.test/shop/k#top"]),
        ('a[href$="@b.test"]', ["mail"]),
        ("meta @CONTENT", ["https://a.test/p.png", "/day"]),
        ("img@data-src", ["https://a.test/shop/d.png"]),
        ("img@srcset", ["https://a.test/shop/w_1,h_2/a.png 1x, https://a.test/shop/b.png, https://a.test/c.png 2x"]),
    ],
)
def test_what_a_field_gives(selector, values):
    assert values_of(f"name = {selector}") == ({"name": values}, {})


def test_matches_past_the_limit_are_left_out_with_a_word():
    data, errors = values_of("name=p", f"<p>{'x' * 1_500_000}" * 3)

    assert len(data["name"]) == 2 and "only the first 2" in errors["name"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"extract": ".price"}, "must look like"),
        ({"extract": "a[href=x]"}, "must look like"),
        ({"extract": "a=[["}, "needs a CSS selector"),
        ({"extract": "a=//h1"}, "XPath"),
        ({"extract": "a=h1::text"}, "::text"),
        ({"content": "main >"}, "--content needs"),
        ({"extract": "a=b", "eval": "lib/a.js"}, "would be named 'a'"),
        ({"eval": "absent.js"}, "Cannot read absent.js"),
        ({"eval": "() => 1"}, "not code"),
        ({"eval": "a.js", "mode": "static"}, "needs a browser"),
        ({"save": "pdf"}, "output="),
    ],
)
def test_mistakes_are_refused_before_the_crawl(options, words):
    with pytest.raises(CrawlError, match=words):
        crawl_sync("https://a.test/", **options)
