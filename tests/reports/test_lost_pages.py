import pytest
from reports.logs import facts, old_facts, scripted

NOINDEX = facts(robots="noindex")


@pytest.fixture
def old(new_log):
    return new_log(name="old.jsonl", origin="https://staging.test")


def test_a_page_is_lost_unless_it_or_a_good_page_answers(new_log, old):
    lost = "/404 /403 /soft /hidden /to-404 /to-hidden /members /loop /forbidden /unlinked".split()
    kept = "/same /moved /away /429 /excluded /file".split()
    old.page("/", *lost, *kept, "/always-hidden").pages(*lost, *kept).page("/always-hidden", served=NOINDEX)
    new = new_log().probe(status=200, view_hash="missing", live=facts("missing")).pages("/", "/same", "/login")
    new.error("/404").error("/403", 403).error("/429", 429).page("/soft", view_hash="missing")
    new.page("/hidden", served=NOINDEX).page("/always-hidden", served=NOINDEX).page("/file", outcome="not_html")
    redirects = {"/moved": "/same", "/away": "https://other.test/", "/loop": "/loop", "/members": "/login"}
    for path, target in (redirects | {f"/to-{name}": f"/{name}" for name in ("404", "hidden")}).items():
        new.redirect(path, target)
    new.skip("/forbidden", "robots", "Disallow: /f").skip("/excluded", "excluded")

    assert set(new.found("page_lost", old)) == set(lost)


def test_a_page_that_is_now_forbidden_to_google_alone_is_lost(new_log, old):
    def site(log, agent):
        return log.robots(f"User-agent: {agent}\nDisallow: /a").page("/", "/a").page("/a")

    site(old, "CCBot")

    assert set(site(new_log(), "Googlebot").found("page_lost", old)) == {"/a"}
    assert site(new_log(), "GPTBot").found("page_lost", old) == {}
    assert site(new_log(ignore_robots_txt=True), "*").found("page_lost", old) == {}
    assert site(new_log(), "Googlebot").found("page_lost", site(new_log(name="same.jsonl"), "Googlebot")) == {}


def test_a_crawl_that_looked_less_hard_loses_nothing(new_log):
    old = new_log(name="old.jsonl", click=True, sitemaps=True).queue("/listed", via="sitemap")
    old.page("/", scripted("/js"), scripted("/clicked", via="click")).pages("/js", "/clicked", "/listed")

    same_options = new_log(click=True, sitemaps=True).page("/")
    # Without an end, it may have been killed while it waited for a sitemap.
    assert set(same_options.found("page_lost", old)) == {"/js", "/clicked"}
    assert set(same_options.end().found("page_lost", old)) == {"/js", "/clicked", "/listed"}
    assert set(new_log().page("/").found("page_lost", old)) == {"/js"}
    assert new_log(mode="static").page("/").found("page_lost", old) == {}
    assert new_log().page("/").queue("/waiting").found("page_lost", old) == {}


def test_a_gate_mentions_a_collapse_even_if_it_does_not_fail_on_it(run, new_log, old):
    paths = [f"/{number}" for number in range(45)]
    old.page("/", *paths).pages(*paths)
    gate = "compare", new_log().page("/"), "--baseline", old, "--fail-on"

    failed = run(*gate, "page_lost", code=3)

    assert "45 pages of the baseline went missing; add page_lost" in run(*gate, "broken_link").err
    assert "45 new findings with 1 cause" in failed.out


def test_after_a_move_to_another_domain_the_old_addresses_decide(new_log, old):
    old.page("/", "/renamed", "/forgotten").pages("/renamed", "/forgotten")
    new = new_log("/", *map(old.url, ["/", "/renamed", "/forgotten"])).page("/", "/new", "/forgotten")
    new.pages("/new", "/forgotten").redirect(old.url("/"), "/").redirect(old.url("/renamed"), "/new")

    assert list(new.error(old.url("/forgotten")).found("page_lost", old)) == [old.url("/forgotten")]


def test_what_lies_behind_a_page_that_was_not_read_is_not_lost(new_log, old):
    old.page("/", "/blog", "/busy", "/gone").page("/blog", "/post").page("/post", "/deep").page("/busy", "/a")
    old.page("/gone", "/b").pages("/deep", "/a", "/b")
    new = new_log().page("/", "/blog", "/busy", "/gone").skip("/blog", "excluded").error("/busy", 429).error("/gone")

    assert set(new.found("page_lost", old)) == {"/gone", "/b"}


def test_what_the_baseline_could_not_see_is_no_loss(new_log, old):
    old.page("/").page("/agent", served=old_facts()).page("/late", live=None).page("/all", served=old_facts())
    old.page("/soft", served=facts("shell"), live=None)
    new = new_log().probe(status=200, view_hash="missing", live=facts("missing")).page("/")
    new.page("/agent", served=facts(robots="googlebot: noindex")).page("/late", live=NOINDEX).page(
        "/all", served=NOINDEX
    )
    new.page("/soft", served=facts("shell"), live=facts("missing"), view_hash="missing")

    assert list(new.found("page_lost", old)) == ["/all"]


def test_a_page_that_has_gone_blank_is_lost(new_log, old):
    empty = facts("empty", words=40, main_words=0)
    paths = "/blank /spinner /unsettled /unrendered /pictures /was-unsettled /shorter".split()
    old.page("/", *paths).pages(*paths).page("/pictures", served=empty).page("/was-unsettled", settled=False)

    def site(log):
        log.page("/", *paths).page("/shorter", served=facts(main_words=5))
        log.page("/spinner", served=facts("wait", words=1, main_words=1), js_errors=["Caught TypeError: no"])
        log.page("/unsettled", served=empty, settled=False).page("/unrendered", served=empty, live=None)
        return log.page("/blank", served=empty).page("/pictures", served=empty).page("/was-unsettled", served=empty)

    detail = "now has no main text, even with JavaScript (100 words before)"
    assert site(new_log()).found("page_lost", old) == {"/blank": detail, "/spinner": detail}
    assert site(new_log(block=["api"])).found("page_lost", old) == {}
