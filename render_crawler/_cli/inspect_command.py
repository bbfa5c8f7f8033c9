"""`render-crawl inspect`."""

from functools import partial
from typing import Any

from render_crawler._cli.crawl_command import ConfigFile
from render_crawler._cli.log_commands import JsonSwitch
from render_crawler._cli.one_page_options import (
    BROWSER_MODES_HELP,
    ONE_PAGE_OPTIONS,
    PageAddress,
    PathInFolder,
    config_with_only,
    prepare_to_load,
)
from render_crawler._cli.option_flags import given_options, with_option_flags
from render_crawler._cli.output import write_lines
from render_crawler._cli.stop_signal import StopSignal
from render_crawler._inputs.request import make_request
from render_crawler._model.enums import Mode
from render_crawler._output.escaping import as_json


@partial(with_option_flags, names=ONE_PAGE_OPTIONS, own_help={"mode": BROWSER_MODES_HELP})
def inspect(
    url: PageAddress,
    path: PathInFolder = None,
    json: JsonSwitch = False,
    config: ConfigFile = None,
    **flags: Any,
) -> None:
    """Show what JavaScript changes in one page, and what is lost if a request fails."""
    config_file = config_with_only(config, ONE_PAGE_OPTIONS, (Mode.RENDER, Mode.PLAIN))
    request = make_request([url], given_options(flags), config_file)
    notify = prepare_to_load(request.options, flags)
    # Imported late, so that --help and mistakes are answered without loading the HTTP client.
    from render_crawler._engine.inspection.inspect_page import inspect_page
    from render_crawler._output.inspection import inspection_as_json, inspection_lines

    inspection = StopSignal().run(inspect_page(request, path, notify))
    write_lines([as_json(inspection_as_json(inspection))] if json else inspection_lines(inspection))
