"""The report's view of one page."""

import re

import pytest
from playwright.async_api import expect
from reports.in_a_browser.shop_report import ARTICLES, write_report
from reports.in_a_browser.views import addresses, go, part_of_page
from reports.logs import facts, scripted

pytestmark = pytest.mark.asyncio(loop_scope="module")

HOSTILE = "</script><img src=x onerror=alert(1)>$data{0}{}{{ 1 }}<!--"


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
