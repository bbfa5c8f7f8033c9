"""Crawls the same sites with render-crawl and its peers, one after the other, and prints what each took."""

import argparse
import asyncio
import itertools
import shutil
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import cookbook
from glossary import Glossary
from measuring import measure

from render_crawler import read_log

HERE = Path(__file__).resolve().parent
WORK = HERE / ".work"
MANUAL = Path("/usr/share/doc/python3.11/html")
SITES = ["app", "tiny", "manual"]
MODES = ["render", "auto", "previous"]
PEERS = {
    "crawlee": ["crawlee[playwright]==1.11.0"],
    "scrapy": ["scrapy==2.19.0", "scrapy-playwright==0.0.48"],
    "crawl4ai": ["crawl4ai==0.9.5"],
    "lightpanda": ["lightpanda==1.0.2", "aiohttp"],
}
# The peers' settings are tried on a site of this share of the size.
TUNING_SHARE = 1 / 6


def python_of(peer):
    home = WORK / peer
    if not (home / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", *PEERS[peer]], check=True)
        (home / "installed").touch()
    return home / "bin/python"


def report(name, cost, found, pages):
    cpu, memory = cost.cpu_seconds / max(found, 1), cost.peak_bytes >> 20
    print(f"{name:42} {found / cost.seconds:7.1f} {cpu:10.3f} {memory:8} {found:>6}/{pages}", flush=True)


async def crawl_with_peer(peer, site, browser, wait, concurrency):
    async with site.serving() as origin:
        script = HERE / "peers" / f"with_{peer}.py"
        cost = await measure(python_of(peer), script, f"{origin}/", browser, wait, concurrency)
    return cost, len(site.requested & site.pages.keys())


def settings_of(peer, selector):
    """Waiting for a selector is a peer's fastest way, but takes knowing the site. Waiting for `load` finds one page."""
    if peer == "lightpanda":
        return itertools.product([selector], [4, 6, 12, 24])
    return itertools.product(["networkidle", selector], [4, 8])


async def race_peer(peer, new_site, size, browser):
    """With the settings that are fastest on a small site, among those that find every page."""
    trials = []
    for settings in settings_of(peer, new_site(size).finished):
        site = new_site(round(size * TUNING_SHARE))
        cost, found = await crawl_with_peer(peer, site, browser, *settings)
        trials.append((-found, cost.seconds, settings))
    wait, concurrency = min(trials)[2]
    site = new_site(size)
    cost, found = await crawl_with_peer(peer, site, browser, wait, concurrency)
    report(f"{peer}, waits for {wait}, {concurrency} tabs", cost, found, len(site.pages))


async def crawl_with_ours(url, *options, log=WORK / "ours.jsonl"):
    log.unlink(missing_ok=True)
    cost = await measure(sys.executable, "-m", "render_crawler", url, *options, "-o", log)
    pages = {record.url: record for record in read_log(log) if record.type == "page" and record.outcome == "ok"}
    return cost, pages


async def race_ours(mode, site):
    """A page counts only if its links are exactly right. `previous` is a second crawl of the unchanged site."""
    async with site.serving() as origin:
        options = ["--mode", mode]
        if mode == "previous":
            await crawl_with_ours(f"{origin}/", log=WORK / "first.jsonl")
            options = ["--previous", WORK / "first.jsonl"]
        cost, pages = await crawl_with_ours(f"{origin}/", *options)
    found = {url.removeprefix(origin): {link.url.removeprefix(origin) for link in p.links} for url, p in pages.items()}
    exact = sum(found.get(path) == set(links) for path, links in site.pages.items())
    name = "render-crawl --previous" if mode == "previous" else f"render-crawl --mode {mode}"
    report(name, cost, exact, len(site.pages))


async def race_static():
    if not (MANUAL.exists() and shutil.which("nginx")):
        print("The static race needs Debian's python3.11-doc and nginx.")
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    config, visited = WORK / "nginx.conf", WORK / "scrapy-pages.txt"
    config.write_text((HERE / "nginx.conf").read_text().replace("PORT", str(port)).replace("ROOT", str(MANUAL)))
    server = subprocess.Popen(["nginx", "-p", WORK, "-c", config, "-e", "nginx.log"])
    try:
        await asyncio.sleep(0.5)
        url = f"http://127.0.0.1:{port}/"
        cost = await measure(python_of("scrapy"), HERE / "peers/with_plain_scrapy.py", url, visited)
        theirs = set(visited.read_text().split())
        report("plain scrapy, on the Python manual", cost, len(theirs), len(theirs))
        cost, pages = await crawl_with_ours(url, "--mode", "static")
        report("render-crawl --mode static", cost, len(theirs & pages.keys()), len(theirs | pages.keys()))
    finally:
        server.terminate()


async def main(options):
    WORK.mkdir(exist_ok=True)
    browser = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if options.peers and browser is None:
        sys.exit("The peers need chromium-headless-shell or chromium on PATH, so that all use one browser.")
    round_trip = options.round_trip / 1000
    races = {
        "app": (partial(cookbook.Cookbook, cookbook.build(WORK), round_trip=round_trip), options.recipes),
        "tiny": (partial(Glossary, round_trip=round_trip), options.terms),
    }
    for name in options.sites:
        print(f"{name:42} pages/s CPU s/page  peak MB  found")
        if name == "manual":
            await race_static()
            continue
        new_site, size = races[name]
        # The tiny pages are there to be fair to Lightpanda. The other peers would need minutes for them.
        for peer in [peer for peer in options.peers if name == "app" or peer == "lightpanda"]:
            await race_peer(peer, new_site, size, browser)
        for mode in options.modes:
            await race_ours(mode, new_site(size))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="*", default=SITES, choices=SITES)
    parser.add_argument("--recipes", type=int, default=150, help="the size of the app")
    parser.add_argument("--terms", type=int, default=600, help="the size of the site of tiny pages")
    parser.add_argument("--round-trip", type=int, default=30, help="milliseconds")
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    parser.add_argument("--modes", nargs="*", default=MODES, choices=MODES)
    asyncio.run(main(parser.parse_args()))
