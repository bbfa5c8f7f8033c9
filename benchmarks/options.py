"""What other ways of reading cost, on the first pages of Debian's Python manual."""

import asyncio
import os
import sys
from pathlib import Path
from statistics import median
from unittest.mock import patch

from measuring import measure

MANUAL = Path("/usr/share/doc/python3.11/html")
CRAWL = (sys.executable, "-m", "render_crawler", MANUAL, "--max-pages", 60)
WITHOUT_RELAY = Path(__file__).resolve().parents[1] / "tests/browser/without_relay"
RUNS = 3
# By name: the options, and variables for the environment.
WAYS = {
    "default": ((), {}),
    "--save markdown": (("--save", "markdown"), {}),
    "--mode plain": (("--mode", "plain"), {}),
    "Playwright's pages": ((), {"PYTHONPATH": str(WITHOUT_RELAY)}),
}


async def main():
    seconds = {name: [] for name in WAYS}
    # In turns, since a machine's speed drifts.
    for _ in range(RUNS):
        for name, (options, variables) in WAYS.items():
            with patch.dict(os.environ, variables):
                cost = await measure(*CRAWL, *options)
            seconds[name].append(cost.seconds)
    for name, times in seconds.items():
        print(f"{name:24} {median(times):6.1f} s")


if __name__ == "__main__":
    asyncio.run(main())
