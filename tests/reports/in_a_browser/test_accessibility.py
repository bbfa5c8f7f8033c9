"""The report on a phone, on paper and for a screen reader."""

import io
import re
from pathlib import Path

import pytest
from playwright.async_api import expect
from pypdf import PdfReader
from reports.in_a_browser.shop_report import ARTICLES
from reports.in_a_browser.views import addresses, go

pytestmark = pytest.mark.asyncio(loop_scope="module")

ROOT = Path(__file__).parents[3]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
PHONE = {"width": 360, "height": 700}


async def test_a_phone_loses_no_figure_and_still_sorts(show, shop):
    page = await show(shop, viewport=PHONE)
    width = "document.documentElement.scrollWidth"
    assert await page.evaluate(width) == PHONE["width"]
    await expect(page.locator("#changes .card").first).to_be_in_viewport()

    await page.get_by_role("link", name="Pages", exact=True).click()
    await page.get_by_role("button", name="Depth").click(click_count=2)

    await expect(page.locator("th[aria-sort=descending]")).to_have_text("Depth")
    await expect(page.locator("td[data-label=Depth]").first).to_have_text("2")
    await expect(page.locator("#pages-view tbody tr").first.locator("td:visible")).to_have_count(9)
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
