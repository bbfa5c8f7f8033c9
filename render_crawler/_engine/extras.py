"""The error for an optional dependency that is not installed."""

import importlib.util
import sys
from pathlib import Path

from render_crawler._model.errors import InputError

# Each of these tools leaves a file of its own in the environments that it makes. Plain pip would install elsewhere.
_INSTALLERS_BY_MARKER = {"pipx_metadata.json": "pipx install --force", "uv-receipt.toml": "uv tool install --force"}


def require_extra(extra: str, *, module: str, needed_by: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise InputError(
            f"{needed_by} needs the extra '{extra}'. In a clone of the project, run: {_installer()} '.[{extra}]' "
            f"(its full name is render-crawler[{extra}])."
        )


def _installer() -> str:
    for marker, command in _INSTALLERS_BY_MARKER.items():
        if Path(sys.prefix, marker).exists():
            return command
    return "pip install"
