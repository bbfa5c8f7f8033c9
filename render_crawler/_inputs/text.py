"""Reads a text file in whichever encoding an editor or a spreadsheet saved it."""

import json
import logging
import sys
from pathlib import Path

from render_crawler._model.errors import InputError

# The decoder warns about an empty file, and a warning that has no handler is printed.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_text(path: Path, option: str) -> str:
    """With LF line ends. `-` is stdin. `option` is the flag that named the file."""
    # Imported late: most runs read no such file, and the import is slow.
    from bs4.dammit import UnicodeDammit

    try:
        raw = sys.stdin.buffer.read() if is_stdin(path) else path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name given to {option}.") from None
    # The first encoding that fits wins. Statistical detectors misread short files, which would crawl the wrong URLs.
    text = UnicodeDammit(raw, user_encodings=[json.detect_encoding(raw), "windows-1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as plain text or CSV, and give that to {option}.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_stdin(path: Path) -> bool:
    return str(path) == "-"
