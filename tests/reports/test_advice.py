"""The kinds of finding that are listed only when they are asked for."""

import json
import random

import pytest
from reports.logs import ORIGIN, facts

from render_crawler._extract.text_sketch import sketch_of
from render_crawler._model.audit import Audit


def complete(name, **fields):
    return facts(name, **{"title": name, "description": name, "h1": name, **fields})


@pytest.fixture
def shop(new_log):
    log = new_log().page("/", "/old", "/dead", served=complete("home")).redirect("/old", "/")
    log.redirect("/dead", "/404").error("/404")
    log.page("/bare", served=facts(title=None))
    log.page("/a", served=complete("a", title="Same")).page("/b", served=complete("b", title="Same", description="a"))
    log.page("/hidden", served=facts(title="Same", robots="noindex"))
    return log.page("/copy", served=facts(title="Same", canonical=f"{ORIGIN}/a"))


def advice(run, log, *flags, code=0):
    findings = json.loads(run("compare", log, "--json", *flags, code=code).out)["findings"]
    return [(finding["kind"], log.short(finding["url"])) for finding in findings if finding["severity"] == "advice"]


def test_it_is_about_indexable_pages(run, shop):
    assert advice(run, shop, "--all") == [
        ("title_missing", "/bare"),
        ("title_duplicate", "/a"),
        ("title_duplicate", "/b"),
        ("description_missing", "/bare"),
        ("description_duplicate", "/a"),
        ("description_duplicate", "/b"),
        ("h1_missing", "/bare"),
        ("link_to_redirect", "/old"),
    ]


def test_it_shows_only_where_it_is_named_and_in_a_closed_part_of_the_report(run, shop):
    assert advice(run, shop) == []
    assert advice(run, shop, "--kind", "h1_missing") == [("h1_missing", "/bare")]
    assert advice(run, shop, "--fail-on", "h1_missing", code=3) == [("h1_missing", "/bare")]
    assert advice(run, shop, "--all", "--baseline", shop) == []
    before, _, rest = run("report", shop, "-o", "-").out.partition('<details class="further">')
    assert "without a main heading" not in before and "without a main heading" in rest.partition("</details>")[0]


def test_a_near_duplicate_names_the_page_that_it_resembles(new_log):
    chance = random.Random(1)
    first, second = ([str(chance.random()) for _ in range(300)] for _ in range(2))
    log = new_log()
    for path, words in {"/": first, "/edited": [*first[:-3], "new"], "/other": second}.items():
        log.page(path, audit=Audit(text_sketch=sketch_of(" ".join(words))))

    (path, detail), *others = log.found("near_duplicate").items()

    assert (path, others) == ("/edited", [])
    assert detail.endswith("of its main text is that of /")
