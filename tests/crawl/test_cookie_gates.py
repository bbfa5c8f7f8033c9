"""A cookie gate sets a cookie and sends the visitor back. No page behind it is lost, whichever answer comes first."""

import itertools

import pytest
from support.results import wait_until
from support.site import Answer, html, one_after_another, redirect

GATED = ["/a", "/b", "/c"]
ORDERS = [order for order in itertools.permutations([*GATED, "/gate"]) if order[0] != "/gate"]


def has_cookie(visit):
    return visit.headers["Cookie"] is not None


@pytest.fixture
def site(site):
    site["/"] = html(*GATED)
    site["/gate"] = redirect("/a", Set_Cookie="in=1")
    site.otherwise = lambda visit: html() if has_cookie(visit) else redirect("/gate")
    return site


@pytest.mark.parametrize("order", ORDERS, ids="".join)
def test_pages_that_share_a_gate_are_loaded_in_every_order_of_answers(site, crawl, result, order):
    def in_its_turn(answer):
        """Holds a first answer back until all pages have been requested and those before it are in the log."""

        def route(visit):
            earlier = order[: order.index(visit.path)]
            wait_until(lambda: all(site.asked(path) for path in GATED) and set(earlier) <= set(result().order))
            return answer

        return route

    site["/gate"] = one_after_another(in_its_turn(site["/gate"]), site["/gate"])
    for path in GATED:
        site[path] = one_after_another(in_its_turn(redirect("/gate")), site.otherwise)

    crawled = crawl(concurrency=8)

    assert tuple(dict.fromkeys(crawled.order))[1:] == order
    assert crawled.ok == {"/", *GATED}


def test_a_gate_is_passed_again_after_a_resume_has_lost_its_cookie(crawl):
    assert crawl(max_pages=2, concurrency=1, order="dfs").ok == {"/", "/a"}

    assert crawl().ok == {"/", *GATED}


def test_a_gate_of_two_hops_is_passed_after_a_cut_at_any_line(site, crawl, log):
    site["/gate"] = redirect("/check", Set_Cookie="in=1")
    site["/check"] = redirect("/a")
    assert crawl(concurrency=1).ok == {"/", *GATED}
    lines = log.read_bytes().splitlines(keepends=True)

    for cut in range(len(lines)):
        log.write_bytes(b"".join(lines[:cut]))
        assert crawl(concurrency=1).ok == {"/", *GATED}, cut


def test_a_page_that_sets_the_cookie_itself_and_has_it_checked_elsewhere_is_loaded(site, crawl):
    site["/"] = html("/a")
    site["/a"] = lambda visit: html() if has_cookie(visit) else redirect("/check", Set_Cookie="in=1")
    site["/check"] = redirect("/a")

    assert crawl().ok == {"/", "/a"}


def test_a_loop_that_keeps_setting_cookies_ends(site, crawl):
    numbers = itertools.count()
    site["/"] = html("/a")
    site["/a"] = lambda visit: redirect("/gate", Set_Cookie=f"n={next(numbers)}")

    assert crawl().pages["/a"].outcome == "redirect"
    assert len(site.asked("/a")) == 3


def test_a_loop_without_cookies_is_requested_once(site, crawl):
    site["/gate"] = redirect("/a")

    assert crawl().ok == {"/"}
    assert [len(site.asked(path)) for path in [*GATED, "/gate"]] == [1, 1, 1, 1]


def test_a_gate_is_remembered_after_the_wanted_page_has_redirected_elsewhere(site, crawl):
    site["/"] = lambda visit: redirect("/en/" if has_cookie(visit) else "/gate")
    site["/gate"] = redirect("/", Set_Cookie="in=1")
    site["/en/"] = html(*GATED)
    assert crawl(max_pages=1).ok == {"/en/"}

    assert crawl().ok == {"/en/", *GATED}


def test_a_gate_does_not_become_the_parent_of_a_page_from_a_sitemap(site, crawl):
    site["/"] = html()
    site["/sitemap.xml"] = Answer(f"<urlset><url><loc>{site.url('/a')}</loc></url></urlset>", content_type="text/xml")

    page = crawl(sitemaps=True).pages["/a"]

    assert (page.outcome, page.parent) == ("ok", None)
