"""Markdown from served HTML. tests/browser/test_markdown.py has what only a browser can tell."""

import random
import re

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from render_crawler._extract.content.marks import MARKS, Mark
from render_crawler._extract.main_text import main_text
from render_crawler._extract.markdown import read_markdown
from render_crawler._extract.parsed_page import ParsedPage, Side

SITE = "https://site.test/"
PROSE = " ".join(["The boats leave the harbour at dawn, and they are back before the market opens."] * 4)
ARTICLE = f"<h1>Boats</h1>{f'<p>{PROSE}</p>' * 8}"
TEASER = "<div><img src=/a><h3><a href=/b>Other story</a></h3><p>A lead: who, what, when, where and why. {}</p></div>"


def markdown(html, **options):
    return read_markdown(html, SITE, Side.SERVED, **options).text.removesuffix("\n").replace(SITE, "/")


FORMS = {
    "<p>  A \n wrapped <b> line </b>ends.</p><div> </div><p></p><div><div>Next</div></div>": (
        "A wrapped **line** ends.\n\nNext"
    ),
    "<p>One<br>two<br><br>three</p>": "One  \ntwo\n\nthree",
    "<p>10<sup>6</sup> of H<sub>2</sub>O, Acme<sup>®</sup></p>": "10<sup>6</sup> of H<sub>2</sub>O, Acme®",
    "<p>f(*args, **kw), snake_case, a &lt;path&gt;, <code>&lt;url&gt;</code></p>": (
        "f(\\*args, \\*\\*kw), snake_case, a \\<path>, `<url>`"
    ),
    "<p>Prix : <span class=ttc>19,99 € TTC</span></p>": "Prix : 19,99 € TTC",
    "<h2 id=a>Use<a class=headerlink href=#a>¶</a></h2><h2><a href=#b>More</a></h2>": "## Use\n\n## More",
    "<a href=/p><img src=/p.png alt=Kettle><h3>Kettle</h3><p>$49</p></a>": (
        "![Kettle](/p.png)\n\n### [Kettle](/p)\n\n$49"
    ),
    "<img src='data:,' data-src=/a.png alt=A><img src=/count.gif width=1>": "![A](/a.png)",
    "<ol start=3><li>Three<ul><li>Inner</ul><li>Four</ol>": "3. Three\n   - Inner\n4. Four",
    "<dl><dt>--dry-run<dd>Does nothing.</dl>": "**--dry-run**\n\nDoes nothing.",
    "<dl><dt class=sig id=f>f(<em>*args</em>)<a href=#f>¶</a><dd>Calls.</dl>": "`f(*args)`\n\nCalls.",
    "<details><summary>Returns</summary><p>In 30 days</p></details>": "**Returns**\n\nIn 30 days",
    "<iframe src=https://video.test/1 title=Film></iframe>": "[Film](https://video.test/1)",
    "<ol reversed><li>Silver<li>Gold</ol><p>Or</p><ol type=a><li>One<li value=4>Two</ol>": (
        "- (2) Silver\n- (1) Gold\n\nOr\n\n- (a) One\n- (d) Two"
    ),
    "<p>Follow this <a href=#a>link</a>, at 20<sup><a href=#n>2</a></sup> <a href=#r>↩</a>": (
        "Follow this [link](/#a), at 20<sup>[2](/#n)</sup>"
    ),
    "<p><b>Note:</b>text, wow!<a href=/a>go</a>": "**Note**:text, wow\\![go](/a)",
    "<p><svg></svg>8<svg></svg>45</p><svg><text>Sales</text></svg>": "8 45\n\nSales",
    "<h2>Pets<pre>1.2</pre></h2>": "## Pets `1.2`",
    "<ul><li><blockquote>Note</blockquote><table><tr><th>a<tr><td>1</table><li><ul><li>Inner</ul>Rest</ul>": (
        "- > Note\n\n    | a |\n    | --- |\n    | 1 |\n\n- - Inner\n\n  Rest"
    ),
    # Forms
    "<p><button>38</button><button disabled>Sold out</button><button>Buy</button>": "38 Sold out",
    """<form><p>$49.00</p><label><input type=checkbox checked> Gift</label> <input value=2>
       <input type=password value=x>
       <select><option>S<option selected>M</select><button>Add to cart</button></form>""": "$49.00\n\n[x] Gift 2 M",
    "<select multiple><option>Read<option selected>Write</select>": "Read  \n[x] Write",
    "<p><button aria-pressed=true>S</button><button aria-pressed=false>M</button>": "S M",
    # Tables
    "<table><tr><th><div><a href=/a>A</a></div><th><a href=/b>B</a><tr><td><a href=/c>1|2</a><td></table>": (
        "| [A](/a) | [B](/b) |\n| --- | --- |\n| [1\\|2](/c) |  |"
    ),
    "<table><tr><td>Width<td>2 m<tr><td>Depth<td><p>1 m<p>or less</table>": (
        "|  |  |\n| --- | --- |\n| Width | 2 m |\n| Depth | 1 m<br>or less |"
    ),
    "<table><tr><th>Code<th>Output<tr><td><pre>a()\nb()</pre><td>ab</table>": (
        "**Code**:\n\n```\na()\nb()\n```\n\n**Output**: ab"
    ),
    "<table><tr><th>A<th>B<tfoot><tr><td>Sum<td>1<tbody><tr><td>x<td><svg aria-label=Yes></svg></table>": (
        "| A | B |\n| --- | --- |\n| x | Yes |\n| Sum | 1 |"
    ),
    # Code
    """<table class=highlight><tr><td class=number><td class=file-line>if a:<tr><td><td class=file-line>
<tr><td><td class=file-line>  b(*c)</table>""": "```\nif a:\n\n  b(*c)\n```",
    "<div><pre>a\nb</pre><div class=line-numbers><span>1</span><br><span>2</span></div></div>": "```\na\nb\n```",
    "<div class=code-example><div class=line>a()</div><p>It calls a.</p></div>": "a()\n\nIt calls a.",
    """<div class='language-python highlight'><table><tr><td class=linenos><pre>1\n2\n3</pre>
       <td><pre><code>if a:\n\n    b()\n</code></pre></table></div>""": "```python\nif a:\n\n    b()\n```",
    "<pre><span class=linenos>1</span>x = <span class=hljs-number>1</span>\n<span class=linenos>2</span>y</pre>": (
        "```\nx = 1\ny\n```"
    ),
    "<div class=language-css><span class=lang>css</span><span class=copy>Copy</span><pre>a {}</pre></div>": (
        "```css\na {}\n```"
    ),
    "<div class=fragment><div class=line>if (a &lt;b)</div><div class=line>  go();</div><i class=tip>Tip</i></div>": (
        "```\nif (a <b)\n  go();\n```"
    ),
    "<pre>```\ninner\n```</pre>": "````\n```\ninner\n```\n````",
    "<pre>go() <aside><div class=tooltip>Why we go</div></aside></pre>": "```\ngo()\n```\n\nWhy we go",
    # Formulas
    """<p>So <span><span><math><semantics><mi>q</mi>
       <annotation encoding=application/x-tex>q_1^2</annotation></semantics>
       </math></span><span aria-hidden=true>q12</span></span>.</p>""": "So $q_1^2$.",
    "<math display=block><mfrac><mi>a</mi><mn>2</mn></mfrac></math>": "$$\\frac{a}{2}$$",
    "<p>Not yet set: \\(a_1 * b_2\\)</p>": "Not yet set: \\(a_1 * b_2\\)",
    "<math><annotation encoding=application/x-tex>a % first\n+ b</annotation></math>": "$a + b$",
    # Hidden, and one click away
    """<div role=tablist><button role=tab aria-controls=a>pip</button>
       <button role=tab aria-controls=b>conda</button></div>
       <div role=tabpanel id=a>First</div><div role=tabpanel id=b hidden>Second</div>""": (
        "**pip**\n\nFirst\n\n**conda**\n\nSecond"
    ),
    "<table><tr><th aria-expanded=false>Group<th>Size<tr><td><td><tr hidden><td>Member<td>2</table>": (
        "| Group | Size |\n| --- | --- |\n| Member | 2 |"
    ),
    "<p>In stock</p><p hidden>Sold out</p><p><a href=/a>Map<span class=sr-only> (new window)</span></a>": (
        "In stock\n\n[Map](/a)"
    ),
    "<div class=wide>Free delivery over $50</div><div class='md:hidden'>Free delivery over $50</div>": (
        "Free delivery over $50"
    ),
}


@pytest.mark.parametrize(("html", "expected"), FORMS.items(), ids=range(len(FORMS)))
def test_each_kind_of_element_has_its_form(html, expected):
    assert markdown(f"<main>{html}</main>") == expected


AROUND_THE_CONTENT = [
    "<nav>Other</nav><main>{}</main><footer>Other</footer>",
    "<div><p>Other: we use cookies.</p><button>Accept all</button></div><div>{}</div>",
    "<div id=top><a href=/>Other</a> <a href=/b>Other</a></div><div>{}</div>",
    "<div>Other</div><div id=content>{}</div><div>Other</div>",
    "<main>{}<div><h2>Related posts</h2><a href=/a>Other</a> <a href=/b>Other</a></div></main>",
    "<main>{}<div>" + TEASER.format("") * 3 + "</div></main>",
    "<main>{}<div class=share-buttons><a href=/s>Other</a></div><div class=author-bio>Other</div></main>",
    "<main><div class=message>{}<div class=signature>Other</div></div></main>",
]
PART_OF_THE_CONTENT = [
    "<header><h1>Other title</h1></header><main><p>" + PROSE + "</p></main>",
    "<main>{}<div class=menu><p>Other dishes of the day</p></div></main>",
    "<main>{}<div class=cookie-recipe><p>Other biscuits</p></div></main>",
    "<main>{}<section id=related-work><h2>Related work</h2><a href=/a>Other</a></section></main>",
    "<div>{}<aside>Other warning</aside></div>",
    "<main><div>{}</div><aside><p>Other kettle, $49</p></aside></main>",
    "<main>{}<div><footer>Other plan</footer></div></main>",
    "<main>{}<div class=card-footer><a href=/a>Other source</a></div></main>",
    "<main>{}<ul class=menu><li><a href=/a>Other soup</a> $6</ul></main>",
    "<main>{}<section id=subscribe><h2>subscribe(f)</h2>Other <a href=/a>listeners</a></section></main>",
    "<main>{}<div><h2>Other cookies</h2><button>Accept all</button></div></main>",
    "<main>{}<button class=accordion>Shipping</button><div hidden>Other ways</div></main>",
    "<main>{}<aside class=note>Other advice</aside></main>",
    "<main>{}<div class=signature><code>Other()</code></div></main>",
    "<main>{}<div>" + TEASER.format("$5") * 3 + "</div></main>",
    "<main><div>" + TEASER.format("") * 3 + "</div>{}</main>",
    "<form id=aspnetForm><div class=has-sidebar>{}<p>Other text</p></div></form>",
]


@pytest.mark.parametrize("layout", AROUND_THE_CONTENT + PART_OF_THE_CONTENT, ids=lambda layout: layout[:60])
def test_markdown_and_the_audit_agree_on_the_content(layout):
    html = layout.format(ARTICLE)

    for text in (markdown(html), main_text(ParsedPage(html, SITE, {}, Side.SERVED))):
        assert PROSE in text
        assert ("Other" in text) is (layout in PART_OF_THE_CONTENT)


def test_title_that_is_no_heading_becomes_one_and_ends_the_sites_banner():
    html = f"""<title>Manual: First steps</title><div><img class=logo src=/l.png>Manual 3.4</div>
        <div><div class=title>First steps</div></div><div><p>{PROSE}</p></div>"""

    assert markdown(html) == f"# First steps\n\n{PROSE}"


def test_selector_overrules_our_choice():
    assert markdown(f"<main>{ARTICLE}</main><nav id=a>One</nav><nav>Two</nav>", selector="nav") == "One\n\nTwo"


def test_a_tab_whose_panel_is_not_built_yet_is_a_gap():
    tabs = """<button role=tab aria-selected=true aria-controls=a>Delivery</button>
        <button role=tab aria-selected=false aria-controls=b>Returns</button><p id=a>In two days</p><p id=b hidden>"""

    [gap] = read_markdown(tabs, SITE).gaps

    assert '"Returns"' in gap
    assert read_markdown(f"{tabs}Within a month", SITE).gaps == []


def test_text_survives_any_depth():
    assert "Deep" in markdown(f"<main>{'<ul><li><blockquote>' * 400}Deep")


PIECES = [*"*_`~[]()<>#|!&\\-+=.:", "**", "1.", "1)", "---", "&amp;", "<b>", "a", "bc", " ", " ", "](/x)", "```"]


@pytest.mark.parametrize("seed", range(5))
def test_a_markdown_reader_shows_the_text_of_the_page(seed):
    chance = random.Random(seed)
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for _ in range(150):
        text = " ".join("".join(chance.choices(PIECES, k=chance.randint(1, 8))).split())
        if "\\(" in text or "\\[" in text:
            # TeX is left as it is.
            continue
        holder = chance.choice(["<p>{}", "<h2>{}", "<ul><li>{}", "<p><code>{}", "<pre>{}", "<blockquote>{}"])
        saved = markdown("<main>" + holder.format(text.replace("&", "&amp;").replace("<", "&lt;")))

        assert LexborHTMLParser(reader.render(saved)).body.text().strip() == text, saved


TAGS = """div p span a b code pre table tr td th tbody ul ol li dl dt h1 h2 main article aside header footer nav form
    button input select option img svg math sup br slot iframe details summary blockquote label""".split()
ATTRIBUTES = """hidden role=tab role=tabpanel role=table role=row role=cell id=a id=content href=#a href=/b class=line
    class=code class=linenos class=menu class=related class=title class=sig class=sr-only class=mobile aria-controls=a
    aria-hidden=true aria-pressed reversed colspan=3 rowspan=2 value=7 multiple for=a src=/c""".split()


@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_elements_breaks_the_conversion(seed):
    chance = random.Random(seed)
    attributes = [*ATTRIBUTES, *(f"{MARKS}={mark}" for mark in Mark)]
    for _ in range(150):
        tags = chance.choices(TAGS, k=40)
        starts = [f"<{tag} {' '.join(chance.sample(attributes, chance.randint(0, 2)))}>" for tag in tags]
        pieces = [*starts, *(f"</{tag}>" for tag in tags[:25]), *chance.choices(["1", "word", " ", "<!---->"], k=30)]
        chance.shuffle(pieces)
        html = chance.choice([f"<html {MARKS}>", "<title>word</title>"]) + "".join(pieces)

        saved = read_markdown(html, SITE, chance.choice(list(Side))).text

        assert not re.search("[\ufdd0-\ufdd2]|<div></div>", saved), html
