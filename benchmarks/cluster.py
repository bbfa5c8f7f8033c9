"""What limits a cluster: the cost of Ray beside real browsers, and the rate of one coordinator.

python benchmarks/cluster.py overhead [URL_OR_FOLDER] [--pages N] [--rounds N]
python benchmarks/cluster.py coordinator [--pages N] [--workers N] [--browser-paced]
"""

import argparse
import asyncio
import gc
import json
import os
import statistics
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

import cluster_site
import psutil

from render_crawler._cluster import watchdog
from render_crawler._cluster.loader import ClusterLoader
from render_crawler._engine.setup import open_crawl
from render_crawler._inputs.config import Config
from render_crawler._inputs.request import make_request

# The share of the pages that counts as start-up: tabs open, scripts compile and the queue fills.
WARM_UP = 0.15


@dataclass
class Sample:
    time: float
    cpu: Counter
    memory: int

    @classmethod
    def take(cls):
        me, cpu = psutil.Process(), Counter()
        cpu["coordinator"] = time.process_time()
        for process in me.children(recursive=True):
            with suppress(psutil.Error):
                # With the children that have ended, such as retired tabs.
                cpu[_role(process)] += sum(process.cpu_times()[:4])
        return cls(time.monotonic(), cpu, me.memory_info().rss)


def _role(process):
    line = " ".join(process.cmdline())
    if "_cluster.driver" in line:
        return "driver"
    if line.startswith("ray::Actor"):
        return "actors"
    return "rest of Ray" if "ray::" in line or "/ray/" in line else "browser"


class Meter:
    """Watches a crawl from the end of its warm-up to its last page."""

    wants_more = True

    def __init__(self, pages):
        self._marks, self._seen, self._samples = (round(pages * WARM_UP), pages), 0, []
        self.pages = pages - self._marks[0]

    def recorded(self, records):
        if records and records[-1].type == "page" and records[-1].outcome == "ok":
            self._seen += 1
            if self._seen in self._marks:
                self._samples.append(Sample.take())

    def notice(self, text):
        pass

    def span(self):
        if len(self._samples) < 2:
            raise SystemExit(f"The site has only {self._seen} pages. Lower --pages.")
        return self._samples

    @property
    def rate(self):
        first, last = self.span()
        return self.pages / (last.time - first.time)

    def __str__(self):
        first, last = self.span()
        cpu = ", ".join(f"{role} {1000 * spent / self.pages:.2f}" for role, spent in (last.cpu - first.cpu).items())
        return f"{self.rate:.1f} pages/s; CPU ms per page: {cpu}"


def measure(target, log, pages, **options):
    async def crawl():
        request = make_request([str(target)], {"max_pages": pages, "fresh": True, **options}, Config())
        async with open_crawl(request, log, meter) as crawling:
            await crawling.run()

    meter = Meter(pages)
    # As the command does.
    gc.freeze()
    asyncio.run(crawl())
    return meter


def overhead(arguments, scratch):
    target, ratios = arguments.site or cluster_site.build(scratch / "site"), []
    for _ in range(arguments.rounds):
        alone = measure(target, scratch / "log.jsonl", arguments.pages)
        print(f"one machine  {alone}", flush=True)
        on_ray = measure(target, scratch / "log.jsonl", arguments.pages, ray="local")
        print(f"--ray local  {on_ray}", flush=True)
        ratios.append(on_ray.rate / alone.rate)
    print(f"--ray local reaches {statistics.median(ratios):.0%} of the rate without it (median of {len(ratios)}).")


def coordinator(arguments, scratch):
    # The cluster claims the cores for that many workers, which only sleep.
    os.environ["RAY_OVERRIDE_RESOURCES"] = json.dumps({"CPU": 4 * arguments.workers})
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parent)
    log = scratch / "log.jsonl"
    renderer = f"cluster_stand_in:{'BrowserPaced' if arguments.browser_paced else 'StandIn'}"
    with (
        patch.object(ClusterLoader, "start", partial(ClusterLoader.start, renderer=renderer)),
        # Many workers on few cores are slow to start, and start-up is not what is measured.
        patch.multiple(watchdog, FIRST_WORKER_SECONDS=300, OTHER_WORKERS_SECONDS=300),
    ):
        # Nothing is requested from this address.
        meter = measure("http://127.0.0.1:9/", log, arguments.pages, ray="local", ignore_robots_txt=True)
    print(meter)
    print(f"Log: {log.stat().st_size / arguments.pages / 1000:.1f} KB per page.")
    first, last = meter.span()
    print(f"Coordinator's memory: {(last.memory - first.memory) / meter.pages:.0f} bytes more per page.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("overhead", help="--ray local against one machine, with real browsers")
    command.add_argument("site", nargs="?", help="a URL or a folder; default: a built-in app")
    command.add_argument("--pages", type=int, default=200)
    command.add_argument("--rounds", type=int, default=3)
    command.set_defaults(run=overhead)
    command = commands.add_parser("coordinator", help="the coordinator's rate, with stand-ins for the browsers")
    command.add_argument("--pages", type=int, default=30_000)
    command.add_argument("--workers", type=int, default=8)
    command.add_argument("--browser-paced", action="store_true", help="at most 30 pages/s per worker")
    command.set_defaults(run=coordinator)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        arguments.run(arguments, Path(scratch))


if __name__ == "__main__":
    main()
