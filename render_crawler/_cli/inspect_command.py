"""`render-crawl inspect`."""

from functools import partial
from typing import Annotated, Any

import typer

from render_crawler._cli.crawl_command import DEBUG_VERBOSITY, ConfigFile, look_for_browser_meanwhile
from render_crawler._cli.debug_output import show_debug_lines
from render_crawler._cli.log_commands import JsonSwitch
from render_crawler._cli.one_page_options import ONE_PAGE_OPTIONS, request_for_one_page
from render_crawler._cli.option_flags import with_option_flags
from render_crawler._cli.output import write_lines
from render_crawler._cli.stop_signal import StopSignal
from render_crawler._cli.terminal import tell
from render_crawler._output.escaping import as_json


@partial(with_option_flags, names=ONE_PAGE_OPTIONS)
def inspect(
    url: Annotated[str, typer.Argument(metavar="URL", help="The page, or a build folder.", show_default=False)],
    path: Annotated[
        str | None,
        typer.Argument(metavar="PATH", help="With a folder: the page in it, such as /about.", show_default=False),
    ] = None,
    json: JsonSwitch = False,
    config: ConfigFile = None,
    **flags: Any,
) -> None:
    """Show what scripts change in one page, and which request each change depends on."""
    request = request_for_one_page(url, flags, config)
    quiet = request.options.quiet
    if flags["verbose"] >= DEBUG_VERBOSITY and not quiet:
        show_debug_lines()
    look_for_browser_meanwhile(request.options)
    # Imported late, so that --help and mistakes are answered without loading the HTTP client.
    from render_crawler._engine.inspection.inspect_page import inspect_page
    from render_crawler._output.inspection import inspection_as_json, inspection_lines

    def notify(text: str) -> None:
        if not quiet:
            tell(text)

    inspection = StopSignal().run(inspect_page(request, path, notify))
    write_lines([as_json(inspection_as_json(inspection))] if json else inspection_lines(inspection))
