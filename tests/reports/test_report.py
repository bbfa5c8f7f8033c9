"""The HTML report, in a real browser."""

import base64
import csv
import io
import re
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect
from pypdf import PdfReader
from reports.logs import LogBuilder, facts, scripted, served, shell

from render_crawler._analysis.analysis import Analysis
from render_crawler._browser.process.launch import launch
from render_crawler._model.audit import Audit
from render_crawler._model.settings import BrowserSettings
from render_crawler._output.html.data import blocks, details
from render_crawler._output.html.data import findings as finding_rows
from render_crawler._output.html.document import report_html

pytestmark = pytest.mark.asyncio(loop_scope="module")

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
OLD_LOG = ROOT / "tests/promises/format-1.jsonl"
HOSTILE = "</script><img src=x onerror=alert(1)>$data{0}{}{{ 1 }}<!--"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PHONE = {"width": 360, "height": 700}
SIZES = "/gr%C3%B6%C3%9Fen"
ARTICLES = [f"/blog/{number}" for number in range(260)]
PRODUCTS = [f"/product/{number}" for number in range(8)]
OFFERS = [f"/offer-{number}" for number in range(7)]


def shop_log(path):
    """The articles have a broken link in their footer. The crawl stopped with one URL queued."""
    log = LogBuilder(path).robots("User-agent: ClaudeBot\nDisallow: /help/")
    menu = ["/help/faq", SIZES, "/gone", "/later", scripted("/blog/", "Our blog"), scripted("/catalog")]
    log.page("/", *menu, *map(scripted, OFFERS), files={"screenshot": "home.png"})
    log.page("/help/faq", served=facts("faq", title="=1+1, or so"), files={"screenshot": "missing.png"})
    log.page(SIZES, "/long" * 60).page("/long" * 60).pages(*OFFERS)
    rewritten = Audit(words_added=12, text_added=("New boots",), words_removed=3, text_removed=("Please wait",))
    log.page("/catalog", *PRODUCTS, served=facts(title="Shop"), live=facts(title="Catalog"), audit=rewritten)
    log.page("/blog/", *(served(path, "Read on") for path in ARTICLES))
    for path in PRODUCTS:
        log.page(path, **shell(path))
    for path in ARTICLES:
        log.page(path, served("/dead", "Imprint"))
    return log.error("/dead").error("/gone").queue("/later").end("max_pages")


def write_report(log, baseline=None):
    path = log.with_suffix(".html")
    path.write_text(report_html(Analysis(log, baseline, compares_bots=True)), "utf-8")
    return path


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "home.png").write_bytes(PNG)
    before = LogBuilder(folder / "before.jsonl").page("/", "/gone", "/typo", "/help/faq").page("/gone").error("/typo")
    before.page("/help/faq", js_errors=["oops"])
    return write_report(shop_log(folder / "shop.jsonl").write(), before.write())


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        launched = await launch(playwright, BrowserSettings(), [])
        yield launched.browser
        await launched.browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def show(browser):
    """Opens a report. It must ask for nothing but itself, and log no error."""
    pages, trouble = [], []

    async def show(report, route="", **settings):
        address = report.as_uri()
        pages.append(page := await browser.new_page(**settings))
        page.on("request", lambda request: request.url.startswith((address, "data:")) or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: trouble.append(message.text))
        await page.goto(address + route)
        return page

    yield show
    for page in pages:
        await expect(page.locator("#trouble")).to_be_hidden()
        await page.close()
    assert trouble == []


def addresses(page):
    return page.locator(".view:visible td.main a")


def tally(page):
    return page.locator(".view:visible [role=status]")


def part_of_page(page, heading):
    return page.locator("dialog section", has=page.locator("h3", has_text=heading))


async def go(page, route):
    await page.evaluate("route => { location.hash = route; }", route)


async def downloaded_rows(page):
    async with page.expect_download() as started:
        await page.locator(".view:visible").get_by_role("button", name="Download CSV").click()
    content = Path(await (await started.value).path()).read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


async def test_the_first_screen_has_the_verdict_the_bots_and_three_things_to_do_even_without_scripts(show, log):
    page = await show(
        write_report(shop_log(log).write()), java_script_enabled=False, viewport={"width": 1366, "height": 850}
    )

    await expect(page.locator("h1:visible")).to_have_text(
        "Without JavaScript, 277 of 281 pages crawled so far cannot be found, and 8 cannot be read."
    )
    await expect(page.locator(".affected li")).to_contain_text(
        [
            "ClaudeBot misses 278 pages so far. Kept out by robots.txt: 1. Cannot be found: 277.",
            "PerplexityBot and CCBot miss 277 pages so far.",
            "Applebot miss no page so far.",
        ]
    )
    await expect(page.locator("#first-tasks h3")).to_have_text(
        [
            "Put the link from the home page to /blog/ in the served HTML",
            "Fix the broken links",
            "Put the link from the home page to /catalog in the served HTML",
        ]
    )
    await expect(page.locator("#first-tasks li").last).to_be_in_viewport(ratio=1)
    await expect(page.locator("#verdict .note")).to_contain_text(re.compile("--max-pages.*go up or down", re.S))


@pytest.mark.parametrize("is_old", [False, True], ids=["today", "release-0.1.0"])
async def test_every_count_opens_as_many_rows_as_it_says(show, shop, log, is_old):
    log.write_bytes(OLD_LOG.read_bytes())
    page = await show(write_report(log) if is_old else shop)
    for view in ("#findings", "#pages"):
        await go(page, view)
        await expect(page.locator(f"{view}-view")).to_be_visible()

    # Both tables have their data now, so each click is answered before the next turn of the event loop.
    opened = await page.evaluate("""async () => {
      const results = [];
      for (const link of document.querySelectorAll("[data-count]")) {
        link.click();
        await new Promise((done) => setTimeout(done));
        const tally = document.querySelector(".view:not([hidden]) [role=status]").textContent;
        results.push([link.hash, Number(link.dataset.count), Number.parseInt(tally.replaceAll(",", ""))]);
      }
      return results;
    }""")

    assert len(opened) > 40
    assert [(route, said, shown) for route, said, shown in opened if said != shown] == []


async def test_a_fix_a_tile_and_the_steps_that_are_folded_away_name_their_pages(show, shop):
    page = await show(shop)

    await page.locator("#fixes li", has_text="Prerender /product/*").get_by_role("link", name="8 pages").click()
    await expect(addresses(page)).to_have_text(PRODUCTS)
    await page.go_back()
    await page.get_by_text("And 4 more").click()
    await page.locator("#fixes li", has_text="/offer-6").get_by_role("link", name="1 more page").click()
    await expect(addresses(page)).to_have_text(["/offer-6"])
    await page.go_back()
    await page.locator(".tile", has_text="/help/").click()
    await expect(addresses(page)).to_have_text(["/help/faq"])
    await page.go_back()
    await page.get_by_role("link", name="1 URL still queued").first.click()
    await expect(page.locator("td.main")).to_have_text(["/laterNot loaded: still queued"])


async def test_sections_come_worst_first_and_say_what_each_bot_misses(show, shop):
    page = await show(shop)

    await expect(page.locator(".tile strong")).to_contain_text(["/blog/", "/product/", "Top-level pages", "/help/"])
    help_row = page.locator("#bots-by-section tbody tr", has_text="/help/")
    await expect(help_row.locator("td")).to_have_text(["1 of 1", "0 of 1", "0 of 1"])
    await help_row.get_by_role("link").click()
    await addresses(page).click()
    await expect(part_of_page(page, "Bots")).to_contain_text('Missed by ClaudeBot: "Disallow: /help/" (line 2')


async def test_a_baseline_leads_with_what_is_new_fixed_and_lost(show, shop):
    page = await show(shop)

    await expect(page.locator("h1:visible")).to_have_text(re.compile(r"\d+ new findings, 2 fixed,\s+and 1 page lost"))
    await expect(page.locator("#changes .card").last).to_contain_text("/gone: is now broken (404)")
    await page.locator("#changes h2", has_text="fixed").get_by_role("link").click()
    await expect(addresses(page)).to_have_text(["/typo", "/help/faq"])


async def test_a_broken_link_lists_all_its_sources_and_each_source_shows_it(show, shop):
    page = await show(shop, "#findings?kind=broken_link")

    await expect(addresses(page)).to_have_text(["/dead", "/gone"])
    await page.get_by_role("link", name="All 260 sources").click()
    await page.locator("dialog .sources").get_by_role("button", name="Show more (240 left)").click()
    await expect(page.locator("dialog .sources .address")).to_have_text(ARTICLES)
    await page.locator("dialog .sources").get_by_role("link", name="/blog/259").click()
    await expect(part_of_page(page, "Findings to fix here: 1")).to_contain_text('/dead as href="/dead" “Imprint”: 404')
    await go(page, "#pages?q=/blog/259")
    await expect(page.locator("td[data-label='Findings to fix here']")).to_have_text(["1"])


async def test_a_page_shows_its_chain_links_text_and_screenshot(show, shop):
    page = await show(shop, "#pages?page=/blog/7")

    await expect(page.locator(".chain li")).to_have_text(
        [
            "/ (home page) where the crawl starts",
            "/blog/ “Our blog” added by JavaScript",
            "/blog/7 “Read on” in the served HTML",
        ]
    )
    await expect(part_of_page(page, "Links in: 1").locator("li")).to_contain_text(["/blog/ “Read on”"])
    await expect(part_of_page(page, "Links out: 1").locator("li")).to_contain_text(["Status 404"])
    await go(page, "#pages?page=/catalog")
    await expect(page.locator("dialog tbody tr").first.locator("td")).to_have_text(["Shop", "Catalog"])
    await expect(page.locator("dialog ins, dialog del")).to_have_text(["New boots", "Please wait"])
    await go(page, "#pages?page=/")
    await expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 1)
    await go(page, "#pages?page=/help/faq")
    await expect(part_of_page(page, "Screenshot")).to_contain_text(re.compile("not in this report.*10 MB in all", re.S))


async def test_back_forward_and_reload_keep_the_filters_the_order_and_the_open_page(show, shop):
    page = await show(shop, "#pages")
    section = page.get_by_label("Section", exact=True)

    await section.select_option("/product/")
    await page.get_by_role("button", name="Address").click(click_count=2)
    await page.get_by_label("Search pages").fill("/3")
    await expect(addresses(page)).to_have_text(["/product/3"])
    await addresses(page).click()
    assert page.url == f"{shop.as_uri()}#pages?section=/product/&sort=-address&q=/3&page=/product/3"
    await page.reload()
    await expect(page.locator("dialog h2")).to_have_text("/product/3")

    await page.go_back()
    await expect(page.locator("dialog")).to_be_hidden()
    await expect(page.get_by_label("Search pages")).to_have_value("/3")
    await page.go_back()
    await expect(addresses(page)).to_have_text(PRODUCTS[::-1])
    await expect(page.get_by_label("Search pages")).to_have_value("")
    await page.evaluate("history.go(-3)")
    await expect(section).to_have_value("")
    await expect(tally(page)).to_have_text("281 pages, the first 50 shown")
    await page.go_forward()
    await expect(section).to_have_value("/product/")
    await expect(addresses(page)).to_have_text(PRODUCTS)


async def test_back_returns_to_the_place_in_the_summary(show, shop):
    page = await show(shop)
    link = page.locator("#causes").get_by_role("link", name="Broken links")

    await link.click()
    await expect(page.locator("h1:visible")).to_be_focused()
    await page.go_back()

    await expect(link).to_be_in_viewport()


async def test_an_address_from_another_report_shows_no_rows_and_says_why(show, shop):
    page = await show(shop, "#pages?list=constructor&sort=nothing&rows=-1&page=/elsewhere")

    await expect(page.locator("dialog")).to_contain_text("This address is not in this report.")
    await expect(page.locator(".view:visible .active-filters")).to_contain_text("constructor (not in this report)")
    await expect(tally(page)).to_have_text("0 pages")


async def test_search_finds_an_address_however_it_is_typed_and_a_source(show, shop):
    page = await show(shop, "#pages")

    for typed, found in [
        ("GRÖßEN", ["/größen"]),
        ("https://shop.test/help/faq#returns", ["/help/faq"]),
        (f"https://shop.test{SIZES}", ["/größen"]),
        ("shop.test/catalog", ["/catalog"]),
        ("https://shop.test/gro\u0308ßen", ["/größen"]),
        ("https://other.test/catalog", []),
        ("https://shop.test/catalog?utm_source=mail", ["/catalog"]),
        ("Home page", ["/ (home page)"]),
        ("/dead", ["/dead"]),
        ("gon", ["/gone"]),
    ]:
        await page.get_by_label("Search pages").fill(typed)
        await expect(addresses(page)).to_have_text(found)

    await go(page, "#findings?kind=broken_link&q=https://shop.test/blog/201")
    await expect(addresses(page)).to_have_text(["/dead"])
    await expect(page.locator("td.sources")).to_contain_text("/blog/201")


async def test_findings_filter_by_severity_and_advice_shows_only_when_asked_for(show, shop):
    page = await show(shop, "#findings?q=/product/1")
    severities = page.locator(".view:visible td .severity")

    await expect(severities).to_have_text(["high", "medium"])
    await page.get_by_label("Severity", exact=True).select_option("medium")
    await expect(severities).to_have_text(["medium"])
    await page.get_by_label("Severity", exact=True).select_option("advice")
    await expect(severities.first).to_have_text("advice")


async def test_the_filtered_rows_download_with_formulas_as_text(show, shop):
    page = await show(shop, "#pages?section=/help/")

    [row] = await downloaded_rows(page)
    assert (row["url"], row["title"], row["click_depth"]) == ("https://shop.test/help/faq", "'=1+1, or so", "1")

    await go(page, "#findings?kind=broken_link&q=dead")
    rows = await downloaded_rows(page)
    assert [row["source"] for row in rows] == [f"https://shop.test{path}" for path in ARTICLES]
    assert {(row["url"], row["link_text"]) for row in rows} == {("https://shop.test/dead", "Imprint")}

    await go(page, "#findings?kind=broken_link&q=/blog/201")
    await expect(page.locator("td.sources")).to_contain_text("/blog/201")
    assert [row["source"] for row in await downloaded_rows(page)] == ["https://shop.test/blog/201"]


async def test_show_more_keeps_the_focus_and_the_place_and_outlasts_a_reload(show, shop):
    page = await show(shop, "#pages")
    button = page.get_by_role("button", name="Show more")
    await button.focus()
    place = await page.evaluate("scrollY")

    await page.keyboard.press("Enter")
    await expect(addresses(page)).to_have_count(250)
    await expect(button).to_be_focused()
    assert await page.evaluate("scrollY") == place > 0
    await page.reload()
    await expect(addresses(page)).to_have_count(250)
    await button.click()
    await expect(page.locator("#pages-view tbody tr").nth(250)).to_be_focused()


async def test_a_click_outside_and_escape_close_the_dialog_and_give_the_focus_back(show, shop):
    page = await show(shop, "#pages")
    opener = addresses(page).nth(1)

    await opener.press("Enter")
    await page.locator("dialog h3").first.click()
    await expect(page.locator("dialog")).to_be_visible()
    await page.mouse.click(5, 5)
    await expect(page.locator("dialog")).to_be_hidden()
    await expect(opener).to_be_focused()

    await opener.press("Enter")
    await expect(page.locator("dialog")).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(opener).to_be_focused()
    await expect(page).to_have_url(f"{shop.as_uri()}#pages")


async def test_a_phone_loses_no_figure_and_still_sorts(show, shop):
    page = await show(shop, viewport=PHONE)
    width = "document.documentElement.scrollWidth"
    assert await page.evaluate(width) == PHONE["width"]
    await expect(page.locator("#changes .card").first).to_be_in_viewport()

    await page.get_by_role("link", name="Pages", exact=True).click()
    await page.get_by_role("button", name="Depth").click(click_count=2)

    await expect(page.locator("th[aria-sort=descending]")).to_have_text("Depth")
    await expect(page.locator("td[data-label=Depth]").first).to_have_text("2")
    await expect(page.locator("#pages-view tbody tr").first.locator("td:visible")).to_have_count(8)
    assert await page.evaluate(width) == PHONE["width"]


async def test_print_names_the_filters_repeats_the_headings_and_ignores_the_dialog(show, shop):
    page = await show(shop, "#pages?found=no&q=blog&page=/catalog", color_scheme="dark")
    await expect(page.locator("dialog")).to_be_visible()

    sheets = [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(await page.pdf())).pages]

    assert "Found without JavaScript: No" in sheets[0] and "Search: blog" in sheets[0]
    assert len(sheets) > 2 and all("Address" in sheet and "Depth" in sheet for sheet in sheets if "/blog/" in sheet)
    assert set(re.findall(r"/blog/\d+", " ".join(sheets))) == set(ARTICLES)
    assert "Catalog" not in " ".join(sheets)
    await expect(addresses(page)).to_have_count(50)


@pytest.mark.parametrize("settings", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}], ids=str)
async def test_axe_finds_no_serious_violation(show, shop, settings):
    assert AXE.exists(), "run `make node_modules/.installed`"
    page = await show(shop, **settings)
    await page.evaluate(AXE.read_text("utf-8"))

    for route, sign in [
        ("#summary", "#verdict"),
        ("#findings?q=gone", "#findings-view td.main"),
        ("#pages?section=/product/", "#pages-view td.main"),
        ("#pages?section=/product/&page=/catalog", "dialog"),
    ]:
        await go(page, route)
        await expect(page.locator(sign).first).to_be_visible()
        violations = await page.evaluate("axe.run({resultTypes: ['violations']}).then((result) => result.violations)")
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert [(route, each["id"], each["nodes"][0]["html"]) for each in serious] == []


async def test_page_text_stays_text(show, new_log):
    path = f"/{HOSTILE}"
    log = new_log().page("/", scripted(path, HOSTILE), live=facts(title=f"{HOSTILE}\u202e"), js_errors=[HOSTILE])
    page = await show(write_report(log.page(path).write()))

    await expect(page.locator("header strong")).to_have_text(f"{HOSTILE}\ufffd")
    await page.locator("#fixes").get_by_role("link", name=path).click()
    await expect(page.locator("dialog h2")).to_have_text(path)
    await page.locator(".chain").get_by_role("link", name="home page").click()
    await expect(page.locator("dialog td mark").first).to_have_text(f"{HOSTILE}\ufffd")
    await expect(page.locator("img")).to_have_count(0)


async def test_a_very_large_report_is_compressed_and_says_what_it_leaves_out(show, log, monkeypatch):
    monkeypatch.setattr(blocks, "LONGEST_PLAIN_JSON", 100)
    monkeypatch.setattr(details, "MOST_LINKS", 5)
    monkeypatch.setattr(finding_rows, "MOST_FINDINGS_OF_A_KIND", 5)
    report = write_report(shop_log(log).write())
    assert "/blog/259" not in report.read_text("utf-8")

    page = await show(report, "#findings?kind=js_only_page&page=/blog/259")

    await expect(page.locator("#findings-view .note", has_text="5 of 277 findings")).to_be_visible()
    await expect(tally(page)).to_have_text("5 findings")
    await expect(page.locator("dialog .note")).to_contain_text("only of the pages nearest to the start")
