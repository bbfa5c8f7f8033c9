"""The short hash that logs and file names use."""

import hashlib

_HEX_DIGITS = 16


def digest(text: str) -> str:
    return hashlib.sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()[:_HEX_DIGITS]
