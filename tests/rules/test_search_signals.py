"""Robots rules, canonicals, hreflang and JSON-LD, read as Google documents them."""

import msgspec
import pytest

from render_crawler._analysis.derived.search_signals import robots_rules
from render_crawler._extract.facts import read_facts
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.structured_data import read_structured_data

URL = "https://shop.test/boots"
PIXEL = "<noscript><img src=/pixel.gif></noscript>"


def facts_of(head="", body="", side=Side.SERVED, **headers):
    html = f"<html><head>{head}</head><body>{body}</body></html>"
    return read_facts(ParsedPage(html, URL, {name.replace("_", "-"): value for name, value in headers.items()}, side))


def json_ld(source):
    return f"<script type='application/ld+json'>{source}</script>"


@pytest.mark.parametrize(
    ("page", "for_google", "for_bing"),
    [
        ({"head": "<meta name=GoogleBot content=NoIndex>"}, {"noindex"}, set()),
        ({"body": "<meta name=robots content=none>"}, {"noindex", "nofollow"}, {"noindex", "nofollow"}),
        ({"head": "<meta name=googlebot-news content=noindex>"}, set(), set()),
        ({"head": "<meta name=robots content='noindex nofollow'>"}, {"noindex", "nofollow"}, {"noindex", "nofollow"}),
        ({"x_robots_tag": "noindex; max-snippet:0"}, {"max-snippet:0", "noindex"}, {"max-snippet:0", "noindex"}),
        ({"x_robots_tag": "bingbot: noarchive, noindex"}, set(), {"noarchive", "noindex"}),
        ({"x_robots_tag": "bingbot: noindex\nnofollow"}, {"nofollow"}, {"noindex", "nofollow"}),
        ({"x_robots_tag": "bingbot: nofollow, googlebot: noindex"}, {"noindex"}, {"nofollow"}),
        ({"x_robots_tag": "max-snippet: 20, noindex"}, {"max-snippet:20", "noindex"}, {"max-snippet:20", "noindex"}),
        ({"x_robots_tag": "max-image-preview: none"}, {"max-image-preview:none"}, {"max-image-preview:none"}),
        ({"x_robots_tag": "bingbot: all", "head": "<meta name=robots content=noindex>"}, {"noindex"}, {"noindex"}),
    ],
)
def test_each_robot_gets_its_own_rules_and_those_for_all(page, for_google, for_bing):
    facts = facts_of(**page)

    assert (robots_rules(facts), robots_rules(facts, "bingbot")) == (for_google, for_bing)


@pytest.mark.parametrize(
    ("page", "canonicals"),
    [
        ({"head": "<link rel=canonical href=/a><link rel=canonical href=/a#top>"}, ["/a"]),
        ({"head": "<link rel=canonical href=/a>", "link": '</b>; rel="canonical"'}, ["/a", "/b"]),
        ({"link": '</s.css>; rel=preload; title="<x>, y",</a,b>; REL=Canonical'}, ["/a,b"]),
        ({"body": "<link rel=canonical href=/a>"}, []),
        ({"head": "<div></div><link rel=canonical href=/a>"}, []),
        ({"head": '<div></div><link rel="canonical" href="/a">', "side": Side.LIVE}, ["/a"]),
        ({"body": '<link rel="canonical" href="/a">', "side": Side.LIVE}, []),
        ({"head": f"{PIXEL}<link rel=canonical href=/a>"}, ["/a"]),
        ({"head": PIXEL, "body": "<link rel=canonical href=/a>"}, []),
        ({"head": "<link rel=canonical href=/a media=print>"}, []),
        ({"head": "<link rel=canonical href=file:///doc/a.html>"}, ["file:///doc/a.html"]),
    ],
)
def test_canonicals_come_from_the_head_and_the_link_header(page, canonicals):
    facts = facts_of(**page)

    named = filter(None, [facts.canonical, *facts.other_canonicals])
    assert [url.removeprefix("https://shop.test") for url in named] == canonicals


def test_hreflang_comes_from_the_same_places():
    link = "<link rel=alternate hreflang={0} href=/{0}>".format
    facts = facts_of(
        link("de") + "<link rel=alternate href=/feed>", link("it"), link='</fr>; rel=alternate; hreflang="fr"'
    )

    assert facts.hreflang == (("de", "https://shop.test/de"), ("fr", "https://shop.test/fr"))


def test_a_notice_about_scripts_is_not_the_heading_but_a_whole_fallback_page_has_one():
    assert facts_of(body="<noscript><h1>Turn scripts on</h1></noscript>").h1 is None
    assert facts_of(body=f"<noscript><h1>Boots</h1>{' word' * 60}</noscript>").h1 == "Boots"


@pytest.mark.parametrize(
    ("source", "objects", "error"),
    [
        ('[{"@type": "A"}, {"@type": "B"}]', [{"@type": "A"}, {"@type": "B"}], None),
        ('//<![CDATA[\n{"a": 1}\n//]]>', [{"a": 1}], None),
        (" ", [], None),
        ('{"name": "a "b" c"}', [], 'near: {"name": "a "b" c"}'),
        ('{"price": NaN}', [], "NaN is no JSON value"),
        ('"Boots"', [], "no object"),
    ],
)
def test_json_ld_is_parsed_or_its_fault_is_shown(source, objects, error):
    facts = facts_of(json_ld(source))

    assert facts.structured_data == objects
    assert error in facts.structured_data_error if error else facts.structured_data_error is None


@pytest.mark.parametrize(
    "source", ['{"a": ' * 5000 + "1" + "}" * 5000, '{"a": "%s"}' % ("x" * 300_000)], ids=["deep", "long"]
)
def test_json_ld_over_a_limit_is_said_to_be_left_out(source):
    page = ParsedPage(json_ld(source) + json_ld('{"b": 1}'), URL, {}, Side.SERVED)

    assert read_structured_data(page) == ([{"b": 1}], None, True)


def test_any_json_ld_can_be_logged_and_sent_to_another_machine():
    facts = facts_of(json_ld('{"\\ud800": ["\\udfff", %s, 1e999]}' % ("9" * 5000)))

    assert len(facts.structured_data) == 1
    assert msgspec.json.encode(facts) and msgspec.msgpack.encode(facts)
