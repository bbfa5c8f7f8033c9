"""A client reads the report, so options and commands stay in the part for whoever runs the crawl."""

import re
from pathlib import Path

import pytest
from reports.logs import facts, scripted, shell

OPTION_OR_COMMAND = re.compile(r"(?<!\S)--?[a-z][\w-]*|render-crawl [a-z]+")
CLIENT_PARTS = "#summary > section"
OLD_LOG = Path(__file__).parents[1] / "promises" / "format-1.jsonl"


@pytest.mark.parametrize(
    ("options", "ending", "hint"),
    [
        ({}, "finished", "To check missing assets: crawl with --check assets."),
        ({"mode": "auto"}, "max_pages", "That is --max-pages. To continue, run the same command with a higher"),
        ({"mode": "static"}, "max_time", "crawl again without --mode static"),
        ({"mode": "static", "as_": "gptbot"}, "interrupted", "A crawl without --as also"),
        ({"from_folder": True, "spa": True}, "finished", "render-crawl inspect ./dist /app --spa"),
        ({"ignore_robots_txt": True}, "finished", "crawl without --ignore-robots-txt"),
    ],
)
def test_the_main_text_has_none(new_log, texts, options, ending, hint):
    log = new_log(**options).robots("Sitemap: https://shop.test/s.xml\nUser-agent: *\nDisallow: /private")
    log.page("/", "/app", "/blank", "/reused", "/unrendered", "/private", "/deep", scripted("/hidden"))
    log.page("/app", **shell("/app")).page("/blank", served=facts("blank", words=0, main_words=0))
    log.page("/hidden", served=facts("hidden", canonical="https://else.test/")).page("/reused", loaded="previous")
    log.page("/unrendered", served=facts("unrendered"), live=None).skip("/private", "robots").skip("/deep", "depth")
    log.checked("https://else.test/guarded", "http_error", status=403).end(ending)

    assert OPTION_OR_COMMAND.findall(" ".join(texts(log, CLIENT_PARTS))) == []
    assert hint in texts(log, "#for-operator")[0]


@pytest.mark.parametrize(
    ("options", "ending", "advice"),
    [
        ({"from_folder": True}, "max_pages", "Another run starts over."),
        ({"from_folder": True}, "finished", "That is --max-depth. Another run starts over."),
        ({"fresh": True}, "finished", "the same command with a higher limit and without --fresh."),
        ({"fresh": True}, "interrupted", "To continue, run the same command without --fresh."),
        ({}, "max_time", "That is --max-time. To continue, run the same command."),
    ],
)
def test_the_advice_on_continuing_fits_the_command(new_log, texts, options, ending, advice):
    log = new_log(**options).page("/", "/deep").skip("/deep", "depth").end(ending)

    assert advice in texts(log, "#for-operator")[0]


def test_the_main_text_has_none_for_a_log_of_the_first_release(texts):
    assert OPTION_OR_COMMAND.findall(" ".join(texts(OLD_LOG, CLIENT_PARTS))) == []
    assert "--fresh" in texts(OLD_LOG, "#for-operator")[0]
