"""The nightly job of previous.md and the recipes of data.md, run as they are written."""

import csv
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from promises.generated import DOCS
from support.site import api, hang_up, html, never, plain

needs_jq = pytest.mark.skipif(not shutil.which("jq"), reason="the recipe uses jq")


def blocks(page, language, heading=""):
    text = (DOCS / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text[text.index(heading) :], re.S)


def read_rows(name):
    with open(name, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


class NightlyJob:
    """Runs the script a line at a time, so that its commands start quickly."""

    def __init__(self, site, warm_command):
        self._site = site
        self._command = warm_command
        self._lines = blocks("previous.md", "sh")[0].replace("https://shop.example", site.origin).splitlines()
        assert self._lines[0] == "set -e"
        Path("update-index").write_text(blocks("previous.md", "python")[0])

    def texts(self, table):
        """The Markdown, by path."""
        with closing(sqlite3.connect("index.db")) as db:
            return {url.removeprefix(self._site.origin): text for url, text in db.execute(f"SELECT * FROM {table}")}

    def run(self, *crawl_options):
        """False if the script stops early."""
        return all(self._run_line(line, crawl_options) for line in self._lines)

    def _run_line(self, line, crawl_options):
        program, *words = shlex.split(line)
        if program == "./update-index":
            return subprocess.run([sys.executable, program, *words]).returncode == 0
        if program != "render-crawl":
            return subprocess.run(line, shell=True).returncode == 0
        if words[0] != "export":
            words += ["--mode", "static", "--retries", "0", *crawl_options]
        done = self._command.run(words, timeout=240)
        assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
        return done.returncode == 0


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
        index = job.texts("pages")
        return index.keys() == texts.keys() and all(text in index[path] for path, text in texts.items())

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


def test_the_nightly_job_indexes_the_same_text_once(site, warm_command):
    job = NightlyJob(site, warm_command)
    home = html("/index.html", "#top", "/a", body="<p>Welcome.</p>")
    site |= {"/": home, "/index.html": home, "/a": html(body="<p>Boots.</p>")}

    assert job.run() and job.texts("documents").keys() == {"/", "/a"}

    site["/"] = html("/index.html", body="<p>We have moved.</p>")

    assert job.run() and job.texts("documents").keys() == {"/", "/index.html", "/a"}


PRODUCTS = [("Kettle", "$49"), ("Sold out", ""), ('Tee | "Navy", XL', "$9"), ("Mug", "$5"), ("Mug", "$7")]
SHOW_PRODUCTS = """
let next = FIRST;
async function showMore() {
  const page = await (await fetch(next)).json();
  for (const { id, name, price } of page.products) {
    const priceTag = price && `<i class=price>${price}</i>`;
    m.insertAdjacentHTML("beforeend", `<p class=product><a class=name href=/p/${id}>${name}</a> ${priceTag}`);
  }
  next = page.next;
  if (!next) more.remove();
}
more.onclick = showMore;
showMore();
"""


@pytest.fixture
def shop(site):
    """Its listing has the last two products behind a button, and its home page repeats the first."""
    products = [{"id": number, "name": name, "price": price} for number, (name, price) in enumerate(PRODUCTS)]
    body = "<main id=m></main><button id=more class=load-more>Load more</button>"
    site["/"] = html("/all", body=body, script=SHOW_PRODUCTS.replace("FIRST", "'/api/featured'"))
    site["/all"] = html(body=body, script=SHOW_PRODUCTS.replace("FIRST", "'/api/first'"))
    site["/api/featured"] = api({"products": products[:1]})
    site["/api/first"] = api({"products": products[:3], "next": "/api/second"})
    site["/api/second"] = api({"products": products[3:]}, pause=0.3)
    for product in products:
        address = f"/api/products/{product['id']}"
        site[address] = api(product)
        script = f"fetch('{address}').then(r => r.json()).then(product => document.body.append(product.name))"
        site[f"/p/{product['id']}"] = html(script=script)
    return site


def run_in_shell(script, site):
    command = f"{shlex.quote(sys.executable)} -m render_crawler"
    script = script.replace("https://shop.example", site.origin).replace("render-crawl ", f"{command} ")
    subprocess.run(["sh", "-ec", script], check=True, timeout=240)


@needs_jq
@pytest.mark.parametrize(("function", "expected"), [(0, PRODUCTS[:3]), (1, PRODUCTS)], ids=["as shown", "load more"])
def test_the_listing_recipe_gives_each_product_once_with_its_price(shop, function, expected):
    heading = "## A row for each product"
    Path("products.js").write_text(blocks("data.md", "js", heading)[function])

    run_in_shell(blocks("data.md", "sh", heading)[0], shop)

    rows = sorted(read_rows("products.csv"), key=lambda row: row["url"])
    assert [(row["name"], row["price"]) for row in rows] == expected


@needs_jq
def test_the_capture_recipe_gives_the_prices_of_the_api(shop):
    run_in_shell(blocks("data.md", "sh", "The CSV export has no responses")[0], shop)

    assert [(row["name"], row["price"]) for row in read_rows("prices.csv")] == PRODUCTS[:3]
