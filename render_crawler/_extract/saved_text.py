"""Turns a file into text, in whichever encoding an editor, a spreadsheet or a site's script saved it."""

import json
import logging

from render_crawler._extract.charset import Decoded

# The decoder warns about an empty file, and a warning that has no handler is printed.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

# It stands for Windows-1252, as in browsers, which Python would refuse for a single byte that it lacks.
_FITS_ANY_BYTES = "latin-1"


def decode_saved(raw: bytes, declared_codec: str | None = None) -> Decoded:
    """A byte order mark decides. Else the first encoding that fits wins: Unicode, the declared one, Windows-1252.

    Unlike a page, such a file is never shown in a browser, so nobody notices if it declares the wrong encoding.
    Statistical detectors misread short files, which would crawl the wrong URLs.
    """
    # Imported late: most runs read no such file, and the import is slow.
    from bs4.dammit import UnicodeDammit

    candidates = [json.detect_encoding(raw), declared_codec or "utf-8", _FITS_ANY_BYTES]
    found = UnicodeDammit(raw, user_encodings=candidates)
    codec = found.detector.sniffed_encoding or found.original_encoding or "utf-8"
    codec = "windows-1252" if codec == _FITS_ANY_BYTES else codec
    return Decoded(found.markup.decode(codec, errors="replace"), codec)
