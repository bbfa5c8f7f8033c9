"""The files for a route that a script sends on to another address."""

import html
import re

from render_crawler._extract.prerendered.page_file import PageFile

_HEAD_END = re.compile(rb"</head\s*>|\Z", re.IGNORECASE)


def redirecting_page(target: str) -> PageFile:
    """Sends everybody on."""
    address = html.escape(target)
    lines = [
        "<!doctype html>",
        '<meta charset="utf-8">',
        "<title>Redirecting</title>",
        _refresh(target),
        f'<link rel="canonical" href="{address}">',
        f'<p>This page has moved to <a href="{address}">{address}</a>.</p>',
    ]
    return PageFile("".join(f"{line}\n" for line in lines).encode())


def redirecting_shell(shell: bytes, target: str) -> PageFile:
    """Sends on those who run no scripts. For the others the app decides, since it may let them stay."""
    tag = f"<noscript>{_refresh(target)}</noscript>".encode()
    return PageFile(_HEAD_END.sub(lambda end: tag + end[0], shell, count=1))


def _refresh(target: str) -> str:
    return f'<meta http-equiv="refresh" content="0; url={html.escape(target)}">'
