from render_crawler._frontier.host_limits import HostLimits
from render_crawler._model.options import Options
from render_crawler._policy.retries import backoff, parse_retry_after


def filled(url, **options):
    pace = HostLimits(Options(**options))
    host = pace.of(url)
    while host.has_room(0) and host.in_flight < 50:
        pace.begin_request(host, 0)
    return pace, host


def test_four_pages_per_host_but_no_limit_on_loopback_unless_given():
    assert filled("https://shop.test/")[1].in_flight == 4
    assert filled("http://localhost:3000/")[1].in_flight == 50
    assert filled("http://localhost:3000/", per_host=2)[1].in_flight == 2


def test_the_longer_of_delay_and_crawl_delay_wins():
    _, host = filled("https://shop.test/", delay=1)
    host.crawl_delay = 3

    assert (host.in_flight, host.has_room(2.9), host.has_room(3)) == (1, False, True)


def test_trouble_and_slow_answers_narrow_the_window_and_good_ones_widen_it_again():
    _, host = filled("https://shop.test/")
    host.note_answer(0.1)

    host.note_trouble()
    assert host.window == 2
    host.note_answer(3.0)
    assert host.window == 1.5
    for _ in range(5):
        host.note_answer(0.1)
    assert host.window == 4


def test_a_wait_of_over_five_minutes_gives_the_host_up():
    host = HostLimits(Options()).of("https://shop.test/")

    host.back_off(0, 300)
    assert (host.has_room(299), host.has_room(300), host.given_up) == (False, True, None)
    host.back_off(0, 301)
    assert "Retry-After" in host.given_up


def test_backoff_grows_with_jitter_up_to_a_bound():
    assert [backoff(attempt, 1) for attempt in (0, 1, 2, 99)] == [0.5, 1, 2, 30]
    assert backoff(1, 0) == 0.5


def test_retry_after_as_seconds_or_as_a_date():
    values = ["7", "Thu, 01 Jan 1970 00:01:00 GMT", "soon", "-1", None]
    assert [parse_retry_after(value, now=20) for value in values] == [7, 40, None, None, None]
