"""Reads the files of --eval."""

import re
from collections.abc import Iterable
from pathlib import Path

from render_crawler._inputs.text import as_text, read_bytes
from render_crawler._model.errors import InputError
from render_crawler._model.limits import EVAL_FILE_BYTES
from render_crawler._model.system_text import without_surrogates

# Editors and linters want a file to export its function, and formatters end it with a semicolon.
_EXPORT = re.compile(r"^(export\s+default\b|module\.exports\s*=)", re.MULTILINE)
_LAST_SEMICOLON = re.compile(r";(?:\s++|//[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/)*+\Z")


def read_user_scripts(files: Iterable[Path]) -> dict[str, str]:
    """Each as an expression, by the name of its result."""
    return {str(without_surrogates(file.stem)): _read_function(file) for file in files}


def _read_function(file: Path) -> str:
    if not file.exists() and ("=>" in str(file) or "(" in str(file)):
        raise InputError("--eval takes the name of a file, not code. Save the function in a file such as price.js.")
    raw = read_bytes(file, "--eval")
    if len(raw) > EVAL_FILE_BYTES:
        raise InputError(f"{file} is over {EVAL_FILE_BYTES // 1024**2} MB. --eval takes one JavaScript function.")
    source = as_text(raw, str(file), "--eval").text
    if not source.strip():
        raise InputError(f"{file} is empty. --eval takes one JavaScript function, such as () => document.title")
    return _LAST_SEMICOLON.sub("", _EXPORT.sub("", source, count=1)).rstrip()
