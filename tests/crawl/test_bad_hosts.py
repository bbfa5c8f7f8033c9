"""Outages here last for a number of requests, not of seconds, so that the machine's speed does not matter."""

import errno
import resource
import socket
import threading
from contextlib import suppress

import aiohappyeyeballs
import pytest
from support.results import wait_until
from support.site import hang_up, html, one_after_another, plain

from render_crawler import CrawlError
from render_crawler._browser.network.net_errors import failure_of_net_error
from render_crawler._engine import outages, retries
from render_crawler._http import fetcher, robots_cache
from render_crawler._policy import retries as retry_policy

PAGES = [f"/p{n}" for n in range(12)]
CLOSED = plain(status=503, headers={"Retry-After": 3600})


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(outages, "OUTAGE_PAUSES", (0.01,) * 6)
    monkeypatch.setattr(retry_policy, "_FIRST_BACKOFF_SECONDS", 0.01)
    for module in (retries, fetcher):
        monkeypatch.setattr(module, "RESTART_SECONDS", 0)
        monkeypatch.setattr(module, "SHORTAGE_PAUSES", (0.01,) * 3)


def limit_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))


class Server:
    """Answers with `pages`, and after `go_down` with `trouble`, until it has been checked three times."""

    def __init__(self, pages, trouble):
        self._pages, self._trouble = pages, trouble
        self._served = set()
        self._checks_left = 0
        self._lock = threading.Lock()

    def go_down(self, visit):
        self._checks_left = self._checks_left or 3
        return self._trouble(visit)

    def __call__(self, visit):
        with self._lock:
            if self._checks_left:
                self._checks_left -= visit.path in self._served
                return self._trouble(visit)
            answer = self._pages(visit)
            if not self._checks_left:
                self._served.add(visit.path)
            return answer


@pytest.mark.parametrize("most_retries", [0, 2])
@pytest.mark.parametrize("status", [502, 503, None])
def test_an_outage_in_a_chain_of_pages_is_waited_out(site, crawl, status, most_retries):
    def chain(visit):
        n = int(visit.path[1:] or 0)
        if n == 3 and len(site.asked("/3")) == 1:
            return site.otherwise.go_down(visit)
        return html(f"/{min(n + 1, 5)}")

    site.otherwise = Server(chain, (lambda _: plain(status=status)) if status else hang_up)

    assert len(crawl(retries=most_retries).ok) == 6


def test_a_broken_page_costs_one_check_of_its_host(site, crawl):
    site |= {"/": html("/broken"), "/broken": plain(status=500)}

    assert crawl().pages["/broken"].status == 500
    assert (len(site.asked("/broken")), len(site.asked("/"))) == (3, 2)


def test_pages_that_bring_the_server_down_are_given_up_and_no_other_is_blamed(site, crawl):
    def pages(visit):
        if visit.path.startswith("/export"):
            return site.otherwise.go_down(visit)
        return html("/export1", *PAGES, "/export2")

    site.otherwise = Server(pages, lambda _: plain(status=502))

    result = crawl(concurrency=4)

    assert (result.ok, result.reason) == ({"/", *PAGES}, "finished")
    assert [result.pages[path].status for path in ("/export1", "/export2")] == [502, 502]


def test_a_page_that_answers_and_then_brings_the_server_down_is_not_used_to_check_it(site, crawl):
    def pages(visit):
        if visit.path == "/export":
            site.otherwise.go_down(visit)
            return plain("a,b")
        return html(PAGES[0], "/export", *PAGES[1:])

    site.otherwise = Server(pages, lambda _: plain(status=502))

    assert (crawl(per_host=1).ok, len(site.asked("/export"))) == ({"/", *PAGES}, 1)


def test_a_link_that_works_only_once_does_not_make_its_host_seem_closed(site, crawl):
    site |= {"/": html("/once"), "/once": one_after_another(html("/a"), plain(status=403))}
    site |= {"/a": html("/broken"), "/broken": plain(status=500)}

    result = crawl()

    assert (result.reason, result.pages["/broken"].status) == ("finished", 500)


def test_the_last_attempt_after_a_429_follows_a_quiet_time(site, crawl):
    site |= {"/": html("/limited", *PAGES), "/limited": plain(status=429, headers={"Retry-After": 1})}
    site.otherwise = html()

    crawl(per_host=1, retries=1)

    last_attempt = site.asked("/limited")[-1]
    assert last_attempt.time - site.visits[site.visits.index(last_attempt) - 1].time > 0.8


def test_a_wait_that_outlasts_max_time_stops_only_the_first_run(site, crawl):
    site |= {"/": html("/shop", *PAGES), "/shop": plain(status=503, headers={"Retry-After": 290})}
    site.otherwise = html()

    assert crawl(per_host=1, max_time=1).reason == "max_time"
    assert crawl(per_host=1, max_time=100).ok == {"/", *PAGES}


def test_a_link_that_signs_out_is_never_asked_for_to_check_a_host(site, crawl):
    site |= {"/": html("/a", "/shop", "/s/9"), "/a": html(body="<a href=/s/9>Sign out</a>"), "/shop": CLOSED}

    crawl(per_host=1, header=["Authorization: Bearer made-up"])

    assert site.asked("/shop") and not site.asked("/s/9")


def test_a_long_wait_for_one_page_holds_up_no_other_and_that_page_is_not_asked_again(site, crawl):
    site |= {"/": html("/shop", *PAGES), "/shop": CLOSED, "/sitemap.xml": CLOSED}
    site.otherwise = html()

    result = crawl(per_host=1, sitemaps=True)

    assert (result.ok, result.pages["/shop"].status, len(site.asked("/shop"))) == ({"/", *PAGES}, 503, 1)


def test_a_long_wait_for_all_pages_is_obeyed_after_one_more_request(site, crawl, result):
    site["/"], site.otherwise = html(*PAGES), CLOSED

    with pytest.raises(CrawlError, match="60 minutes"):
        crawl(per_host=1)
    assert (result().queued, len(site.requested & set(PAGES))) == (set(PAGES), 2)


def test_a_few_closed_pages_do_not_stop_the_next_run_too(site, crawl):
    site["/"], site.otherwise = html(*PAGES[:3]), CLOSED

    with suppress(CrawlError):
        crawl(per_host=1)

    assert crawl(per_host=1).reason == "finished"


def test_endless_429s_end_the_run_and_keep_the_queue(site, crawl, result, monkeypatch):
    monkeypatch.setattr("render_crawler._frontier.host_limits._LONGEST_EXTRA_GAP", 0.01)
    site["/"], site.otherwise = one_after_another(html(*PAGES), plain(status=429)), plain(status=429)

    with pytest.raises(CrawlError, match="keeps refusing"):
        crawl()
    assert result().queued == set(PAGES)


def test_what_was_skipped_for_an_unreadable_robots_txt_is_loaded_once_it_can_be_read(
    site, new_site, crawl, log, monkeypatch
):
    monkeypatch.setattr(robots_cache, "UNREADABLE_SECONDS", 0.3)
    other = new_site()
    other["/robots.txt"], other.otherwise = one_after_another(plain(status=500), plain()), html()

    def home(_):
        wait_until(lambda: other.asked("/early") or (log.exists() and "robots_unreachable" in log.read_text()))
        return html(other.url("/late"), pause=0.4)

    site["/"] = home

    result = crawl([other.url("/early"), site.url()], scope="host", retries=0)

    assert result.ok == {"/", other.url("/early"), other.url("/late")}


@pytest.mark.parametrize("trouble", [plain(status=502), hang_up])
def test_a_run_that_finds_the_site_still_down_keeps_the_queue(site, crawl, result, trouble):
    rules = plain("User-agent: *\nDisallow: /no")
    site |= {"/": html("/no", *PAGES), "/robots.txt": rules}
    site.otherwise = html()
    crawl(max_pages=1)

    site["/robots.txt"] = trouble
    with pytest.raises(CrawlError, match=r"robots\.txt cannot be read.*stay queued"):
        crawl()
    assert (result().queued, result().skipped) == (set(PAGES), {"/no": "robots"})

    site["/robots.txt"] = rules
    assert (crawl().ok, len(site.asked("/"))) == ({"/", *PAGES}, 1)


def test_a_sitemap_that_is_down_is_named_even_at_a_guessed_address(site, cli, log):
    site |= {"/": html(), "/sitemap.xml": plain(status=502)}

    done = cli(site.url(), "--mode", "static", "--sitemaps", "--retries", 0, "-o", log)

    assert "sitemap.xml cannot be read: status 502" in done.stderr


def test_a_run_that_cannot_read_the_sitemaps_of_a_site_that_is_down_is_not_finished(site, crawl, log):
    site |= {"/": html(), "/a": html(), "/sitemap.xml": plain(site.url("/a"))}
    crawl()
    without_end = log.read_text().splitlines(keepends=True)[:-1]
    log.write_text("".join(without_end))

    site["/robots.txt"] = plain(status=502)
    with pytest.raises(CrawlError, match="was not read"):
        crawl(sitemaps=True)

    site["/robots.txt"] = plain()
    assert crawl(sitemaps=True).ok == {"/", "/a"}


def test_more_hosts_than_file_descriptors(new_site, cli, log, result):
    sites = [new_site() for _ in range(70)]
    for site in sites:
        site["/"] = html()

    cli(*(site.url() for site in sites), "--mode", "static", "-o", log, preexec_fn=limit_descriptors)

    assert len(result().ok) == 70


@pytest.mark.parametrize("ignore_robots_txt", [False, True])
@pytest.mark.parametrize("number", [errno.EMFILE, errno.EADDRNOTAVAIL])
def test_our_own_shortage_is_never_recorded(site, crawl, result, number, ignore_robots_txt):
    async def fail(*_, **__):
        raise OSError(number, "none left")

    site["/"] = html()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(CrawlError, match="this machine has run out of"):
        patch.setattr(aiohappyeyeballs, "start_connection", fail)
        crawl(ignore_robots_txt=ignore_robots_txt)

    assert (result().queued, result().pages, result().skipped) == ({"/"}, {}, {})


def test_a_lookup_without_a_thread_is_tried_again_without_using_a_retry(site, crawl, monkeypatch):
    look_up, failures = socket.getaddrinfo, [RuntimeError("can't start new thread")] * 2

    def failing_twice(*arguments):
        if failures:
            raise failures.pop()
        return look_up(*arguments)

    monkeypatch.setattr(socket, "getaddrinfo", failing_twice)
    site["/"] = html()

    assert len(crawl(site.url().replace("127.0.0.1", "localhost"), retries=0).ok) == 1


@pytest.mark.parametrize("name", ["INSUFFICIENT_RESOURCES", "ADDRESS_INVALID"])
def test_the_browsers_shortage_is_ours(name):
    assert retry_policy.is_shortage(failure_of_net_error(f"net::ERR_{name}"))


def test_too_few_descriptors_for_a_browser_are_named(site, cli, log):
    assert "ulimit -n" in cli(site.url(), "-o", log, preexec_fn=limit_descriptors, code=1).stderr
