"""Times `compare` and `report` on a made-up log of a large site, and how long that report takes to open."""

import argparse
import asyncio
import random
import string
import sys
import tempfile
import time
from pathlib import Path

import msgspec
from measuring import measure
from playwright.async_api import async_playwright

from render_crawler._browser.process.launch import launch
from render_crawler._model.audit import Audit
from render_crawler._model.records import FACT_NAMES, Facts, Link, Page, RobotsTxt, Start
from render_crawler._model.settings import BrowserSettings

ORIGIN = "https://shop.test"
MENU_LENGTH = 30
# By the name of a view: its address, and an element that shows that it is there.
VIEWS = {
    "summary": ("", "nav [aria-current]"),
    "pages": ("#pages", "#pages-view tbody tr"),
    "findings": ("#findings", "#findings-view tbody tr"),
    "one page": ("#pages?page=/", "dialog section"),
}


def records(page_count, is_app):
    """Each page has a menu, ten children and ten related pages. In an app, scripts write all text and links."""
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9))) for _ in range(5000)]

    def words(count):
        return " ".join(chance.choices(vocabulary, k=count))

    titles = [words(5) for _ in range(page_count)]
    urls = [f"{ORIGIN}/section-{number % 25}/article-{number}" for number in range(page_count)]
    urls[0] = f"{ORIGIN}/"
    yield Start(seeds=urls[:1], options={"mode": "render"}, facts=FACT_NAMES)
    yield RobotsTxt(origin=ORIGIN, text="")
    for number, (url, title) in enumerate(zip(urls, titles, strict=True)):
        children = range(10 * number + 1, min(10 * number + 11, page_count))
        related = [(31 * number + step) % page_count for step in range(10)]
        targets = dict.fromkeys([*range(MENU_LENGTH), *children, *related])
        links = [Link(urls[each], titles[each], not is_app and each % 7 != 3, True, "anchor") for each in targets]
        live = Facts(title=title, h1=title, description=words(20), words=300, main_words=200, text_hash=url)
        served = Facts(title="Shop", main_words=0, text_hash="shell") if is_app else live
        audit = Audit(words_added=200, text_added=(words(12), words(12))) if is_app else Audit()
        yield Page(url=url, outcome="ok", status=200, title=title, served=served, live=live, audit=audit, links=links)


async def time_views(report):
    async with async_playwright() as playwright:
        launched = await launch(playwright, BrowserSettings(), [])
        for name, (route, sign) in VIEWS.items():
            page = await launched.browser.new_page()
            began = time.monotonic()
            await page.goto(report.as_uri() + route)
            await page.locator(sign).first.wait_for()
            print(f"  opening {name:10} {time.monotonic() - began:5.1f} s")
            await page.close()
        await launched.browser.close()


async def main(page_count):
    for site in ("site", "app"):
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "log.jsonl")
            with log.open("wb") as file:
                file.writelines(msgspec.json.encode(record) + b"\n" for record in records(page_count, site == "app"))
            print(f"{site} of {page_count:,} pages")
            for command in ("compare", "report"):
                cost = await measure(sys.executable, "-m", "render_crawler", command, log)
                print(f"  {command:18} {cost.seconds:5.1f} s {cost.peak_bytes >> 20:5} MB")
            report = log.with_suffix(".html")
            print(f"  the file has {report.stat().st_size >> 20} MB")
            await time_views(report)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=50_000)
    asyncio.run(main(parser.parse_args().pages))
