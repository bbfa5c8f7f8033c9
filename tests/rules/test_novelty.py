"""Which differences make a page new to trap detection."""

import pytest

from render_crawler._extract.gist import with_links
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import Side
from render_crawler._frontier.novelty import Novelty, gist_hash_of
from render_crawler._model.records import Page
from render_crawler._urls.identity import Identity


def show(novelty, html, url="http://a.test/page"):
    """True if the page is new."""
    data = extract(html, url, {}, side=Side.SERVED, identity=Identity((), ()), extras=[Extra.LINKS])
    gist = with_links(data.gist, url, data.links)
    page = Page(url=url, outcome="ok", gist_hash=gist_hash_of(gist))
    is_new = novelty.learn(page, gist)
    novelty.apply(page)
    return is_new


def second_is_new(template, first, second):
    novelty = Novelty()
    assert show(novelty, template.format(*first))
    return show(novelty, template.format(*second))


NEW = {
    "a word": ("<p>Won by {}", ["Oxford"], ["Cambridge"]),
    "the order of words": ("<p>{} beat {}", ["Oxford", "Cambridge"], ["Cambridge", "Oxford"]),
    "the title": ("<title>{}</title>Same", ["Boots"], ["Hats"]),
    "the description": ("<meta name=description content={}>Same", ["Boots"], ["Hats"]),
    "a name with a number": ("<p>{}", ["room12"], ["room13"]),
    "a name in code": ("<p>{}", ["getElementsByTagName"], ["getElementsByClassName"]),
    "a price": ("<p>Now {}", ["$4.99"], ["$5.99"]),
    "a measure": ("<p>{} long", ["12 cm"], ["14 cm"]),
    "a part number": ("<p>SKU: {}", ["AB-1234"], ["AB-1235"]),
    "a Chinese character": ("<p>第3章{}", ["山"], ["水"]),
    "figures in a table": ("<table><tr><td>{}<td>{}<td>{}</table>", [1.5, 20, 7], [1.5, 20, 9]),
    "figures in a list": ("<dl><dt>Rain<dd>{}<dt>Wind<dd>{}<dt>Sun<dd>{}</dl>", [1.5, 20, 7], [1.5, 20, 9]),
    "a series of numbers": ("<p>Drawn: {}, {}, {}, {}", [3, 17, 22, 41], [3, 17, 22, 44]),
    "figures in cards": (
        "<div><b>{}</b> for</div><div><b>{}</b> against</div><div>{}</div>",
        [310, 45, 7],
        [280, 61, 12],
    ),
    "figures beside one about memory": (
        "<dl><dt>Memory<dd>16 GB<dt>A<dd>{}<dt>B<dd>{}<dt>C<dd>{}",
        [90, 70, 5],
        [80, 60, 9],
    ),
    "the times of a race": ("<p>{}<p>{}<p>{}", ["1:23.45", "1:25.10", "1:31.77"], ["1:22.05", "1:27.80", "1:35.17"]),
    "figures with units": ("<p>{} Mbps<p>{} dB<p>{} rpm", [93.2, 40, 7200], [41.7, 55, 5400]),
    "a price in crowns": ("<p>{} kr", [120], [140]),
    "a field that only shows its value": ("<input readonly value={}>", ["north"], ["south"]),
    "a numbered name in a heading": ("<h1>CVE-2021-{}</h1>", [44228], [45046]),
    "a lazy picture on any element": ("<div data-bg=/{}.jpg></div>", [1], [2]),
    "a picture in a custom element": ("<amp-img src=/{}.jpg></amp-img>", [1], [2]),
    "a timetable": (
        "<table><tr><td>{}<tr><td>{}<tr><td>{}</table>",
        ["6:10", "7:15", "8:20"],
        ["6:10", "7:15", "8:25"],
    ),
    "a row of digits": ("<table><tr><td>{}<td>{}<td>{}<td>{}</table>", [4, 1, 3, 2], [3, 1, 4, 2]),
    "moves in chess": ("<p>1. {} 2. {}", ["e4", "Nf3"], ["e4", "Nc3"]),
    "a drawing": ("<svg><path d='M0 0L{} 9'/></svg>", [1], [2]),
    "a colour": ("<div style='background: {}'></div>", ["#a1b2c3"], ["rgb(1, 2, 3)"]),
    "a formula in a heading": ("<h1>{}</h1>", ["C6H12O6"], ["C6H14O6"]),
    "a part's name in the title": ("<title>{}</title>Same", ["2N3904"], ["2N3906"]),
    "an equation": ("<p>{} * {} = {}", [7, 8, 56], [7, 9, 63]),
    "an emoji": ("<p>Today: {}", ["🐀"], ["🐁"]),
    "a picture made of symbols": ("<pre>{}</pre>", ["(*|*)"], ["[*|*]"]),
    "a page of another site": ("<a href=https://b.test/{}>Visit</a>", ["north"], ["south"]),
    "a sentence beside the content": ("<aside>This note has more than a few words about {}", ["boots"], ["hats"]),
    "a picture": ("<img src=/{}.jpg>", [1767607200123], [1767607200124]),
    "a picture by its parameter": ("<img src=/picture?n={}>", [1], [2]),
    "a picture's description": ("<img src=/a.jpg alt={}>", ["Dog"], ["Cat"]),
    "a film": ("<video src=/{}.mp4></video>", [1], [2]),
    "a document": ("<a href=/{}.pdf>Download</a>", [71], [72]),
    "another site": ("<a href=https://{}.test/>Visit</a>", ["north"], ["south"]),
    "a note within the content": ("<main><aside>{}</aside></main>", ["Boots"], ["Hats"]),
    "content after an unclosed menu": ("<nav>Menu<h1>Shop</h1>{}", ["Boots"], ["Hats"]),
    "the end of a long text": ("<p>" + "word " * 5000 + "{}", ["here"], ["there"]),
}

NOTHING_NEW = {
    "a counter": ("<p>Page {} is empty", [1], [2]),
    "a date": ("<h1>{}</h1>", ["Monday, 5th January 2026"], ["Tuesday, 3rd March 2027"]),
    "a Chinese date": ("<h1>{}年{}月</h1>", [2026, 1], [2027, 2]),
    "a timestamp": ("<p>At {}", ["2026-01-05T10:00:01Z"], ["2026-01-05T10:00:02Z"]),
    "a week in a heading": ("<h1>{} {}</h1>", ["2026W05", "W05"], ["2026W06", "W06"]),
    "a token in a heading": ("<h1>Error {}</h1>", ["8A1B2C3D"], ["9F4E5D6C"]),
    "the question of a captcha": ("<p>{} + {} = ?", [3, 4], [5, 9]),
    "two counters among other figures": ("<p>{} to {} of 0<p>No. {}<p>77<p>350", [41, 50, 900], [51, 60, 907]),
    "timings on lines of their own": ("<p>{} s<p>{} s<p>{} s", [0.012, 0.25, 0.7], [0.019, 0.31, 0.4]),
    "a week of dates in figures": (
        "<table><tr><td>{}<td>{}<td>{}</table>",
        ["5.11", "6.11", "7.11"],
        ["12.11", "13.11", "14.11"],
    ),
    "a preview drawn for each page": ("<meta property=og:image content=/og.png?page={}>Same", [1], [2]),
    "an advertisement's random number": ("<iframe src='/ad;ord={}?'></iframe>", [8127364], [9911823]),
    "a list of names beside the content": ("Same<footer>Online: {}, Bo, Cy, Di, Ed, Flo, Gus, Hal", ["Al"], ["Jo"]),
    "visits counted by period": (
        "<li>Today: {}<li>Yesterday: {}<li>This month: <b>{}</b><li>Hits: {}<li>All: {}",
        [41, 350, 900, 7100, 88000],
        [47, 356, 906, 7106, 88006],
    ),
    "a timing": ("<p>Generated in {} s", [0.012], [0.019]),
    "timings in a list": ("<dl><dt>Render<dd>{}<dt>Queries<dd>{}<dt>Memory<dd>{}", [0.1, 7, 2.5], [0.2, 9, 2.7]),
    "the days of a month": ("<table><tr><td>{}<td>{}<td>{}</table>", [1, 2, 3], [29, 30, 31]),
    "the counts of filters": ("<ul><li><a>Red</a> {}<li><a>Blue</a> {}<li><a>Tan</a> {}", [10, 20, 30], [5, 15, 25]),
    "a token": ("<p>Served as {}", ["8a1b2c3d4e5f6a7b"], ["Zk3-xQ9_pLm2Tb7vWc"]),
    "a labelled token": ("<p>Request ID: {}", ["abcdef"], ["ghijkl"]),
    "a picture's timestamp": ("<img src=/logo.png?v={}>", [1767607200123], [1767607200124]),
    "a counting pixel": ("Same<img width=1 height=1 src=/{}.gif>", [1], [2]),
    "a week in one line": ("<p>{} {} {} {} {}", [5, 6, 7, 8, 9], [12, 13, 14, 15, 16]),
    "a range of results": ("<p>Showing {} to {} of {} ({} pages)", [11, 20, 57, 6], [21, 30, 57, 6]),
    "the ids in a drawing": ("<svg><path id={0} fill='url(#{0})' d='M0 0'/></svg>", ["north"], ["south"]),
    "a link for sharing": ("<a href=https://b.test/share?u={}>Share</a>", ["north"], ["south"]),
    "a few words beside the content": ("Same<aside>{}</aside>", ["Be bold"], ["Be kind"]),
    "a link within the site": ("<a href=/{}>Next</a>", ["north"], ["south"]),
    "the order of lines": ("<p>{}<p>{}", ["Boots", "Hats"], ["Hats", "Boots"]),
}  # fmt: skip


@pytest.mark.parametrize("name", NEW)
def test_a_page_is_new_by(name):
    assert second_is_new(*NEW[name])


@pytest.mark.parametrize("name", NOTHING_NEW)
def test_a_page_is_not_new_by(name):
    assert not second_is_new(*NOTHING_NEW[name])


def test_figures_that_were_seen_before_are_not_new_again():
    novelty = Novelty()
    pages = ["<p>310<p>45<p>7", "<p>280<p>61<p>12", "<p>310<p>45<p>7"]

    assert [show(novelty, f"Votes{html}") for html in pages] == [True, True, False]


def test_what_another_origin_showed_is_new():
    novelty = Novelty()

    assert show(novelty, "Same", "http://a.test/") and show(novelty, "Same", "http://b.test/")


def test_a_heading_that_repeats_the_filters_of_its_address_is_new_only_by_a_new_filter():
    novelty = Novelty()

    def is_new(colour, size):
        return show(novelty, f"<h1>{colour} {size} shirts</h1>", f"http://a.test/shop?colour={colour}&size={size}")

    assert [is_new("red", "small"), is_new("blue", "large"), is_new("red", "large")] == [True, True, False]


def test_a_token_that_looks_like_a_word_is_known_by_its_line():
    novelty = Novelty()
    for count in range(10):
        show(novelty, f"<p>No events<p>Build a{count}k7x2q9")

    assert not show(novelty, "<p>No events<p>Build ruzpbkti")
    assert show(novelty, "<p>A concert<p>Build b1k7x2q9")
    assert show(novelty, "<p>A play<p>Build cnyflinx")
