"""What only a browser can tell about a page's content. tests/rules/test_markdown.py has the rest."""

import re

import pytest
from support.site import Answer, html

STYLE = """<style>
.gone { display: none } .unseen { visibility: hidden } .seen { visibility: visible } .faded { opacity: 0 }
.reader { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0) }
.row { display: flex } .column { display: flex; flex-direction: column } .gap { margin-left: 1em }
.kind::before { content: ":" } .old { text-decoration: line-through } .up { vertical-align: super; font-size: 70% }
.listing { white-space: pre; font-family: monospace } .verse { white-space: pre-line }
.icon { font-family: "Material Icons" } @media (min-width: 500px) { .narrow { display: none } }
.tick::before { content: "\\2713" } .debt::before { content: "-" } .debt::after { content: " \\20AC" }
</style>"""
SHOWN_AS = {
    "<p>In stock</p><p class=gone>Sold out</p><p class=narrow>In stock</p>": "In stock",
    "<div class=unseen>No <b>no</b></div><div class=unseen><i>No</i><p class=seen>Yes</p></div>": "Yes",
    "<div class=unseen>No <b class=seen>Yes</b></div>": "**Yes**",
    "<table><tr><th>A<th>B<tr><td class=unseen>0<td class=tick></table>": "| A | B |\n| --- | --- |\n|  | ✓ |",
    "<p><span class=debt>25</span> or €12<small style='position: relative; top: -.5em'>50</small>": (
        "-25 € or €12<sup>50</sup>"
    ),
    "<p class=faded>Fades in</p>": "Fades in",
    "<p>Boats for hire</p><div style='position: fixed; bottom: 0'>Chat now</div>": "Boats for hire",
    "<p><a href=/x>Guide<span class=reader> (opens a window)</span></a></p>": "[Guide](/x)",
    "<p><span class=reader>$49.99</span><span aria-hidden=true>$<b>49</b><b>99</b></span></p>": "$49.99",
    "<p><svg></svg><span class=reader>Included</span></p>": "Included",
    "<p><i class=icon>shopping_cart</i> Basket</p>": "Basket",
    "<p class=row><span>Weight</span><span>2 kg</span></p>": "Weight 2 kg",
    "<div class=column><span>One</span><span>Two</span></div>": "One\n\nTwo",
    "<p>New<span class=gap>item</span>, size<span class=kind>int</span>, un<span>broken</span></p>": (
        "New item, size int, unbroken"
    ),
    "<div>In <div style='display: inline'>one</div> line</div>": "In one line",
    "<p><span class=old>$20</span> $15 per m<span class=up>2</span></p>": "~~$20~~ $15 per m<sup>2</sup>",
    "<div class=listing>if a:\n    b()</div>": "```\nif a:\n    b()\n```",
    "<p class=verse>One\nTwo</p>": "One  \nTwo",
    """<div><button>pip</button><button>conda</button></div>
       <div><div>First way</div><div class=gone>Second way<p class=gone>Sold out</p></div></div>""": (
        "**pip**\n\nFirst way\n\n**conda**\n\nSecond way"
    ),
    "<button aria-expanded=false aria-controls=a>Returns</button><div id=a class=gone>Within 30 days</div>": (
        "Returns\n\nWithin 30 days"
    ),
    """<form><input id=a> <input type=password id=b> <select id=c><option>S<option>M</select></form>
       <script>a.value = 'Ann'; b.value = 'secret'; c.value = 'M'</script>""": "Ann M",
    """<x-card id=a><b slot=name>Ann</b></x-card>
       <script>a.attachShadow({mode: 'closed'}).innerHTML = '<p>By <slot name=name></slot><p hidden>No'</script>""": (
        "By **Ann**"
    ),
    """<p>Text</p><p id=a hidden></p><script>a.append(document.createElement('div')); a.firstChild.append('No')</script>""": (
        "Text"
    ),
    """<p>Area <mjx-container id=a>x2</mjx-container></p><script>
       MathJax = {startup: {document: {math: [{inputJax: {name: 'TeX'}, math: 'x^2', typesetRoot: a}]}}}</script>""": (
        "Area $x^2$"
    ),
    "<p>Before</p><iframe src=/inner/></iframe><p>After</p>": "Before\n\nInside, with a [link](/inner/next)\n\nAfter",
    "<p>Text</p><iframe src=/inner/ class=gone></iframe><iframe src=/inner/ width=0 height=0></iframe>": "Text",
    "<iframe sandbox srcdoc='<p>Closed to scripts</p>'></iframe>": "Closed to scripts",
}


@pytest.fixture
def markdown_of(site, crawl, log):
    def run(pages, **options):
        site.update({f"/{name}": page for name, page in pages.items()})
        site["/"] = html(*(f"/{name}" for name in pages))
        records = crawl(save="markdown", max_depth=1, no_traps=True, **options).pages
        texts = {name: (log.parent / records[f"/{name}"].files["markdown"]).read_text("utf-8") for name in pages}
        return {name: text.strip().replace(site.url(), "/") for name, text in texts.items()}, records

    return run


def test_markdown_is_what_the_browser_shows(site, markdown_of):
    site["/inner/"] = html(body="<main><p>Inside, with a <a href=next>link</a></p></main>")
    pages = {number: html(body=f"{STYLE}<main>{body}</main>") for number, body in enumerate(SHOWN_AS)}

    saved, _ = markdown_of(pages)

    assert list(saved.values()) == list(SHOWN_AS.values())


def test_markdown_of_a_frameset_and_of_an_app_in_a_fixed_element(site, markdown_of):
    site["/text"] = html(body="<h1>Manual</h1><p>First steps</p>")
    pages = {
        "frames": Answer("<!DOCTYPE html><frameset cols='*'><frame src=/text></frameset>"),
        "app": html(body="<div style='position: fixed; inset: 0'><p>Inbox is empty</p></div>", script="0"),
    }

    saved, _ = markdown_of(pages)

    assert saved == {"frames": "# Manual\n\nFirst steps", "app": "Inbox is empty"}


BOX = "<div id=box style='height: 300px; overflow: auto'><div id=list style='height: 3600px; position: relative'>"
ROWS = """
const rowsFrom = (first, count) => Array.from({length: count}, (_, n) => first + n).filter(n => n >= 0 && n < 120);
const inView = () => rowsFrom(Math.floor(box.scrollTop / 30) - 2, 15);
const row = n => `<p style='margin: 0; height: 30px; position: absolute; top: ${30 * n}px'>row${n}.<i hidden>No</i></p>`;
"""
LISTS = {
    "made_anew": (BOX, "(box.onscroll = () => list.innerHTML = inView().map(row).join(''))()"),
    "with_a_measure_that_moves_along": (
        BOX,
        """list.innerHTML = '<p style="visibility: hidden; position: absolute">No</p>';
        (box.onscroll = () => {
            list.firstChild.style.top = box.scrollTop + 'px';
            while (list.children[1]) list.children[1].remove();
            list.insertAdjacentHTML('beforeend', inView().map(row).join(''));
        })()""",
    ),
    "recycled": (
        BOX,
        """list.innerHTML = rowsFrom(0, 15).map(row).join('');
        box.onscroll = () => inView().forEach(n => {
            list.children[n % 15].style.top = 30 * n + 'px';
            list.children[n % 15].firstChild.data = `row${n}.`
        })""",
    ),
    "table": (
        BOX,
        """(box.onscroll = () => list.innerHTML = `<table cellspacing=0><tr style='height: ${30 * inView()[0]}px'></tr>
            ${inView().map(n => `<tr style='height: 30px'><td>row${n}.<td>same`).join('')}</table>`)()""",
    ),
    "in_the_window": (
        "<div><div id=list style='height: 3600px; position: relative'>",
        "(onscroll = () => list.innerHTML = rowsFrom(Math.floor(scrollY / 30) - 5, 60).map(row).join(''))()",
    ),
    "emptied_by_an_observer": (
        "<div><div id=list>",
        """list.innerHTML = rowsFrom(0, 120).map(n => `<div style='height: 30px' title=${n}></div>`).join('');
        const fill = entry => entry.target.innerHTML = entry.isIntersecting ? `<p>row${entry.target.title}.</p>` : '';
        const observer = new IntersectionObserver(entries => entries.forEach(fill));
        [...list.children].forEach(child => observer.observe(child))""",
    ),
    "feed_that_drops_its_top": (
        "<div id=box style='height: 300px; overflow: auto'><div id=list>",
        """let next = 0;
        const add = () => rowsFrom((next += 20) - 20, 20).forEach(n =>
            list.insertAdjacentHTML('beforeend', `<p style='margin: 0; height: 30px'>row${n}.</p>`));
        add();
        box.onscroll = () => {
            if (box.scrollTop + 330 < box.scrollHeight) return;
            add();
            while (list.children.length > 40) list.firstChild.remove();
        }""",
    ),
    "kept_but_changing": (
        "<p id=clock></p><div><div id=list>",
        """let tick = 0;
        (onscroll = () => {
            clock.innerHTML = `<b>No${++tick}</b>`.replace('No', 'Tick');
            list.innerHTML = rowsFrom(0, 120).map(n => `<p>row${n}. ${tick}</p>`).join('');
        })()""",
    ),
}


def test_markdown_and_fields_have_each_row_of_a_virtual_list_once(markdown_of):
    pages = {
        name: html(body=f"<main><h1>Rows</h1>{start}</div></div><p>The end</p></main>", script=ROWS + script)
        for name, (start, script) in LISTS.items()
    }

    saved, records = markdown_of(pages, extract={"cells": "td:first-child"})

    every_row = [f"row{n}." for n in range(120)]
    for name, markdown in saved.items():
        assert re.findall(r"row\d+\.", markdown) == every_row, name
        assert markdown.startswith("# Rows") and markdown.endswith("The end") and "No" not in markdown, name
        assert records[f"/{name}"].detail is None
    assert "| row0. | same |" in saved["table"]
    assert saved["kept_but_changing"].count("Tick") == 1
    assert records["/table"].data == {"cells": every_row}


def test_page_says_what_its_markdown_lacks(markdown_of):
    endless = """let n = 0; (onscroll = () => scrollY + 2 * innerHeight > document.body.scrollHeight &&
        document.body.insertAdjacentHTML('beforeend', `<p style='height: 1500px'>post${n++}</p>`))()"""
    wide = """list.style.width = '4000px'; (box.onscroll = () =>
        list.innerHTML = inView().map(row).join('').replaceAll('.<', ` column ${box.scrollLeft}<`))()"""
    pages = {"endless": html(script=endless), "wide": html(body=BOX, script=ROWS + wide)}

    saved, records = markdown_of(pages)

    assert "post0" in saved["endless"]
    assert "content: scrolling reached its limit" in records["/endless"].detail
    assert "content: a list shows only some of its columns" in records["/wide"].detail
