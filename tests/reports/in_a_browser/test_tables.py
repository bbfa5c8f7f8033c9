"""The report's tables of pages and findings."""

import csv
import io
from pathlib import Path

import pytest
from playwright.async_api import expect
from reports.in_a_browser.shop_report import ARTICLES, SIZES, shop_log, write_report
from reports.in_a_browser.views import addresses, go, tally

from render_crawler._output.html.data import blocks, details
from render_crawler._output.html.data import findings as finding_rows

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def downloaded_rows(page):
    async with page.expect_download() as started:
        await page.locator(".view:visible").get_by_role("button", name="Download CSV").click()
    content = Path(await (await started.value).path()).read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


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
    assert (row["bot.googlebot"], row["bot.claudebot"]) == ("readable", "robots")
    await expect(page.locator("td[data-label='Bots that miss it']")).to_have_text("Kept out by robots.txt: ClaudeBot")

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
