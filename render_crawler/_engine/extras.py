"""The error for an optional dependency that is not installed."""

import importlib.util

from render_crawler._model.errors import InputError


def require_extra(extra: str, *, module: str, needed_by: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise InputError(
            f"{needed_by} needs the extra '{extra}'. In a clone of the project, run: pip install '.[{extra}]' "
            f"(its full name is render-crawler[{extra}])."
        )
