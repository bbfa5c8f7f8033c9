"""A server process, and the SDK's client for it."""

import asyncio
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters


@dataclass
class Server:
    client: Client
    process: psutil.Process
    # The folder in which it was started, and its TMPDIR.
    start_folder: Path
    temporary_folder: Path

    async def ask(self, tool, *, progress=None, **arguments):
        result = await self.client.call_tool(tool, arguments, progress_callback=progress)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def browsers(self):
        """The main process of each."""
        found = [child for child in self.process.children(recursive=True) if _is_browser(child)]
        # A script that starts the browser has the same arguments.
        return [process for process in found if not set(process.children()) & set(found)]


def _is_browser(process):
    try:
        command = " ".join(process.cmdline())
    except psutil.Error:
        return False
    return "--remote-debugging-pipe" in command and "--type=" not in command


@asynccontextmanager
async def running_server(arguments, folder, environment):
    """`arguments` are Python's. A task of its own holds the client, which must be closed by the task that opened it."""
    start_folder, temporary_folder = folder / "start", folder / "tmp"
    start_folder.mkdir(exist_ok=True)
    temporary_folder.mkdir()
    environment = {**environment, "TMPDIR": str(temporary_folder)}
    parameters = StdioServerParameters(command=sys.executable, args=arguments, cwd=start_folder, env=environment)
    opened = asyncio.get_running_loop().create_future()
    finished = asyncio.Event()

    async def hold():
        async with Client(parameters) as client:
            opened.set_result(client)
            await finished.wait()

    earlier_children = set(psutil.Process().children())
    holding = asyncio.create_task(hold())
    await asyncio.wait([opened, holding], return_when=asyncio.FIRST_COMPLETED)
    try:
        (process,) = set(psutil.Process().children()) - earlier_children
        yield Server(opened.result(), process, start_folder, temporary_folder)
    finally:
        finished.set()
        await holding


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)
