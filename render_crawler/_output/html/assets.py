"""The report's style sheet and its script, each joined from the files of a folder."""

import base64
import hashlib
import json
from importlib.resources import files

from markupsafe import Markup

PACKAGE = "render_crawler._output.html"

# Later ones override earlier ones.
_STYLE_SHEETS = ("base", "summary", "tables", "page-view", "phone", "print")
_LOADER = "./loader"


def style() -> Markup:
    folder = files(PACKAGE) / "styles"
    return Markup("\n".join((folder / f"{name}.css").read_text("utf-8") for name in _STYLE_SHEETS))


def script() -> Markup:
    """The files are CommonJS modules, as those of the page script are, so there is no build step."""
    paths = [path for path in (files(PACKAGE) / "js").iterdir() if path.name.endswith(".js")]
    modules = {f"./{path.name.removesuffix('.js')}": path.read_text("utf-8") for path in paths}
    loader = modules.pop(_LOADER)
    entries = [f"{json.dumps(name)}(require, module) {{\n{code}}},\n" for name, code in sorted(modules.items())]
    return Markup(f"{loader}\nrunModules({{\n{''.join(entries)}}});\n")


def policy_hash(code: str) -> str:
    """By this hash the report's Content-Security-Policy allows its own script and no other."""
    return base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
