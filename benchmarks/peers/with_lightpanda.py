"""Lightpanda, a browser without layout, driven over CDP. It cannot crawl by itself, so the queue is here.

Lightpanda is under the AGPL. It is installed in this peer's own environment, and is no part of render-crawl.
"""

import asyncio
import itertools
import json
import os
import socket
import subprocess
from importlib.metadata import files

import aiohttp
import given

POLL_MILLISECONDS = 4
MOST_POLLS = 2000
READ_LINKS = f"""(async () => {{
  for (let polls = 0; polls < {MOST_POLLS} && !document.querySelector({json.dumps(given.selector)}); polls++) {{
    await new Promise((resolve) => setTimeout(resolve, {POLL_MILLISECONDS}));
  }}
  return Array.from(document.links, (link) => link.href).join(" ");
}})()"""


class Tab:
    """Each has a connection to itself, which Lightpanda serves on a thread of its own."""

    def __init__(self, connection):
        self._connection = connection
        self._command_ids = itertools.count(1)
        self._session = {}

    async def open(self):
        target = await self._send("Target.createTarget", {"url": "about:blank"})
        self._session = await self._send("Target.attachToTarget", {**target, "flatten": True})

    async def links_of(self, url):
        await self._send("Page.navigate", {"url": url})
        evaluation = {"expression": READ_LINKS, "awaitPromise": True, "returnByValue": True}
        evaluated = await self._send("Runtime.evaluate", evaluation)
        return evaluated.get("result", {}).get("value", "").split()

    async def _send(self, method, params):
        command_id = next(self._command_ids)
        await self._connection.send_json({"id": command_id, "method": method, "params": params, **self._session})
        async for message in self._connection:
            if (answer := message.json()).get("id") == command_id:
                return answer.get("result", {})
        raise ConnectionError("Lightpanda has closed the connection")


async def connect(client, port):
    while True:
        try:
            return await client.ws_connect(f"ws://127.0.0.1:{port}/")
        except aiohttp.ClientConnectionError:
            await asyncio.sleep(0.01)


async def load_pages(client, port, queue, known):
    tab = Tab(await connect(client, port))
    await tab.open()
    while True:
        for link in await tab.links_of(await queue.get()):
            if link not in known:
                known.add(link)
                queue.put_nowait(link)
        queue.task_done()


async def crawl(port):
    queue = asyncio.Queue()
    queue.put_nowait(given.url)
    known = {given.url}
    async with aiohttp.ClientSession() as client, asyncio.TaskGroup() as group:
        tabs = [group.create_task(load_pages(client, port, queue, known)) for _ in range(given.concurrency)]
        await queue.join()
        for tab in tabs:
            tab.cancel()


def main():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = next(file for file in files("lightpanda") if file.name == "lightpanda" and file.parts[0] == "lightpanda")
    options = ["--host", "127.0.0.1", "--port", port, "--cdp-max-connections", 64, "--http-cache-dir", "cache"]
    environment = {**os.environ, "LIGHTPANDA_DISABLE_TELEMETRY": "true"}
    browser = subprocess.Popen([program.locate(), "serve", *map(str, options)], env=environment)
    try:
        asyncio.run(crawl(port))
    finally:
        browser.kill()


main()
