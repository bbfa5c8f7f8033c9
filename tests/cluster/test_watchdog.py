import pytest

from render_crawler import CrawlError
from render_crawler._cluster.messages import Heartbeat
from render_crawler._cluster.watchdog import Watchdog


def patience(watchdog, heartbeat=None):
    """How many seconds pass without a worker before it gives up, and what it then says."""
    seconds = 0
    with pytest.raises(CrawlError) as raised:
        while (seconds := seconds + 1) < 1000:
            if heartbeat:
                watchdog.receive(heartbeat)
            watchdog.tick(workers=0)
    return seconds, str(raised.value).partition(". ")[0]


def test_a_head_that_never_answers_is_given_up():
    assert patience(Watchdog("head:1")) == (21, "Cannot join the Ray cluster at head:1: it does not answer")


def test_a_local_head_gets_time_to_start_but_not_to_fall_silent():
    assert patience(Watchdog("local")) == (301, "Ray did not start within 300 s")
    watchdog = Watchdog("local")
    watchdog.tick(workers=1)
    watchdog.receive(Heartbeat(wanted_workers=1, scheduled_workers=1))
    assert patience(watchdog) == (21, "The head of the local Ray cluster has stopped answering")


@pytest.mark.parametrize("wanted_workers", [0, 1])
def test_a_slow_first_worker_of_a_local_cluster_is_waited_for_and_no_node_is_blamed(wanted_workers):
    no_worker_yet = Heartbeat(wanted_workers=wanted_workers, scheduled_workers=0)
    assert patience(Watchdog("local"), no_worker_yet) == (301, "Ray did not start within 300 s")

    watchdog = Watchdog("local")
    watchdog.receive(no_worker_yet)
    assert patience(watchdog) == (301, "Ray did not start within 300 s")


def test_lost_nodes_are_waited_for_longer_than_the_first():
    verdict, watchdog = "No node of the Ray cluster at head:1 has free cores to render on", Watchdog("head:1")
    assert patience(Watchdog("head:1"), Heartbeat(wanted_workers=2, scheduled_workers=0)) == (21, verdict)
    watchdog.tick(workers=1)
    assert patience(watchdog, Heartbeat(wanted_workers=0, scheduled_workers=0)) == (301, verdict)


def test_a_crawl_does_not_wait_long_for_a_busy_node():
    watchdog = Watchdog("head:1")
    watchdog.receive(Heartbeat(wanted_workers=2, scheduled_workers=1))
    assert [watchdog.is_ready(workers) for workers in (0, 1, 2)] == [False, False, True]
    for _ in range(5):
        watchdog.tick(workers=1)
    assert watchdog.is_ready(workers=1)
