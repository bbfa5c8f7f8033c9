"""Makes a command-line flag of each declared crawl option."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any

import typer

from render_crawler._model.option_spec import OptionSpec, flag
from render_crawler._model.options import SPECS

# The command line counts how often this switch is given. Everywhere else it is only true or false.
_COUNTED_SWITCH = "verbose"


def with_option_flags(command: Callable[..., None], names: Iterable[str] = SPECS) -> Callable[..., None]:
    """Typer reads a function's signature. This one lists the options in place of the function's `**flags`."""
    declared = inspect.signature(command).parameters.values()
    parameters = [parameter for parameter in declared if parameter.kind is not parameter.VAR_KEYWORD]
    parameters += [_parameter(name, SPECS[name]) for name in names]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def given_options(flags: Mapping[str, Any]) -> dict[str, object]:
    """Only the flags that the user wrote, so that the others can come from the config file."""
    given: dict[str, object] = {}
    for name, value in flags.items():
        if SPECS[name].is_switch:
            if value:
                given[name] = True
        elif value not in (None, []):
            given[name] = value
    return given


def _parameter(name: str, spec: OptionSpec) -> inspect.Parameter:
    """Values stay text here; the declarations check them, in the same way for flags, config files and Python."""
    value_type: Any
    default: object
    metavar = spec.metavar or None
    if name == _COUNTED_SWITCH:
        value_type = int
        default = 0
        # It takes no value, but --help would show that it takes a number.
        metavar = ""
    elif spec.is_switch:
        value_type = bool
        default = False
    else:
        value_type = list[str] | None if spec.is_repeatable else str | None
        default = None

    spellings = [flag(name)]
    if spec.short:
        spellings.append(spec.short)
    option = typer.Option(
        *spellings,
        help=spec.help_with_default,
        metavar=metavar,
        count=name == _COUNTED_SWITCH,
        rich_help_panel=spec.group,
        show_default=False,
    )
    annotation = Annotated[value_type, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
