"""The HTML report, in a real browser."""

import os
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect
from reports.logs import facts, scripted

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._browser.process.launch import launch
from render_crawler._model.settings import BrowserSettings
from render_crawler._output.html import table_data
from render_crawler._output.html.sections import sections_of

in_browser = pytest.mark.asyncio(loop_scope="module")
HOSTILE = "</script><img src=x onerror=alert(1)>$data{0}{}{{ 1 }}<!--"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        launched = await launch(playwright, BrowserSettings(), [])
        yield launched.browser
        await launched.browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def show(browser, run):
    """Opens a log's report. It must ask for nothing but itself, and log no error."""
    pages, trouble = [], []

    async def show(log, **settings):
        run("report", log)
        address = Path("log.html").resolve().as_uri()
        pages.append(page := await browser.new_page(**settings))
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        await page.goto(address)
        return page

    yield show
    for page in pages:
        await page.close()
    assert trouble == []


@pytest.fixture
def shop(new_log):
    products = [f"/p/{n}" for n in range(30)]
    log = new_log().page("/", "/help/faq", "/dead", scripted("/p/")).page("/help/faq").error("/dead")
    log.page("/p/", *products, served=facts("list", title="Shop"), live=facts("list", title="Catalog"))
    return log.pages(*products)


def addresses(page, table):
    return page.locator(f"#{table} tbody .address")


@in_browser
async def test_the_verdict_fixes_and_charts_show_without_scripts(show, shop):
    page = await show(shop, java_script_enabled=False)

    assert await page.inner_text("h1") == "Without JavaScript, 31 of 33 pages cannot be found, and 0 cannot be read."
    assert await page.locator("#fixes li > *").all_inner_texts() == [
        "Put the link / → /p/ in the served HTML",
        "31 more pages",
    ]
    assert await page.locator(".squares .render").count() == 31
    rows = [text.split() for text in await page.locator(".depths tbody tr").all_inner_texts()]
    assert rows == [["Start", "1", "1"], ["1", "click", "1", "2"], ["2", "clicks", "0", "30"], ["Unreached", "31", "0"]]


@in_browser
async def test_pages_can_be_searched_sorted_and_extended(show, shop):
    page = await show(shop)
    await expect(page.locator("#pages [role=status]")).to_have_text("Showing 25 of 33.")

    await page.click("#pages .tally button")
    await expect(addresses(page, "pages")).to_have_count(33)
    await page.locator("#pages").get_by_role("button", name="Address").click(click_count=2)
    await expect(addresses(page, "pages").first).to_have_text("/p/29")
    await page.get_by_label("Search pages").fill("CATALOG")
    await expect(addresses(page, "pages")).to_have_text(["/p/"])


@in_browser
async def test_a_section_or_a_kind_filters_its_table(show, shop):
    page = await show(shop)

    await page.get_by_role("link", name="/help/ 1 page").click()
    await page.get_by_role("link", name="Broken links").click()

    await expect(addresses(page, "pages")).to_have_text(["/help/faq"])
    await expect(addresses(page, "findings")).to_have_text(["/dead"])


@in_browser
async def test_the_keyboard_opens_served_and_rendered_values_side_by_side(show, shop):
    page = await show(shop)
    opener = page.locator("#pages").get_by_role("button", name="/p/", exact=True)

    await opener.press("Enter")

    await expect(page.locator("dialog tbody tr").first.locator("td")).to_have_text(["Shop", "Catalog"])
    await expect(page.locator("dialog mark")).to_have_text(["Catalog"])
    await page.keyboard.press("Escape")
    await expect(opener).to_be_focused()


@in_browser
async def test_page_text_stays_text(show, new_log):
    path = f"/{HOSTILE}"
    log = new_log().page("/", scripted(path), live=facts(title=HOSTILE), js_errors=[HOSTILE]).page(path)
    page = await show(log)

    await addresses(page, "pages").first.click()

    await expect(page.locator("dialog mark").first).to_have_text(HOSTILE)
    await expect(page.locator("header strong")).to_have_text(HOSTILE)
    await expect(page.locator("#fixes code").last).to_have_text(path)
    await expect(page.locator("img")).to_have_count(0)


@in_browser
async def test_it_fits_a_phone_follows_the_colour_scheme_and_prints_whole(show, shop):
    page = await show(shop.page("/" + "long" * 60), viewport={"width": 360, "height": 700}, color_scheme="dark")
    ink = "getComputedStyle(document.body).color"

    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    assert await page.evaluate(ink) == "rgb(231, 234, 238)"
    await page.emulate_media(media="print")
    await page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert await page.evaluate(ink) == "rgb(27, 31, 36)"
    await expect(addresses(page, "pages")).to_have_count(34)


@in_browser
async def test_a_shortened_table_says_so_and_keeps_the_hidden_pages(show, shop, monkeypatch):
    monkeypatch.setattr(table_data, "MOST_PAGES", 2)
    monkeypatch.setattr(table_data, "MOST_FINDINGS_OF_A_KIND", 5)
    page = await show(shop)

    await expect(page.locator("#pages .listing .note")).to_contain_text("2 of 33 pages")
    await expect(page.locator("#findings .listing .note")).to_contain_text("5 of 31 findings")
    await expect(addresses(page, "pages")).to_have_text(["/p/", "/p/0"])


def test_control_characters_do_not_reach_the_file(run, new_log):
    path = "/a\u202e/b"
    log = new_log().page("/", scripted(path), served=facts(title="Big\nsale\x1b[2J\u202e")).page(path)

    html = run("report", log, "-o", "-").out

    assert "<strong>Big sale\ufffd[2J\ufffd</strong>" in html
    assert not {"\x1b", "\u202e"} & set(html)


def test_a_report_without_findings_hides_their_box(run, new_log):
    assert '<div class="kinds"></div>' in run("report", new_log().page("/"), "-o", "-").out


@pytest.mark.parametrize("command", ["status", "compare", "export"])
def test_only_the_report_loads_the_template_engine(cli, shop, command):
    imports = cli(command, shop.write(), env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "msgspec" in imports
    assert "jinja2" not in imports


def test_a_large_site_is_drawn_with_a_bounded_number_of_squares(run, new_log):
    paths = [f"/{section}/{n}" for section in range(40) for n in range(1000 if section == 0 else 20)]

    html = run("report", new_log().page("/", *paths).pages(*paths), "-o", "-").out

    assert "Each square is up to 5 pages." in html
    assert html.count('data-section="') == 18


def test_sections_look_inside_a_folder_that_holds_nearly_everything(new_log):
    paths = [f"/en/{name}{n}" for name in ("blog/", "docs/", "item?id=") for n in range(4)]

    sections = sections_of(CrawlIndex(new_log().pages("/", "/en/blog", *paths).write()))

    assert [(name, len(nodes)) for name, nodes in sections] == [
        ("/en/blog/", 5),
        ("/en/docs/", 4),
        ("/en/item?…", 4),
        ("/", 1),
    ]


def test_the_default_name_replaces_a_report_but_no_other_file(run, shop):
    run("report", shop)
    run("report", shop)
    Path("log.html").write_text("my page")

    assert "-o" in run("report", shop, code=2).err
    assert Path("log.html").read_text() == "my page"
