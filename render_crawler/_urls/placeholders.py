"""Addresses that are served only for a script to replace."""

import re
from urllib.parse import unquote

_PLACEHOLDER = re.compile(
    r"""
      \{\{ | \$\{ | <% | \{%        # the marks of template languages
    | \[\[ [\w\s.]{1,60} \]\]
    | /cdn-cgi/l/email-protection   # where Cloudflare points the mail addresses that it masks
    """,
    re.VERBOSE,
)


def is_placeholder(address: str) -> bool:
    return _PLACEHOLDER.search(unquote(address)) is not None
