"""Keeps a page's text from being read as Markdown or as HTML, with as few backslashes as that takes."""

import re
from html import escape

# These stand in while the converter runs, which would double a backslash and drop a tag. They are Unicode
# noncharacters, which are taken out of a page's own text.
_BACKSLASH = "\ufdd0"
_LESS_THAN = "\ufdd1"
# Becomes a space if there is a word on both sides.
GAP = "\ufdd2"
_UNWANTED = re.compile("[\ufdd0-\ufdd2\u00ad\u200b\ufeff\0]")
_TEX = r"\\\(.{1,1000}?\\\)|\\\[.{1,1000}?\\\]|\$\$.{1,1000}?\$\$"
# On one line, it would take in all that follows.
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")
# The converter sees to what is special only at the start of a line.
_SPECIAL = re.compile(
    rf"""
      (?P<tex> {_TEX} )
    | \\ (?! [\w\s] )
    | `
    | (?<!\s) \* | \* (?!\s)
    | (?<![^\W_]) _ | _ (?![^\W_])
    | ~ (?=~) | (?<=~) ~
    | < (?= [A-Za-z/!?] | \Z )
    | & (?= \#?\w{{1,32}}; )
    | \] (?= [(:] )
    """,
    re.VERBOSE | re.DOTALL,
)
_SIGNS = rf"[^\w\s<>&;{_LESS_THAN}{GAP}]{{1,10}}"
_SIGNS_THAT_END_AN_EMPHASIS = re.compile(rf"({_SIGNS})(</(?:strong|em|del)>)(?=\w)")
_SIGNS_THAT_OPEN_AN_EMPHASIS = re.compile(rf"(?<=\w)(<(?:strong|em|del)>)({_SIGNS})")
_GAP_BETWEEN_WORDS = re.compile(f"(?<=[^\\s{GAP}(\\[]){GAP}+(?=[\\w\\[$€£¥*~`])")


def as_text(text: str) -> str:
    """HTML for running text. TeX that no script has typeset is left as it is."""
    return escape(_SPECIAL.sub(_escaped, _UNWANTED.sub("", text)), quote=False)


def as_code(code: str) -> str:
    return escape(_UNWANTED.sub("", code), quote=False)


def as_formula(tex: str) -> str:
    """HTML for text that the converter must pass on unchanged. A "<" must not begin a tag."""
    tex = _TEX_COMMENT.sub("", tex)
    return as_code(" ".join(re.sub("<(?=\\S)", "< ", tex).split())).replace("\\", _BACKSLASH)


def as_kept_tag(tag: str) -> str:
    """For what Markdown can only say in HTML."""
    return f"{_LESS_THAN}{tag}&gt;"


def with_safe_edges(html: str) -> str:
    """Where a tag of ours touches a sign, the Markdown for it would be read in another way."""
    html = _SIGNS_THAT_OPEN_AN_EMPHASIS.sub(r"\2\1", _SIGNS_THAT_END_AN_EMPHASIS.sub(r"\2\1", html))
    return html.replace("!<a ", f"{_BACKSLASH}!<a ")


def without_stand_ins(markdown: str) -> str:
    markdown = _GAP_BETWEEN_WORDS.sub(" ", markdown).replace(GAP, "")
    return markdown.replace(_BACKSLASH, "\\").replace(_LESS_THAN, "<")


def _escaped(special: re.Match[str]) -> str:
    if special["tex"]:
        return re.sub("<(?=\\S)", "< ", special[0]).replace("\\", _BACKSLASH)
    return _BACKSLASH + special[0].replace("\\", _BACKSLASH)
