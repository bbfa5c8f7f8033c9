"""Where in a page the script goes that puts the shell back, and how it is loaded."""

import json
import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import NamedTuple

from render_crawler._extract.prerendered.page_file import Assets
from render_crawler._extract.prerendered.parts import Change, Part
from render_crawler._extract.prerendered.shell_scripts import Script, Timing
from render_crawler._urls.parts import origin_of, target_of
from render_crawler._urls.resolving import resolve

_LONGEST_HELPER = 2000
# It loads code, or looks at more of the page than its <link> elements.
_REACHES_FURTHER = re.compile(r"""\bimport\b|\bdocument\b(?!\.querySelector(All)?\(["']link\b)""")


class WithRestoringScript(NamedTuple):
    parts: list[Part]
    # Where the script first stands among them.
    position: int
    # Those of the shell that may have run by then.
    earlier_scripts: list[Script]


def with_restoring_script(parts: Sequence[Part], base: str, origin: str, assets: Assets) -> WithRestoringScript:
    """It comes just before the first script that could start the app. As a file, it passes `script-src 'self'`."""
    parts = _with_async_scripts_behind_content(_with_additions_before_scripts(parts), base, origin)
    scripts = {position: part for position, part in enumerate(parts) if isinstance(part, Script)}
    early = [position for position, script in scripts.items() if _may_run_while_parsing(script, base, origin)]
    content_start = _start_of_content(parts)
    early = [position for position in early if position > content_start]
    deferred = [position for position, script in scripts.items() if script.timing is Timing.DEFERRED]

    address = assets.add(_restoring_code(), ".js")
    if deferred and (not early or _is_app_deferred(list(scripts.values()), base, origin)):
        position = deferred[0]
        tag = _deferred_tag(address, [scripts[each] for each in deferred], base, origin, assets)
        earlier_scripts = list(scripts.values())
    else:
        position = early[0] if early else _end_of_body(parts)
        tag = f'<script src="{address}"></script>'
        earlier_scripts = [script for each, script in scripts.items() if each < position]
    return WithRestoringScript([*parts[:position], tag, *parts[position:]], position, earlier_scripts)


def _with_additions_before_scripts(parts: Sequence[Part]) -> list[Part]:
    """So that an addition is gone by the time that those scripts run. It passes only what cannot be seen."""
    ordered: list[Part] = []
    unseen: list[Part] = []
    for part in parts:
        if isinstance(part, Change) and part.is_in_body and not part.shell_html:
            ordered.append(part)
        elif isinstance(part, Script) or (unseen and isinstance(part, str) and _is_unseen(part)):
            unseen.append(part)
        else:
            ordered += [*unseen, part]
            unseen = []
    return ordered + unseen


def _is_unseen(markup: str) -> bool:
    return not markup.strip() or markup.startswith("<!--")


def _with_async_scripts_behind_content(parts: Sequence[Part], base: str, origin: str) -> list[Part]:
    """In front of the content, one could start the app on half of it. Its turn is not fixed anyway."""
    start, end = _start_of_content(parts), _end_of_body(parts)
    if start > end:
        return list(parts)
    front = parts[:start]
    async_scripts = [part for part in front if isinstance(part, Script) and part.timing is Timing.ASYNC]
    moved = [script for script in async_scripts if _may_run_while_parsing(script, base, origin)]
    return [*(part for part in front if part not in moved), *parts[start:end], *moved, *parts[end:]]


def _start_of_content(parts: Sequence[Part]) -> int:
    changes = (position for position, part in enumerate(parts) if isinstance(part, Change) and part.is_in_body)
    return next(changes, len(parts))


def _end_of_body(parts: Sequence[Part]) -> int:
    """That of the head, for a page of frames."""
    return max(position for position, part in enumerate(parts) if part in ("</body>", "</head>"))


def _is_app_deferred(scripts: Sequence[Script], base: str, origin: str) -> bool:
    early = [script for script in scripts if _may_run_while_parsing(script, base, origin)]
    if not all(map(_leaves_the_content_alone, early)):
        return False
    deferred = [script for script in scripts if script.timing is Timing.DEFERRED]
    return any(_is_from_origin(script, base, origin) for script in deferred)


def _leaves_the_content_alone(script: Script) -> bool:
    """Whatever a script did to the content would be lost when the shell is put back after it."""
    is_small = not script.address and len(script.html) <= _LONGEST_HELPER
    return is_small and not _REACHES_FURTHER.search(script.html)


def _may_run_while_parsing(script: Script, base: str, origin: str) -> bool:
    """An async script from another origin is a counter or a widget, and not the app."""
    if script.timing is Timing.ASYNC:
        return _is_from_origin(script, base, origin)
    return script.timing is Timing.AT_ONCE


def _is_from_origin(script: Script, base: str, origin: str) -> bool:
    return origin_of(resolve(script.address, base) or base) == origin


def _deferred_tag(address: str, deferred: Sequence[Script], base: str, origin: str, assets: Assets) -> str:
    """A module runs once all its imports have arrived. So one that imports the app keeps the content until then."""
    modules = [resolve(each.address, base) for each in takewhile(lambda each: each.can_be_imported, deferred)]
    imported = [target_of(url) if origin_of(url) == origin else url for url in modules if url]
    if not imported:
        return f'<script defer src="{address}"></script>'
    code = "".join(f"import {json.dumps(each)};\n" for each in (address, *imported))
    return f'<script type="module" src="{assets.add(code.encode(), ".js")}"></script>'


@cache
def _restoring_code() -> bytes:
    return (files("render_crawler._extract.prerendered") / "restore-shell.js").read_text("utf-8").encode()
