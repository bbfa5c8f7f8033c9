"""Crawls with --as, on a site that turns the bot away."""

import re

import pytest

from render_crawler._model.records import End


@pytest.mark.parametrize("status", [403, 451])
def test_the_row_and_the_report_say_that_the_bot_is_shut_out(new_log, run, texts, status):
    log = new_log(as_="gptbot", mode="static").robots().redirect("/", "/en").error("/en", status)
    log.add(End(reason="error", detail="GPTBot is shut out: the server answered its user agent."))

    text = run("bots", log).out

    assert text.startswith("GPTBot is shut out")
    assert re.search(r"content +refused +Unknown\n", text)
    assert re.search(r"GPTBot .* no +0 +- +- +- +- +1 +-\n", text)
    assert re.search(r"CCBot .* no +0 +- +- +- +- +- +1\n", text)
    headline = f"GPTBot is shut out: the server refused it with status {status} at https://shop.test/en."
    assert texts(log, "h1") == [headline] and "firewall" in texts(log, "#what-to-do")[0]
    # The second time, the file has to be known as a report.
    assert [run("report", log).err.splitlines()[0] for _ in range(2)] == [headline] * 2


def test_so_does_the_report_if_robots_txt_shuts_it_out(new_log, texts):
    log = new_log(as_="gptbot", mode="static").robots("User-agent: GPTBot\nDisallow: /").skip("/", "robots").end()

    assert texts(log, "h1")[0].startswith('GPTBot is shut out: "Disallow: /" (line 2 of /robots.txt, for GPTBot)')


@pytest.mark.parametrize(("as_", "status"), [("gptbot", 500), (None, 403)])
def test_another_failure_is_not_blamed_on_a_rule_against_the_bot(new_log, run, as_, status):
    log = new_log(as_=as_, mode="static").robots().error("/", status).end("error")

    assert "nothing to judge" in run("report", log, code=2).err
    assert "refused  Unknown" not in run("bots", log).out


def test_a_bot_that_is_refused_a_part_of_the_site_is_not_said_to_miss_nothing(new_log, run, texts):
    log = new_log(as_="gptbot", mode="static").robots().page("/", "/blog").error("/blog", 403).end()

    assert texts(log, ".affected li")[0].startswith("The server refuses GPTBot at 1 address. Used for")
    assert texts(log, "#bots td[data-label=Refused]")[0] == "1"
    assert "Missed by GPTBot: the server refuses it with status 403." in run("why", log, "/blog").out
    assert log.bots()["gptbot"] == {"/": "readable", "/blog": "unknown"}
