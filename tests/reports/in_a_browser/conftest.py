"""Opens the HTML report in a real browser."""

import base64

import pytest
import pytest_asyncio
from playwright.async_api import expect
from reports.in_a_browser.shop_report import shop_log, write_report
from reports.logs import LogBuilder

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "home.png").write_bytes(PNG)
    before = LogBuilder(folder / "before.jsonl").page("/", "/gone", "/typo", "/help/faq").page("/gone").error("/typo")
    before.page("/help/faq", js_errors=["oops"])
    return write_report(shop_log(folder / "shop.jsonl").write(), before.write())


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
