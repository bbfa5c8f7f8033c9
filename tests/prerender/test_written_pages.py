"""One build with many kinds of route, prerendered once."""

import json
import re
from types import SimpleNamespace

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright
from prerender.builds import build, read_files, write_files
from support.site import Site, api

from render_crawler import compare, read_log
from render_crawler._browser.process.launch import launch
from render_crawler._http.folder import serve_folder
from render_crawler._model.settings import BrowserSettings

in_the_browser = pytest.mark.asyncio(loop_scope="module")

TALL = "<div style='height: 3000px'></div>"
DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'
HIDES_UNDEFINED = "<style>x-card:not(:defined) { display: none } :not(:defined) { visibility: hidden }</style>"
BANNER = "We use cookies. <button>Accept</button>"
VIEWS = {
    "/shop/": "show('Shop')",
    "/shop/böots": """
        show('Boots', `<a href="${location.origin}">home</a>
            <a href="https://share.test/?u=${encodeURIComponent(location.href)}">share</a>`);
        add(document.head, 'script', {src: '/counter.js'});
        add(document.head, 'script', {text: 'window.injected = true'});
        add(document.head, 'link', {rel: 'modulepreload', href: '/counter.js'});
    """,
    "/styled": """
        show('Styled', '<p class=inserted>a<p class=adopted>b<p class=partial>c' + '<x-card>1</x-card>'.repeat(2));
        const { sheet } = add(document.head, 'style', {textContent: '.partial { --line: 4px solid }'});
        sheet.insertRule('.inserted { color: rgb(1, 2, 3) }');
        sheet.insertRule('.partial { border: var(--line); border-top-color: red }');
        const constructed = (css) => { const made = new CSSStyleSheet(); made.replaceSync(css); return made };
        document.adoptedStyleSheets = [...document.adoptedStyleSheets, constructed('.adopted { color: rgb(4, 5, 6) }')];
        const shared = constructed('b { color: rgb(7, 8, 9) }');
        customElements.define('x-card', class extends HTMLElement { connectedCallback() {
            const root = this.attachShadow({mode: 'open'});
            root.adoptedStyleSheets = [shared];
            root.innerHTML = '<b>In the shadow <slot></slot></b>';
        } });
    """,
    "/form": """
        show('Form', '<input id=name><input id=box type=checkbox><select><option>S<option>M</select><textarea>');
        document.querySelector('#name').value = 'Ada';
        document.querySelector('#box').checked = true;
        document.querySelector('select').value = 'M';
        document.querySelector('textarea').value = '</textarea>Hello';
    """,
    "/hidden-until-started": """
        show('Started', '<p id=animated style="opacity: 0">a</p><x-plain>b</x-plain><p id=edited>c</p><pre></pre>');
        customElements.define('x-plain', class extends HTMLElement {});
        const { sheet } = add(document.head, 'style', {textContent: '#edited { color: red }'});
        sheet.cssRules[0].style.color = 'rgb(1, 2, 3)';
        app.querySelector('pre').textContent = '\\nSecond line';
        animated.animate({opacity: 1}, {duration: 100, fill: 'forwards'});
    """,
    "/blob": f"""
        const address = URL.createObjectURL(new Blob(['{DOT}'], {{type: 'image/svg+xml'}}));
        const table = URL.createObjectURL(new Blob(['a'], {{type: 'text/csv'}}));
        show('Blob', `<img src="${{address}}"><a download href="${{table}}">Save</a>`);
    """,
    "/scrolled": f"""
        show('Scrolled', `<header class=top>Top</header>{TALL}
            <p id=fading style="opacity: 0">Fades in</p><div id=end>End</div>`);
        addEventListener('scroll', () => {{
            document.querySelector('header').classList.add('shrunk');
            document.body.dataset.furthest = Math.max(scrollY, document.body.dataset.furthest ?? 0);
            window.up ??= add(document.body, 'button', {{textContent: 'Back to top', style: 'position: fixed'}});
        }});
        new IntersectionObserver(([entry]) => fading.style.opacity = entry.isIntersecting ? 1 : 0).observe(fading);
        new IntersectionObserver(([entry]) => entry.isIntersecting && (end.textContent = 'Loaded late')).observe(end);
    """,
    "/banner": f"""
        show('Banner');
        add(document.body, 'div', {{style: 'position: fixed; inset: 0', className: 'backdrop'}});
        add(app, 'div', {{innerHTML: '<p>We value your privacy, and so do our many partners.</p><span>Agree</span>'}});
        add(app, 'div', {{style: 'position: fixed', innerHTML: 'Chocolate Cookies <button>Add to basket</button>'}});
        add(app, 'div', {{style: 'position: fixed; bottom: 0', innerHTML: '{BANNER}'}});
        const notice = add(app, 'x-notice', {{innerHTML: 'This site uses cookies.'}});
        notice.attachShadow({{mode: 'open'}}).innerHTML = '<slot></slot><button>×</button>';
        const sentence = '<i></i><!---->We use <!---->cookies. <button>Close</button>';
        add(app, 'x-banner').attachShadow({{mode: 'open'}}).innerHTML = sentence;
        const policy = add(app.querySelector('main'), 'x-policy').attachShadow({{mode: 'open'}});
        policy.innerHTML = '<p>Our shop uses Cookies.</p><button>Print</button>';
        document.body.style.overflow = 'hidden';
    """,
    "/hostile": """
        const text = '</script></style></title>--><script>window.owned = true</script>';
        show('Hostile', '<svg><style></style></svg>');
        document.title = text;
        add(app, 'script', {type: 'application/ld+json', textContent: JSON.stringify({name: text})});
        add(app, 'style', {textContent: `/* ${text} */`});
        app.querySelector('svg style').textContent = text;
        app.append(text, document.createComment(text));
    """,
    "/nested": """
        show('Nested');
        const card = add(app, 'div', {id: 'card'});
        const nestings = ['button span button', 'a div a', 'li div li', 'h2 h3', 'p div'];
        for (const [number, tags] of nestings.entries()) {
            const box = add(card, 'div');
            const inner = tags.split(' ').reduce((parent, tag) => add(parent, tag, {className: 'box'}), box);
            box.firstChild.id = `outer-${number}`;
            Object.assign(inner, {id: `inner-${number}`, textContent: `Inside ${tags}`});
        }
        add(add(add(card, 'p', {id: 'kept'}), 'button'), 'div');
        add(card, 'b', {textContent: 'Last'});
    """,
    "/chart": """
        show('Chart', '<svg><rect width=0><animate attributeName=width to=80 dur=60s begin=indefinite /></svg>');
        const growing = app.querySelector('animate');
        growing.addEventListener('endEvent', () => growing.parentNode.setAttribute('width', 80));
        setTimeout(() => growing.beginElement(), 100);
    """,
    "/random": "show('Random', `<p id=${crypto.randomUUID()} class=a${Math.random()}>Chance</p>`)",
    "/remote": "show('Remote', await (await fetch(`${API}/text`)).json())",
    "/writes": "localStorage.seen = 'Seen before'; show('Writes', linksTo(['/reads']))",
    "/old": "location.replace('/shop/')",
    "/account": "if (localStorage.token) show('Account'); else { history.replaceState(null, '', '/shop/'); route() }",
    "/reset": "if (location.search.includes('token')) show('Reset'); else location.replace('/shop/')",
    "/on-phones": "if (innerWidth < 600) show('Small'); else location.replace('/shop/')",
    "/tags/node.js": "show('Node')",
    "/car": "draw('<h1>Peugeot 404</h1>')",
    "/declared": "show('Gone'); add(document.head, 'meta', {name: 'prerender-status-code', content: 404})",
    "/index": "show('An index')",
    "/find": "show('Found ' + location.search)",
    "/failing": "await fetch('/missing.json'); show('Failing')",
    "/crashed": "draw('<h1>Something went wrong</h1>')",
    "/unreachable": "draw('<h1>500</h1><p>The CMS is asleep</p>')",
    "/sold-out": "await fetch('/stock.json'); draw('<h1>Product not found</h1>')",
    "/Shop/": "show('Another shop')",
}
LINKS = [*VIEWS, "/find?q=1", "/nowhere", "/%2e%2e%2f%2e%2e%2fescaped"]
START = f"""
    views['/'] = () => show('Home', linksTo({LINKS}));
    views['/reads'] = () => show('Reads', localStorage.seen);
    views['/../../escaped'] = () => show('Escaped');
    route();
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory, warm_command):
    folder = tmp_path_factory.mktemp("prerender")
    remote = Site()
    remote["/text"] = api("From another origin", headers={"Access-Control-Allow-Origin": "*"})
    start = f"const API = '{remote.origin}'; {START}"
    build(VIEWS, folder=folder / "dist", start=start, head=HIDES_UNDEFINED)
    write_files(folder / "dist", {"counter.js": ""})
    before = read_files(folder / "dist")
    arguments = ["prerender", str(folder / "dist"), "-o", str(folder / "out")]
    done = warm_command.run(arguments, timeout=240)
    files = read_files(folder / "out")
    pages = {name: body.decode() for name, body in files.items()}
    yield SimpleNamespace(folder=folder, arguments=arguments, before=before, done=done, files=files, pages=pages)
    remote.close()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def without_scripts(run):
    """Opens a written file in a browser that runs no scripts."""
    async with async_playwright() as playwright, serve_folder(run.folder / "out", "/", False, set()) as origin:
        launched = await launch(playwright, BrowserSettings(), [])
        page = await launched.browser.new_page(java_script_enabled=False)

        async def open_file(name):
            await page.goto(f"{origin}/{name}")
            return page

        yield open_file
        await launched.browser.close()


async def styles_of(page, selector, name):
    return await page.locator(selector).evaluate_all("(all, name) => all.map((it) => getComputedStyle(it)[name])", name)


def test_each_good_route_has_a_file_and_no_other(run):
    pages = "index shop/index shop/böots styled form blob scrolled banner hostile random remote writes reads find"
    pages += " hidden-until-started tags/node.js car nested chart"

    written = {name.removesuffix(".html") for name in run.pages if name.endswith(".html")}

    assert written == {*pages.split(), "old", "account", "reset", "on-phones", "200", "404"}
    assert run.files["200.html"] == run.before["index.html"]
    assert read_files(run.folder / "dist") == run.before
    assert {path.name for path in run.folder.iterdir()} == {"dist", "out"}


def test_the_others_are_named_with_the_reason(run):
    said = run.done.stdout

    assert run.done.returncode == 3
    assert "query or a hash (1)\n  /find?q=1\n" in said
    assert "no such page (3)\n  /declared\n  /nowhere\n  /sold-out (after its request for /stock.json" in said
    assert '/unreachable: it shows an error: "500"' in said
    assert "/failing: its request for /missing.json failed: status 404" in said
    assert '/crashed: it shows an error: "Something went wrong"' in said
    assert "/Shop/: its file would clash with /shop/" in said
    assert "/index: its file would be that of /\n" in said
    assert "escaped: no file can have its name" in said
    assert said.endswith("27 of 27 pages needed JavaScript; now 6.\n")


def test_a_page_has_the_builds_scripts_and_no_others(run):
    page = run.pages["shop/böots.html"]

    assert re.findall('<script(?! src="/prerender-).*?</script>', page) == ['<script src="/app.js"></script>']
    assert run.pages["index.html"].count("<script") == 1
    assert "<title>Boots</title>" in page and "walking in the fells" in page
    assert "counter.js" not in page and "enable JavaScript" not in page


def test_no_address_of_the_run_is_left(run):
    assert not [name for name, page in run.pages.items() if name != "app.js" and re.search(r"127\.0|blob:", page)]
    assert '<a href="/">home</a>' in run.pages["shop/böots.html"]
    assert "?u=%2Fshop%2Fb%25C3%25B6ots" in run.pages["shop/böots.html"]


@in_the_browser
async def test_styles_show_without_scripts_and_stand_once(run, without_scripts):
    page = await without_scripts("styled.html")

    assert await styles_of(page, ".inserted, .adopted", "color") == ["rgb(1, 2, 3)", "rgb(4, 5, 6)"]
    assert await styles_of(page, "b", "color") == ["rgb(7, 8, 9)"] * 2
    assert await styles_of(page, "x-card", "display") == ["inline"] * 2
    assert await styles_of(page, ".partial", "borderLeftWidth") == ["4px"]
    assert await styles_of(page, "html", "opacity") == ["1"]
    assert [run.pages["styled.html"].count(f"rgb({first}, ") for first in (1, 4, 7)] == [1, 1, 1]


@in_the_browser
async def test_what_only_a_running_script_had_made_visible_stays_so(without_scripts):
    page = await without_scripts("hidden-until-started.html")

    assert await styles_of(page, "#animated", "opacity") == ["1"]
    assert await styles_of(page, "x-plain", "visibility") == ["visible"]
    assert await styles_of(page, "#edited", "color") == ["rgb(1, 2, 3)"]
    assert await page.text_content("pre") == "\nSecond line"


@in_the_browser
async def test_fields_show_their_values(without_scripts):
    page = await without_scripts("form.html")

    values = [await page.input_value(field) for field in ("#name", "select", "textarea")]

    assert values == ["Ada", "M", "</textarea>Hello"] and await page.is_checked("#box")


@in_the_browser
async def test_a_blob_becomes_a_file(without_scripts):
    page = await without_scripts("blob.html")

    assert await page.locator("img").evaluate("(image) => image.naturalWidth") == 7
    assert await page.get_attribute("a[download]", "href") is None


@in_the_browser
async def test_scrolling_leaves_its_content_and_no_trace(run, without_scripts):
    assert "Loaded late" in run.pages["scrolled.html"]
    assert not re.search("shrunk|furthest|Back to top", run.pages["scrolled.html"])
    assert await styles_of(await without_scripts("scrolled.html"), "#fading", "opacity") == ["1"]


@in_the_browser
async def test_elements_that_html_cannot_nest_stay_inside_each_other(without_scripts):
    page = await without_scripts("nested")

    counts = [await page.locator(f"#card #outer-{number} #inner-{number}").count() for number in range(5)]

    assert counts == [1] * 5
    assert await page.locator("#card > p#kept + b").count() == 1
    assert await styles_of(page, "#outer-4", "marginTop") == ["16px"]


def test_a_chart_has_the_shape_that_its_animation_leads_to(run):
    assert '<rect width="80">' in run.pages["chart.html"]


def test_a_consent_banner_goes_with_its_backdrop_and_its_lock(run):
    assert not re.search("cookies|privacy|backdrop|overflow", run.pages["banner.html"])
    assert "Chocolate Cookies" in run.pages["banner.html"] and "Our shop uses Cookies" in run.pages["banner.html"]


@in_the_browser
async def test_text_from_a_page_never_becomes_a_script(without_scripts):
    page = await without_scripts("hostile.html")

    scripts = await page.locator("script").evaluate_all("(all) => all.map((it) => it.type || it.getAttribute('src'))")
    data = json.loads(await page.text_content("script[type]"))

    assert [each for each in scripts if "prerender-" not in each] == ["application/ld+json", "/app.js"]
    assert data == {"name": await page.title()} and "window.owned" in data["name"]


def test_data_from_another_origin_is_there(run):
    assert "From another origin" in run.pages["remote.html"]


def test_no_page_shows_what_another_has_stored(run):
    assert "Seen before" not in run.pages["reads.html"]


def test_a_redirect_sends_everybody_on_only_if_it_cannot_depend_on_the_visitor(run):
    refresh = '<meta http-equiv="refresh" content="0; url=/shop/">'

    assert refresh in run.pages["old.html"] and "<script" not in run.pages["old.html"]
    for name in ("account.html", "reset.html", "on-phones.html"):
        assert run.pages[name] == run.pages["200.html"].replace("</head>", f"<noscript>{refresh}</noscript></head>")


def test_the_not_found_view_names_no_made_up_address(run):
    assert "There is no page at /404." in run.pages["404.html"]


def test_a_crawl_of_the_result_agrees_with_its_last_line(run, cli):
    cli(run.folder / "out", "--spa")

    outcomes = {record.url.split("/", 3)[3]: record for record in read_log("out.jsonl") if record.type == "page"}
    found = compare("out.jsonl")

    assert "window.owned" in outcomes["hostile"].live.structured_data[0]["name"]
    assert outcomes["old"].outcome == "redirect"
    assert outcomes["nowhere"].served.title == "App"
    assert found.reach.render == ()
    assert not any(record.js_errors for record in outcomes.values())


def test_a_second_run_gives_the_same_files(run, cli):
    cli(*run.arguments, code=3)

    assert read_files(run.folder / "out") == run.files
