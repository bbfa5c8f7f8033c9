"""Finds the scripts of a build that start to run when they arrive, unlike modules that others merely import."""

import posixpath
import re

from render_crawler._engine.prerender.staged_site import StagedSite

_SCRIPT_SUFFIXES = (".js", ".mjs")
_STATIC_IMPORT = re.compile(rb"""(?:from|import) ?["']([^"'\s]{1,300})["']""")
_DYNAMIC_IMPORT = re.compile(rb"""import\( ?["'`]([^"'`\s]{1,300})["'`]""")


def entry_scripts(site: StagedSite) -> set[str]:
    """Their file names, without folders. To take a module for one costs only time."""
    scripts = [name for name in site.build_names if name.endswith(_SCRIPT_SUFFIXES)]
    imported: set[bytes] = set()
    imported_on_demand: set[bytes] = set()
    for name in scripts:
        code = site.read_from_build(name)
        imported.update(map(posixpath.basename, _STATIC_IMPORT.findall(code)))
        imported_on_demand.update(map(posixpath.basename, _DYNAMIC_IMPORT.findall(code)))
    merely_imported = {name.decode(errors="replace") for name in imported - imported_on_demand}
    return set(map(posixpath.basename, scripts)) - merely_imported
