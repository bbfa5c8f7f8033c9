"""Times `prerender` on build folders, beside a crawl of each."""

import argparse
import asyncio
import sys
from pathlib import Path
from statistics import median

from measuring import measure

COMMAND = (sys.executable, "-m", "render_crawler")
RUNS = 3


async def main(folders):
    print(f"{'':24} crawl s  prerender s  ratio")
    for folder in folders:
        crawls, prerenders = [], []
        # In turns, since a machine's speed drifts.
        for _ in range(RUNS):
            crawls.append(await measure(*COMMAND, folder.resolve(), "--spa"))
            prerenders.append(await measure(*COMMAND, "prerender", folder.resolve(), "-o", "out"))
        crawl = median(cost.seconds for cost in crawls)
        prerender = median(cost.seconds for cost in prerenders)
        print(f"{folder.name:24} {crawl:7.1f} {prerender:12.1f} {prerender / crawl:6.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    asyncio.run(main(parser.parse_args().folders))
