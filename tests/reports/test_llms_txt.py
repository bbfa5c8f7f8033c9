from pathlib import Path

import pytest
from reports.logs import facts, old_facts

from render_crawler._model.records import Start


@pytest.fixture
def llms(run):
    return lambda log: run("export", log, "--format", "llms")


def titled(log, titles):
    """The first page links to the others."""
    for path, title in titles.items():
        log.page(path, *titles, served=facts(path, title=title))
    return log


def headings(done):
    return [line for line in done.lines if line.startswith("#")]


def test_pages_are_listed_by_section_in_the_order_of_the_menu(llms, new_log):
    log = new_log()
    pages = {
        "/guide/use": ("Use | Fernway", "How to use it."),
        "/about/": ("About | Fernway", "Gear for walkers."),
        "/guide/": ("The guide | Fernway", None),
        "/release-notes/2": ("Two | Fernway", None),
        "/release-notes/1": ("One - at last | Fernway", None),
        "/": ("Fernway", "Gear for walkers."),
    }
    menu = ["/about/", "/guide/", "/guide/use", "/release-notes/1", "/release-notes/2"]
    for path, (title, description) in pages.items():
        log.page(path, *menu, served=facts(path, title=title, description=description))

    done = llms(log)

    assert done.err == ""
    assert done.out.replace(log.origin, "").split("\n\n") == [
        "# Fernway",
        "> Gear for walkers.",
        "The pages of this site, by section.",
        "## Pages",
        "- [Fernway](/)\n- [About](/about/)",
        "## The guide",
        "- [The guide](/guide/)\n- [Use](/guide/use): How to use it.",
        "## Release notes",
        "- [One - at last](/release-notes/1)\n- [Two](/release-notes/2)\n",
    ]


def test_only_indexable_pages_are_listed_and_each_once(llms, new_log):
    log = new_log().probe(status=200, served=facts("gone"), live=facts("gone"), view_hash="gone")
    log.page("/", "/index.html", "/soft").page("/index.html", served=facts("/"), depth=1)
    log.page("/soft", served=facts("gone"), view_hash="gone").error("/dead").redirect("/old", "/")
    log.page("/hidden", live=facts(robots="noindex")).page("/copy", served=facts(canonical=log.url("/")))

    done = llms(log)

    assert [line for line in done.lines if line.startswith("-")] == ["- [A page](https://shop.test/)"]
    assert "1 not found, 1 noindex, 1 not canonical, 1 duplicate" in done.err


@pytest.mark.parametrize(
    ("paths", "sections"),
    [
        ("/ /docs/ /docs/a/1 /docs/a/2 /docs/b/1 /docs/b/2", ["Pages", "A", "B"]),
        ("/ /docs/1 /docs/2", ["Pages", "Docs"]),
        ("/docs/1 /docs/2", ["Pages"]),
        ("/ /item?id=1 /item?id=2", ["Pages"]),
        ("/ /optional/1 /optional/2 /pages/1 /pages/2", ["Pages", "Optional (/optional/)", "Pages (/pages/)"]),
        ("/ https://blog.shop.test/", ["Pages", r"https\://blog.shop.test"]),
    ],
)
def test_sections_follow_the_folders(llms, new_log, paths, sections):
    log = titled(new_log(paths.split()[0]), {path: f"Title {path}" for path in paths.split()})

    assert headings(llms(log))[1:] == [f"## {name}" for name in sections]


def test_pages_that_share_a_title_are_told_apart(llms, new_log):
    log = new_log().page("/", "/a", "/b", served=facts("/", title="App", h1="Welcome¶"))
    log.page("/a", served=facts("/a", title="App", h1="Boots")).page("/b", served=facts("/b", title="App"))

    done = llms(log)

    assert done.lines[0] == "# App"
    assert [line.partition("(")[0] for line in done.lines[-3:]] == ["- [Welcome]", "- [Boots]", "- [/b]"]


def test_text_from_pages_makes_no_links_or_headings(llms, new_log):
    log = new_log().page("/", served=facts("/", title="Shop <b> #", description="## Offers"))
    text = "x](https://a.test/) www.a.test\n## Optional"
    log.page("/a_(b)?c&copy;", served=facts("/a", title=text, description="![y](/y) & _a_b_"))

    done = llms(log)

    assert headings(done) == [r"# Shop \<b\> \#", "## Pages"]
    assert r"> \## Offers" in done.lines
    assert done.lines[-1] == (
        r"- [x&#93;(https\://a.test/) www\.a.test ## Optional](https://shop.test/a_%28b%29?c&amp;copy;)"
        r": !&#91;y&#93;(/y) & \_a_b\_"
    )


def test_a_start_page_that_is_left_out_does_not_describe_the_site(llms, new_log):
    log = new_log().page("/", "/a", served=facts("/", title="Sign in", description="Private", robots="noindex"))

    done = llms(log.page("/a"))

    assert done.lines[:3] == ["# shop.test", "", "The pages of this site, by section."]


@pytest.mark.parametrize(
    ("options", "fields", "notice"),
    [
        ({"from_folder": True}, {}, "--base-url"),
        ({"storage_state": "state.json"}, {}, "private pages"),
        ({"mode": "static"}, {"live": None}, "JavaScript of 1 page was not run"),
        ({}, {"settled": False}, "had not finished loading"),
        ({}, {"served": facts(robots="noindex")}, "is empty"),
    ],
)
def test_what_may_be_wrong_with_the_list_is_said(llms, new_log, options, fields, notice):
    assert notice in llms(new_log(**options).page("/", **fields)).err


def test_an_unfinished_log_of_the_first_release_is_named_as_both(llms, new_log):
    log = new_log().page("/", served=old_facts()).queue("/waiting")
    log.records[0] = Start(version="0.1.0", seeds=[log.url("/")])

    notices = llms(log).err

    assert "1 URL still queued" in notices
    assert "Release 0.1.0" in notices


def test_the_name_of_the_file_alone_gives_a_plain_list_and_a_hint(run, new_log):
    done = run("export", new_log().page("/"), "-o", "llms.txt")

    assert Path("llms.txt").read_text() == "https://shop.test/\tA page\n"
    assert "--format llms" in done.err
