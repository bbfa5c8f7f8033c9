"""What the declaration of a crawl option holds."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any

from render_crawler._model import values

# The key of the spec in a dataclass field's metadata.
_SPEC = "spec"


class OptionGroup(StrEnum):
    """The headings in --help and in docs/options.md."""

    LOG = "Log and files"
    LIMITS = "Limits and order"
    URLS = "Which URLs"
    READING = "Reading pages"
    DATA = "Content and data"
    SPEED = "Speed and politeness"
    ACCESS = "Access and safety"
    FOLDERS = "Build folders"
    MACHINES = "Other machines"


@dataclass(frozen=True, kw_only=True)
class OptionSpec:
    """How an option is written and checked."""

    default: object
    group: OptionGroup
    help: str
    parse: Callable[[object], object] = values.switch
    # What stands for the value in --help.
    metavar: str = ""
    short: str = ""
    # A config file that was found, not named, may have come with a stranger's repository.
    allowed_in_found_config: bool = False

    @property
    def is_switch(self) -> bool:
        return self.parse is values.switch

    @property
    def is_repeatable(self) -> bool:
        return isinstance(self.default, tuple)

    @property
    def help_with_default(self) -> str:
        if isinstance(self.default, float):
            return f"{self.help} Default: {self.default:g}."
        if self.default:
            return f"{self.help} Default: {self.default}."
        return self.help


def option(**attributes: Any) -> Any:
    """A dataclass field that carries an `OptionSpec` with these attributes."""
    spec = OptionSpec(**attributes)
    return field(default=spec.default, metadata={_SPEC: spec})


def specs_of(options_class: type) -> dict[str, OptionSpec]:
    """By option name, in the order of declaration."""
    return {declared.name: declared.metadata[_SPEC] for declared in fields(options_class)}


def flag(name: str) -> str:
    return "--" + config_key(name).replace("_", "-")


def config_key(name: str) -> str:
    """Without the underscore that a name needs if it is a keyword of Python."""
    return name.removesuffix("_")
