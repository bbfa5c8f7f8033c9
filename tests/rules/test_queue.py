import math
import random

import pytest

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import host_key
from render_crawler._frontier.queue import Queue, Tier
from render_crawler._model.enums import CrawlOrder


@pytest.mark.parametrize("seed", range(10))
def test_the_first_place_is_the_least_among_the_hosts_that_are_ready(seed):
    pick = random.Random(seed)
    queue = Queue(CrawlOrder.BREADTH_FIRST)
    turns = {f"h{n}.test": 0 for n in range(8)}
    waiting = {}

    def is_ready(entry, now):
        turn = turns[host_key(entry.url)]
        return turn is not None and max(turn, waiting[entry][1]) <= now

    for now in range(1, 400):
        host = pick.choice(list(turns))
        if turns[host] is None or turns[host] <= now:
            turns[host] = math.inf if pick.random() < 0.01 else pick.choice((0, 0, None, now + 9))
        entry = Entry(f"https://{pick.choice(list(turns))}/{now}", depth=pick.randrange(3))
        tier, not_before = pick.choice(list(Tier)), pick.choice((0, 0, now + 5))
        queue.add(entry, tier, not_before)
        waiting[entry] = ((tier, entry.depth, now), not_before)

        first = queue.first(now, lambda url: turns[host_key(url)])

        expected = min((entry for entry in waiting if is_ready(entry, now)), key=waiting.get, default=None)
        assert (first and first.entry) is expected
        assert queue.hosts() == {host_key(entry.url) for entry in waiting}
        if leaving := pick.choice((expected, expected, None, pick.choice(list(waiting)))):
            queue.remove(leaving)
            del waiting[leaving]


def test_choosing_does_not_ask_the_hosts_that_are_paused_or_further_back():
    queue = Queue(CrawlOrder.BREADTH_FIRST)
    for n in range(1000):
        queue.add(Entry(f"https://h{n}.test/{'paused' if n < 500 else ''}"), Tier.START_ORIGINS)
    asked = []

    def next_turn(url):
        asked.append(url)
        return 60 if url.endswith("paused") else 0

    while place := queue.first(1, next_turn):
        queue.remove(place.entry)

    assert (len(queue.hosts()), queue.next_wait_ends()) == (500, 60)
    assert len(asked) < 3000
