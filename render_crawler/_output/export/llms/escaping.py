"""Keeps text from pages as text, both for Markdown and for the programs that read an llms.txt with a pattern."""

import re
from urllib.parse import quote

from render_crawler._output.escaping import as_markdown

# Such programs take any "](" for a link and any "]" for the end of a title, even after a backslash.
_BRACKET = re.compile(r"\\([\[\]])")
# Here they mean nothing to Markdown, and a language model reads the file as it is.
_NEEDLESS_BACKSLASH = re.compile(r"\\(?=& )|(?<=[^\W_])\\(?=_[^\W_])")
# GitHub's Markdown makes a link of a bare address.
_SIGN_OF_AN_ADDRESS = re.compile(r":(?=//)|(?<=www)\.", re.IGNORECASE)
_SIGN_OF_A_BLOCK = re.compile(
    r"""
      ^ [#+-]             # a heading or a list
    | (?<=\ ) \# (?=\#*$) # the closing signs of a heading
    """,
    re.VERBOSE,
)
_NUMBER_OF_A_LIST_ITEM = re.compile(r"^\d+(?=[.)](?: |$))")
# Without the round brackets, which would end the link.
_URL_PUNCTUATION = "%/:?@!$&'*+,;=[]"
_START_OF_AN_ENTITY = re.compile(r"&(?=\w+;)")


def as_inline_text(text: str) -> str:
    escaped = _NEEDLESS_BACKSLASH.sub("", as_markdown(text).strip())
    escaped = _SIGN_OF_AN_ADDRESS.sub(r"\\\g<0>", escaped)
    return _BRACKET.sub(lambda bracket: f"&#{ord(bracket[1])};", escaped)


def as_block_text(text: str) -> str:
    """For all that a heading or a quote holds."""
    escaped = _SIGN_OF_A_BLOCK.sub(r"\\\g<0>", as_inline_text(text))
    return _NUMBER_OF_A_LIST_ITEM.sub(r"\g<0>\\", escaped)


def as_destination(url: str) -> str:
    return _START_OF_AN_ENTITY.sub("&amp;", quote(url, safe=_URL_PUNCTUATION))
