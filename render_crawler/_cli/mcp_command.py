"""`render-crawl mcp`."""

from typing import Annotated

import typer

from render_crawler._cli.stop_signal import StopSignal
from render_crawler._cli.terminal import tell
from render_crawler._engine.extras import require_extra


def mcp(
    allow_private: Annotated[
        bool,
        typer.Option("--allow-private", help="Let the agent, and the pages it reads, reach private addresses."),
    ] = False,
) -> None:
    """Serve an agent over MCP on stdin and stdout, with tools to read, inspect and crawl sites."""
    require_extra("mcp", module="mcp", needed_by="The MCP server")
    # Imported late, since the SDK is optional and slow to import.
    from render_crawler._mcp.server import serve

    StopSignal().run(serve(tell, allow_private=allow_private))
