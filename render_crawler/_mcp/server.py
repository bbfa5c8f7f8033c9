"""Puts the server together, and runs it until its client closes stdin."""

import gc
import inspect
import tempfile
from contextlib import aclosing, chdir
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations

from render_crawler._mcp.calls import Calls
from render_crawler._mcp.tools import INSTRUCTIONS, Tools
from render_crawler._model.listener import Notify
from render_crawler._model.version import __version__

# Not marked read-only, since a page's scripts may send writes, as they would for any visitor.
_LOADS_PAGES = ToolAnnotations(destructive_hint=False, open_world_hint=True)
_READS_A_LOG = ToolAnnotations(read_only_hint=True, open_world_hint=False)


async def serve(notify: Notify, *, allow_private: bool) -> None:
    """`notify` is for the user, and must not write to stdout."""
    # What has been imported stays for good, so the collection after each call need not go through it.
    gc.freeze()
    # In a new folder, no name that an agent gives can be that of a file of the user's.
    with tempfile.TemporaryDirectory(prefix="render-crawl-mcp-") as folder, chdir(folder):
        async with aclosing(Calls(Path.cwd(), notify, allow_private=allow_private)) as calls:
            await _server_with(Tools(calls)).run_stdio_async()


def _server_with(tools: Tools) -> MCPServer:
    server = _StrictServer(
        "render-crawl", version=__version__, instructions=INSTRUCTIONS, log_level="WARNING", subscriptions=False
    )
    for tool, annotations in (
        (tools.get_page, _LOADS_PAGES),
        (tools.inspect_page, _LOADS_PAGES),
        (tools.crawl_site, _LOADS_PAGES),
        (tools.compare, _READS_A_LOG),
        (tools.why, _READS_A_LOG),
    ):
        # With structured output, each answer would be sent twice.
        server.add_tool(tool, description=inspect.getdoc(tool), annotations=annotations, structured_output=False)
    return server


class _StrictServer(MCPServer):
    """The SDK drops an argument that a tool does not have, and the agent would believe that it had been obeyed."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        for tool in await self.list_tools():
            known = tool.input_schema["properties"]
            if tool.name == name and (unknown := arguments.keys() - known.keys()):
                raise ToolError(f"{name} has no argument {min(unknown)!r}. It takes: {', '.join(known)}.")
        return await super().call_tool(name, arguments, context)
