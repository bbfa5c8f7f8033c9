"""Typer's help, without the `<bool>` that it prints after a switch as if that took a value."""

from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup, TyperOption


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _hide_types_of_switches(self.get_params(ctx))
        super().format_help(ctx, formatter)


class CommandList(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _hide_types_of_switches(self.get_params(ctx))
        super().format_help(ctx, formatter)


def _hide_types_of_switches(parameters: Iterable[object]) -> None:
    for parameter in parameters:
        if isinstance(parameter, TyperOption) and (parameter.is_flag or parameter.count):
            parameter.metavar = ""
