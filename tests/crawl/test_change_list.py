"""The change list of real crawls."""

import shutil
from pathlib import Path

from support.site import html

from render_crawler._output.export.changes import Changes


def publish(site, price, date):
    footer = f"<footer>Last updated on {date}</footer>"
    site["/"] = html(body=f'<main><h1>Shop</h1><p>See <a href="/boots">our boots</a>.</p></main>{footer}')
    site["/boots"] = html(body=f"<main><h1>Boots</h1><p>They cost {price} euros.</p></main>{footer}")


def changed(old_log, log):
    changes = Changes(old_log, log)
    assert changes.notices() == []
    return [(row.cells["url"], row.cells["fields"], row.cells["file"]) for row in changes.table().rows]


def test_it_follows_the_markdown_and_needs_no_saved_file(site, crawl, log):
    publish(site, "49.00", "5 May")
    crawl(save="markdown")
    publish(site, "49.90", "6 May")
    crawl(save="markdown")
    [new_file] = [file for file in Path("log.files").iterdir() if "49.90" in file.read_text()]
    shutil.rmtree("log.files")

    assert changed(Path("log.prev.jsonl"), log) == [(site.url("/boots"), ["text"], new_file.as_posix())]


def test_without_markdown_it_follows_the_main_text(site, crawl, log):
    publish(site, "<b>$</b>49", "5 May")
    crawl()
    publish(site, "<b>£</b>49", "6 May")
    crawl()

    assert changed(Path("log.prev.jsonl"), log) == [(site.url("/boots"), ["text"], None)]


def test_a_reused_page_has_not_changed(site, crawl, log):
    publish(site, "49.00", "5 May")
    crawl(save="markdown")
    crawl(save="markdown", previous=log)

    assert '"loaded":"previous"' in log.read_text()
    assert changed(Path("log.prev.jsonl"), log) == []

    crawl(previous=log)

    assert "markdown_hashes" not in log.read_text()
