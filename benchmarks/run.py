"""Crawls the same sites with render-crawl and its peers, one after the other, and prints what each took."""

import argparse
import asyncio
import itertools
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import cookbook
from measuring import measure

from render_crawler import read_log

HERE = Path(__file__).resolve().parent
WORK = HERE / ".work"
MANUAL = Path("/usr/share/doc/python3.11/html")
PEERS = {
    "crawlee": ["crawlee[playwright]==1.11.0"],
    "scrapy": ["scrapy==2.19.0", "scrapy-playwright==0.0.48"],
    "crawl4ai": ["crawl4ai==0.9.5"],
}
# Waiting for a selector is a peer's fastest way, but takes knowing the site. Waiting for `load` finds one page.
PEER_SETTINGS = list(itertools.product(["networkidle", ".tiles"], [4, 8]))
TUNING_RECIPES = 24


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


async def race_peer(peer, new_site, recipes, browser):
    """With the settings that are fastest on a small site, among those that find every page."""
    trials = []
    for settings in PEER_SETTINGS:
        site = new_site(TUNING_RECIPES)
        cost, found = await crawl_with_peer(peer, site, browser, *settings)
        trials.append((-found, cost.seconds, settings))
    wait, concurrency = min(trials)[2]
    site = new_site(recipes)
    cost, found = await crawl_with_peer(peer, site, browser, wait, concurrency)
    report(f"{peer}, waits for {wait}, {concurrency} tabs", cost, found, len(site.pages))


async def crawl_with_ours(url, mode):
    log = WORK / "ours.jsonl"
    log.unlink(missing_ok=True)
    cost = await measure(sys.executable, "-m", "render_crawler", url, "--mode", mode, "-o", log)
    pages = {record.url: record for record in read_log(log) if record.type == "page" and record.outcome == "ok"}
    return cost, pages


async def race_ours(mode, site):
    """A page counts only if its links are exactly right."""
    async with site.serving() as origin:
        cost, pages = await crawl_with_ours(f"{origin}/", mode)
    found = {url.removeprefix(origin): {link.url.removeprefix(origin) for link in p.links} for url, p in pages.items()}
    exact = sum(found.get(path) == {"/", *links} for path, links in site.pages.items())
    report(f"render-crawl --mode {mode}", cost, exact, len(site.pages))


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
        cost, pages = await crawl_with_ours(url, "static")
        report("render-crawl --mode static", cost, len(theirs & pages.keys()), len(theirs | pages.keys()))
    finally:
        server.terminate()


async def main(options):
    WORK.mkdir(exist_ok=True)
    browser = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if options.peers and browser is None:
        sys.exit("The peers need chromium-headless-shell or chromium on PATH, so that all use one browser.")
    built = cookbook.build(WORK)

    def new_site(recipes):
        return cookbook.Cookbook(built, recipes, options.round_trip / 1000)

    print(f"{'':42} pages/s CPU s/page  peak MB  found")
    for peer in options.peers:
        await race_peer(peer, new_site, options.recipes, browser)
    for mode in options.modes:
        await (race_static() if mode == "static" else race_ours(mode, new_site(options.recipes)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipes", type=int, default=150)
    parser.add_argument("--round-trip", type=int, default=30, help="milliseconds")
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    parser.add_argument("--modes", nargs="*", default=["render", "auto", "static"])
    asyncio.run(main(parser.parse_args()))
