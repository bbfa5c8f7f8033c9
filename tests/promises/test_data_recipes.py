"""The nightly job of previous.md and the listing of data.md, run as they are written."""

import csv
import re
import shlex
import subprocess
import sys
from pathlib import Path

from promises.generated import DOCS
from support.site import hang_up, html, never, plain


def first_block(page, language, heading=""):
    text = (DOCS / page).read_text("utf-8")
    return re.search(rf"{heading}.*?```{language}\n(.*?)```", text, re.S)[1]


def read_rows(name):
    with open(name, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


class NightlyJob:
    """Runs the script a line at a time, so that its commands start quickly and `index` can take the rows."""

    def __init__(self, site, warm_command):
        self._site = site
        self._command = warm_command
        self._lines = first_block("previous.md", "sh").replace("https://shop.example", site.origin).splitlines()
        assert self._lines[0] == "set -e"
        # The Markdown, by path.
        self.index = {}

    def run(self, *crawl_options):
        """False if the script stops early."""
        return all(self._run_line(line, crawl_options) for line in self._lines)

    def _run_line(self, line, crawl_options):
        program, *words = shlex.split(line)
        if program == "./update-index":
            self._update_index(*words)
            return True
        if program != "render-crawl":
            return subprocess.run(line, shell=True).returncode == 0
        if words[0] != "export":
            words += ["--mode", "static", "--retries", "0", *crawl_options]
        done = self._command.run(words, timeout=240)
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
        return done.returncode == 0

    def _update_index(self, changes):
        for row in read_rows(changes):
            path = row["url"].removeprefix(self._site.origin)
            if row["change"] == "removed":
                self.index.pop(path, None)
            else:
                self.index[path] = Path(row["file"]).read_text("utf-8")


def test_the_nightly_job_keeps_an_index_equal_to_the_site_through_bad_nights(site, warm_command):
    job = NightlyJob(site, warm_command)
    links = {"/": ["/section", "/a", "/b", "/c"], "/section": ["/behind", "/kept"]}
    texts = {path: f"About {path[1:]}." for path in ("/", "/section", "/behind", "/kept", "/a", "/b", "/c")}

    def publish(trouble=None):
        site.clear()
        for path, text in texts.items():
            site[path] = html(*(link for link in links.get(path, ()) if link in texts), body=f"<p>{text}</p>")
        site.update(trouble or {})

    def index_equals_site():
        return job.index.keys() == texts.keys() and all(text in job.index[path] for path, text in texts.items())

    publish()
    assert job.run() and index_equals_site()

    publish({"/section": plain(status=503), "/a": plain(status=500)})
    for _ in range(2):
        assert job.run() and index_equals_site()

    publish(dict.fromkeys(texts, hang_up))
    assert not job.run() and index_equals_site()

    del texts["/behind"], texts["/a"]
    texts["/kept"] = "Edited meanwhile."
    publish()
    assert job.run() and index_equals_site()

    del texts["/b"]
    publish({"/section": never})
    assert not job.run("--max-time", "1s")

    texts["/section"] = "Edited too."
    publish()
    assert job.run() and index_equals_site()


def test_the_listing_recipe_keeps_each_price_with_its_name(site):
    products = [("Kettle", "$49"), ("Sold out", ""), ("Tee | Navy", "$9")]
    cards = (f"<b class=name>{name}</b>{price and f'<i class=price>{price}</i>'}" for name, price in products)
    site["/"] = html(body="".join(f"<p class=product>{card}" for card in cards))
    heading = "## A row for each item"
    Path("items.js").write_text(first_block("data.md", "js", heading))
    code = first_block("data.md", "python", heading).replace("https://shop.example", site.origin)

    subprocess.run([sys.executable, "-c", code], check=True, timeout=240)

    assert [(row["name"], row["price"]) for row in read_rows("items.csv")] == products
