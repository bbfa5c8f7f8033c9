"""Pages on which the crawl found no text, though nothing failed."""

import csv

import pytest
from reports.logs import facts, scripted

from render_crawler._model.audit import Audit

EMPTY = facts("empty", words=0, main_words=0)
MENU = facts("menu", words=60, main_words=0)
NOTICE = facts("Please wait while the app is being loaded", words=8, main_words=8)


@pytest.mark.parametrize(
    "fields",
    [
        pytest.param({"served": EMPTY, "loaded": "browser"}, id="scripts write nothing"),
        pytest.param({"served": EMPTY, "loaded": "http"}, id="no scripts and no words"),
        pytest.param({"served": EMPTY, "live": MENU, "loaded": "browser"}, id="scripts write only the menu"),
        pytest.param({"served": NOTICE, "live": EMPTY, "loaded": "browser"}, id="scripts only clear a notice"),
    ],
)
def test_it_is_unknown_in_every_output(new_log, run, texts, fields):
    log = new_log().robots().page("/", "/a").page("/a", **fields).end()

    assert {row["/a"] for row in log.bots().values()} == {"unknown"}
    assert "Unknown: 1 page showed no main text" in run("bots", log).out
    assert "Unknown for all 8 bots: the crawl found no main text" in run("why", log, "/a").out
    assert "No main text was found on 1 page, even with JavaScript: /a" in run("compare", log).out
    assert "cannot tell about 1 page" in texts(log, ".affected")[0]
    rows = csv.DictReader(run("export", log, "--format", "csv").lines)
    assert [row["bot.gptbot"] for row in rows] == ["readable", "unknown"]


def test_a_page_of_pictures_is_readable_if_it_has_a_heading_or_a_menu_and_no_scripts(new_log):
    log = new_log().robots().page("/", "/menu", "/heading").page("/menu", served=MENU, loaded="http")
    log.page("/heading", served=facts("Hills", words=1, main_words=1, h1="Hills"), loaded="browser").end()

    assert {answer for row in log.bots().values() for answer in row.values()} == {"readable"}


def test_a_reason_that_is_certain_still_counts(new_log):
    log = new_log().robots().page("/", scripted("/hidden"), "/wiped").page("/hidden", served=EMPTY)
    table = log.page("/wiped", live=EMPTY, audit=Audit(words_removed=100)).end().bots()

    assert (table["gptbot"]["/hidden"], table["gptbot"]["/wiped"]) == ("links", "readable")
    assert (table["googlebot"]["/hidden"], table["googlebot"]["/wiped"]) == ("unknown", "content")
