"""What counts as a page's main text, and what scripts are said to add to it or remove from it."""

import random
from functools import partial

import pytest

from render_crawler._extract.live_page import read_and_compare
from render_crawler._extract.main_text import main_text
from render_crawler._extract.page_data import Extra, extract
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.text_sketch import bins_of, likeness, sketch_of
from render_crawler._urls.identity import Identity

URL = "https://shop.test/boots"
STORY = "Leather boots need wax twice a year, and a dry place to stand."
LINKS = "".join(f"<li><a href=/{name}>{name} and more</a>" for name in ("Boots", "Socks", "Laces"))


def changes(served, live, unseen=()):
    read = partial(extract, url=URL, headers={}, identity=Identity(), extras=[Extra.CONTENT])
    before = read(f"{served}<script>;</script>", side=Side.SERVED)
    after = partial(read, live, side=Side.LIVE, unseen_lines=unseen)
    return read_and_compare(after, before.content, before.audit).data.audit


def prose(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices("abcdefghij", k=5)) for _ in range(count)]


@pytest.mark.parametrize(
    "around",
    [
        "<nav>Home and all the other parts of the site</nav>",
        "<header>The best shop in town</header>",
        "<footer>All rights reserved</footer>",
        "<div role=dialog>Join our newsletter</div>",
        f"<ul>{LINKS}</ul>",
        "<div class='site-sidebar'>Other people bought these</div>",
        "<div id=CookieNotice>We use cookies to count you. <button>Fine</button></div>",
        "<div class=x><p>This site sets cookies.</p><p><button>Accept all</button></p></div>",
        "<script></script><div hidden>A template</div><p v-if=empty>Nothing here</p><p aria-busy=true>Loading</p>",
        r"<p>\[ a + b \] $$ c $$ \(d\) $e \times f$ {{ price | format }}</p>",
        "<div class=cc-window>We and our partners store data</div>",
        "<button>Copy to clipboard</button><select><option>Newest first</select>",
        "<noscript>Please turn on scripts</noscript>",
        "<div class=mermaid>graph TD; A --> B</div><pre><code class=language-mermaid>pie</code></pre>",
        "<svg><text>A label in a drawing</text></svg>",
    ],
)
def test_what_surrounds_the_content_is_no_main_text(around):
    assert main_text(ParsedPage(f"<body>{around}<p>{STORY}</p>", URL, {}, Side.SERVED)) == STORY


@pytest.mark.parametrize(
    "markup",
    [
        "<div>Elsewhere</div><main>{}</main>",
        "<div role=main><main>{}</main></div>",
        "<main></main><p>{}</p>",
        "<div class='page has-sidebar'>{}</div>",
        "<div id=menu>{}</div>",
        "<div class=cookie-recipe>{}</div>",
        "<article><header>{}</header></article>",
        "<nav><main>{}</main>",
        "<div class=modal><h1>{}</h1></div>",
        "<main><div class=toc><a href=#a>A heading</a></div><a href=/boots>{}</a></main>",
    ],
)
def test_content_is_kept_whatever_it_is_called(markup):
    assert main_text(ParsedPage(markup.format(STORY), URL, {}, Side.SERVED)) == STORY


def test_a_list_of_links_is_the_content_of_a_page_that_has_nothing_else():
    assert main_text(ParsedPage(f"<ul>{LINKS}</ul>", URL, {}, Side.LIVE)).startswith("Boots and more Socks")


@pytest.mark.parametrize(
    ("served", "live"),
    [
        (
            "<pre>def wax(boots): return boots + 1</pre>",
            "<pre><b>def</b> <i>wax</i>(boots): <b>return</b> boots + 1</pre>",
        ),
        ('<p>She said "wax them twice" -- and left</p>', "<p>She said “wax them twice” — and left</p>"),
        (f"<p>{STORY}</p>", f"<p>{STORY.replace('ea', 'e&shy;a')}</p>"),
        (f"<p>{STORY}</p>", "".join(f"<i>{letter}</i>" for letter in STORY)),
        ("<p>One fine boot</p><p>Two old socks</p>", "<p>Two old socks</p><p>One fine boot</p>"),
        (f"<div hidden>{STORY}</div><main></main>", f"<main>{STORY}</main>"),
        (f"<noscript>{STORY}</noscript>", f"<main>{STORY}</main>"),
        (f"<p>{STORY}</p><noscript>{' '.join(prose(1, 200))}</noscript>", f"<p>{STORY}</p>"),
        ("<p>革靴は年に二回ワックスを塗ります</p>", "<p>革靴は年に<b>二回</b>ワックスを塗ります</p>"),
    ],
)
def test_text_that_is_only_moved_or_marked_up_is_no_change(served, live):
    audit = changes(served, live)

    assert (audit.words_added, audit.words_removed) == (0, 0)


def test_a_main_that_holds_only_a_heading_does_not_hide_the_text_beside_it():
    assert changes("<main>Boots</main>", f"<main>Boots</main><p>{' '.join(prose(1, 150))}").words_added == 150


def test_a_main_that_a_script_hides_is_removed():
    audit = changes(f"<main>{STORY}</main>", f"<main style='display: none;'>{STORY}</main>It went wrong")

    assert (audit.words_removed, audit.text_added) == (13, ("It went wrong",))


def test_text_of_the_same_length_is_another_text():
    audit = changes(
        "<main>Please wait a moment while we load this fine page for you now.</main>", f"<main>{STORY}</main>"
    )

    assert (audit.words_added, audit.words_removed) == (13, 13)
    assert (audit.text_added, audit.text_removed[0][:11]) == ((STORY,), "Please wait")


def test_what_the_browser_found_hidden_counts_only_where_it_also_shows():
    widget = "Chat with one of our\n friendly agents"

    assert changes("<p>Boots</p>", f"<p>Boots</p><div>{widget}</div>", [widget]).words_added == 0
    assert changes("<p>Boots</p>", f"<p>{widget}</p><div>{widget}</div>", [widget]).words_added >= 7


@pytest.mark.parametrize("seed", range(20))
def test_the_counts_follow_the_paragraphs_that_come_and_go_however_they_are_split(seed):
    chance = random.Random(seed)
    paragraphs = [prose(f"{seed} {number}", chance.randint(5, 60)) for number in range(12)]
    served, live = (chance.sample(paragraphs, chance.randint(1, 10)) for _ in range(2))

    def markup(chosen, chance_of_a_tag):
        words = (
            f"<em>{word}</em>" if chance.random() < chance_of_a_tag else word
            for each in chosen
            for word in [*each, "<p>"]
        )
        return f"<main>{' '.join(words)}</main>".replace("<em><p></em>", "<p>")

    audit = changes(markup(served, 0), markup(live, 0.2))

    assert audit.words_added == pytest.approx(sum(len(each) for each in live if each not in served), abs=2)
    assert audit.words_removed == sum(len(each) for each in served if each not in live)


@pytest.mark.parametrize("seed", range(20))
def test_a_sketch_tells_an_edited_text_from_one_that_shares_half(seed):
    words = prose(seed, 400)
    edited = [*words[:200], "other", *words[201:]]
    half = [*words[:200], *prose(-seed - 1, 200)]
    original, near, far = (bins_of(sketch_of(" ".join(text))) for text in (words, edited, half))

    assert likeness(original, near) >= 0.8 > likeness(original, far)
    assert sketch_of(" ".join(words[:30])) == ""


@pytest.mark.parametrize("seed", range(5))
def test_leaving_out_the_high_runs_of_a_long_text_does_not_change_its_sketch(seed, monkeypatch):
    text = " ".join(prose(seed, 5_000))
    sketch = sketch_of(text)

    monkeypatch.setattr("render_crawler._extract.text_sketch._LOW_RUNS", 10_000)

    assert sketch_of(text) == sketch
