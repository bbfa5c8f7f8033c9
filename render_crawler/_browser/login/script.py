"""Builds the scripts that a sign-in runs in pages, from the CommonJS modules in `js`."""

import json
from functools import cache
from importlib.resources import files

# Each comes after those that it requires.
_MODULES = ("words", "elements", "forms", "main")


def call(function: str, *arguments: str) -> str:
    """An expression that calls a function of main.js, and leaves nothing behind in the page."""
    return f"(() => {{\n{_modules()}\nreturn require('./main').{function}(...{json.dumps(arguments)});\n}})()"


def source_of(name: str) -> str:
    return files("render_crawler._browser.login").joinpath("js", f"{name}.js").read_text("utf-8")


@cache
def _modules() -> str:
    table = "const modules = {};\nconst require = (name) => modules[name].exports;\n"
    return table + "".join(f"((module) => {{\n{source_of(name)}}})(modules['./{name}'] = {{}});\n" for name in _MODULES)
