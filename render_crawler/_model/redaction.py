"""Leaves the secrets out of options that are written to the log or shown in a message."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from render_crawler._model.options import SPECS, Options

_NAME_OF_A_SECRET = re.compile(
    r"token|secret|passw|auth(?!or)|authori[sz]|sess|sig(nature)?$|key$|jwt|nonce|[cx]srf|^sid$", re.IGNORECASE
)


def may_name_a_secret(name: str) -> bool:
    """For the name of a query parameter or a header."""
    return _NAME_OF_A_SECRET.search(name) is not None


def options_for_log(options: Options) -> dict[str, Any]:
    """The options as JSON values, without secrets."""
    logged = {name: _as_json_value(getattr(options, name)) for name in SPECS}
    logged["header"] = [_header_name(line) for line in options.header]
    if options.proxy:
        logged["proxy"] = without_secrets(options.proxy)
    if options.browser_url:
        logged["browser_url"] = without_secrets(options.browser_url)
    return logged


def without_secrets(address: str) -> str:
    """Scheme, host and port only: hosted browsers and proxies put tokens in every other part."""
    parts = urlsplit(address)
    _login, _, host_and_port = parts.netloc.rpartition("@")
    return f"{parts.scheme}://{host_and_port}"


def _header_name(line: str) -> str:
    name, _, _value = line.partition(":")
    return name


def _as_json_value(value: object) -> object:
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, tuple):
        return [_as_json_value(item) for item in value]
    return value
