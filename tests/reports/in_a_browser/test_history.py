"""The report's own addresses, and the browser's history."""

import pytest
from playwright.async_api import expect
from reports.in_a_browser.shop_report import PRODUCTS
from reports.in_a_browser.views import addresses, tally

pytestmark = pytest.mark.asyncio(loop_scope="module")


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
