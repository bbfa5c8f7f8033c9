import msgspec
import pytest
from reports.logs import removed, scripted, unverified

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.page_counts import PageCounts
from render_crawler._model.records import Start


def test_each_page_is_classed_by_the_least_that_it_takes(new_log):
    log = new_log().page("/", "/s", scripted("/j"), scripted("/c", via="click"), scripted("/both"))
    log.page("/s", "/both").page("/j", "/behind", scripted("/more", via="scroll")).page("/c", "/behind")
    log.pages("/both", "/behind", "/more", "/alone")

    assert log.reach() == {
        "static": {"/", "/s", "/both"},
        "render": {"/j", "/behind"},
        "interaction": {"/c", "/more"},
        "unlinked": {"/alone"},
    }
    assert PageCounts(CrawlIndex(log.path)).by_reach == {"static": 3, "render": 2, "interaction": 2, "unlinked": 1}


def test_a_script_redirect_is_not_followed_without_scripts_but_its_served_links_are(new_log):
    log = new_log().page("/", "/http", "/script").redirect("/http", "/a")
    log.redirect("/script", "/b", "/c", by_script=True).pages("/a", "/b", "/c")

    assert log.reach() == {"static": {"/", "/a", "/c"}, "render": {"/b"}}


def test_a_served_link_to_a_hash_route_reaches_only_its_document(new_log):
    log = new_log().page("/", "/app#/inbox", scripted("/app"))
    log.page("/app#/inbox", "/terms", scripted("/mail")).pages("/app", "/terms", "/mail")

    assert log.reach() == {"static": {"/", "/app", "/terms"}, "render": {"/app#/inbox", "/mail"}}


def test_the_last_record_of_a_url_stands(new_log):
    log = new_log().page("/", "/a", "/b").page("/", "/b", scripted("/a")).pages("/a", "/b").queue("/b")

    assert log.reach() == {"static": {"/"}, "render": {"/a"}}


def test_the_start_urls_of_every_run_count(new_log):
    log = new_log().page("/")
    log.add(Start(seeds=[log.url("/later")], options={"mode": "render"})).page("/later")

    assert log.reach() == {"static": {"/", "/later"}}


def test_links_are_counted_on_good_pages_whose_scripts_ran(new_log):
    log = new_log(mode="auto").page("/", "/a", "/r", scripted("/b"), removed("/c")).redirect("/r", "/a")
    log.page("/a", unverified("/"), live=None)

    assert msgspec.to_builtins(log.compare().links) == {"both": 2, "js_only": 1, "static_only": 1}


@pytest.mark.parametrize(
    ("record", "complete"),
    [
        (lambda log: log.queue("/a"), False),
        (lambda log: log.failure("/a", "timeout"), False),
        (lambda log: log.skip("/a", "depth"), False),
        (lambda log: log.skip("/a", "robots_unreachable"), False),
        (lambda log: log.skip("/a", "robots"), True),
        (lambda log: log.skip("/a", "trap"), True),
        (lambda log: log.error("/a", 500), True),
        (lambda log: log.failure("/a", "timeout").queue("/a").page("/a"), True),
    ],
)
def test_a_crawl_is_complete_unless_an_unread_page_could_hold_a_link(new_log, record, complete):
    assert record(new_log().page("/", "/a")).compare().complete is complete


def test_each_fix_counts_only_what_those_above_it_leave(new_log):
    log = new_log().page("/", scripted("/small"), scripted("/big"))
    log.page("/big", "/shared", "/b").page("/small", "/shared").page("/b", scripted("/deep")).pages("/shared", "/deep")

    assert log.fixes() == [("/", "/big", 3), ("/", "/small", 1), ("/b", "/deep", 1)]


def test_a_link_that_a_shared_menu_lacks_is_one_fix(new_log):
    log = new_log().page("/", "/a", "/b", scripted("/shop"))
    log.page("/a", scripted("/shop")).page("/b", scripted("/shop")).page("/shop")

    assert log.fixes() == [("/", "/shop", 1)]


def test_a_very_long_series_of_pages_is_one_fix(new_log):
    last = 5000
    log = new_log().page("/", *(scripted(f"/{n}") for n in range(last, -1, -1))).page(f"/{last}")
    for n in range(last):
        log.page(f"/{n}", f"/{n + 1}")

    assert log.fixes() == [("/", "/0", last + 1)]
