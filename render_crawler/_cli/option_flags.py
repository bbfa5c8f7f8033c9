"""Makes a command-line flag of each declared crawl option."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any

import typer

from render_crawler._model.option_spec import OptionGroup, flag
from render_crawler._model.options import SPECS

# The command line counts how often this switch is given. Everywhere else it is only true or false.
_COUNTED_SWITCH = "verbose"


def with_option_flags(
    command: Callable[..., None],
    names: Iterable[str] = SPECS,
    common: Sequence[str] = (),
    own_help: Mapping[str, str] | None = None,
) -> Callable[..., None]:
    """Typer reads a function's signature. This one lists the options in place of the function's `**flags`.

    --help shows the `common` options first, and the others by group. `own_help` is for those that this command
    takes in another way than a crawl does.
    """
    help_texts = {name: SPECS[name].help_with_default for name in names} | dict(own_help or {})
    declared = inspect.signature(command).parameters.values()
    parameters = [_parameter(name, help_texts[name], heading=None) for name in common]
    parameters += [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for parameter in declared
        if parameter.kind is not parameter.VAR_KEYWORD
    ]
    parameters += [_parameter(name, text, SPECS[name].group) for name, text in help_texts.items() if name not in common]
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


def _parameter(name: str, help_text: str, heading: OptionGroup | None) -> inspect.Parameter:
    """Values stay text here; the declarations check them, in the same way for flags, config files and Python."""
    spec = SPECS[name]
    value_type: Any
    default: object
    if name == _COUNTED_SWITCH:
        value_type = int
        default = 0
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
        help=help_text,
        metavar=spec.metavar or None,
        count=name == _COUNTED_SWITCH,
        rich_help_panel=heading,
        show_default=False,
    )
    annotation = Annotated[value_type, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
