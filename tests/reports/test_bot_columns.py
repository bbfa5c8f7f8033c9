"""What the spreadsheet of pages says about the bots."""

import csv
from pathlib import Path

import pytest
from reports.logs import facts, scripted, shell

from render_crawler._model.bots import BOTS


@pytest.fixture
def shop(new_log):
    log = new_log().robots("User-agent: GPTBot\nDisallow: /paid")
    log.page("/", "/paid", "/app", "/quiet", "/old", scripted("/menu"), scripted("/#/a")).pages(
        "/paid", "/menu", "/#/a"
    )
    log.page("/app", **shell("/app")).page("/quiet", served=facts("quiet", robots="noindex"))
    return log.page("/old", final_url="/paid").end()


def rows_of(run, log):
    return list(csv.DictReader(run("export", log, "--format", "csv").out.lstrip("\ufeff").splitlines()))


def test_each_bot_has_a_column_with_the_answers_of_bots(run, shop):
    rows = rows_of(run, shop)

    columns = {bot: {shop.short(row["url"]): row[f"bot.{bot}"] for row in rows} for bot in BOTS}
    assert columns == shop.bots()
    assert set(columns["gptbot"].values()) == {"readable", "robots", "links", "noindex", "content"}
    assert list(rows[0])[-9:-7] == ["served_words", "bot.googlebot"]


def test_why_gives_the_reason_whenever_a_page_is_not_indexable(run, shop):
    for row in rows_of(run, shop):
        assert ("It is not indexable" in run("why", shop, row["url"]).out) == (row["indexable"] == "false")
    assert "moved by JavaScript" in run("why", shop, "/old").out


@pytest.mark.parametrize("name", ["pages.xlsx", "pages.ODS", "pages.json"])
def test_a_name_that_promises_another_format_gets_text_and_a_notice(run, shop, name):
    assert "Use .csv" in run("export", shop, "-o", name).err
    assert Path(name).read_text() == run("export", shop).out
    assert run("export", shop, "-o", name, "--format", "csv").err == run("export", shop, "-o", "pages.txt").err == ""
