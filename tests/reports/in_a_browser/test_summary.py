"""The report's summary, and the lists that its counts open."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect
from reports.in_a_browser.shop_report import PRODUCTS, shop_log, write_report
from reports.in_a_browser.views import addresses, go, part_of_page

pytestmark = pytest.mark.asyncio(loop_scope="module")

ROOT = Path(__file__).parents[3]
OLD_LOG = ROOT / "tests/promises/format-1.jsonl"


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
    await expect(page.locator("#verdict .note")).to_contain_text(re.compile("limit of pages.*go up or down", re.S))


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
