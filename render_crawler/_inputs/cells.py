"""What one cell of a URL list seems to be."""

import re

from render_crawler._inputs.typed_urls import looks_like_url

_WHITE_SPACE = "".join(filter(str.isspace, map(chr, range(ord("\N{IDEOGRAPHIC SPACE}") + 1))))
# Also zero-width characters, direction marks, the byte order mark and DOS's end-of-file mark.
_INVISIBLE = f"{_WHITE_SPACE}\u200b\u2060\u200e\u200f\u202a\u202c\ufeff\x1a"
_ENCLOSING_PAIRS = ('""', "''", "<>", "“”", "‘’")
_LONGEST_HEADING = 40
_URL_HEADING = re.compile(
    r"""
    (\#\ ?)?
    ((page|full|start|top|landing) [ _.-]?)?    # as in `Top pages` or `start_url`
    (urls? | address(es)? | adresse | links? | loc | pages? | uri | site | website)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_PLAINLY_URL_HEADING = re.compile(r"urls?|uri|loc|address", re.IGNORECASE)
_WRITTEN_URL = re.compile(r"://|//[\w-]++\.\w|\bh?t{1,3}ps?[:;/]{2}", re.IGNORECASE)
# As in `htp:shop.test`, `www,shop.test` or a path alone.
_BEGINS_LIKE_URL = re.compile(r"h?t{1,3}ps?[:;/.]|https?(www| [:/]| \S+\.\w)|www[., ]|\.{0,2}/(?!/? )", re.IGNORECASE)
# As in `shop..test`, `shop,test`, `shop .test`, `shoptest/page` or `localhost;8000/`. A heading has capitals or spaces.
_BROKEN_ADDRESS = re.compile(r"[a-z0-9.\[-]*[a-z0-9]( ?[.,]+|\. (?=\S+/)|[:;/])[a-z0-9]\S*")
# As in `Shop,test/a`, `shop.test /a` or `About/Team.html`, in any letter case.
_BROKEN_PAGE_ADDRESS = re.compile(
    r"[\w-]++([.,]++[\w-]++)++ ?/\S*|[\w-]++(/[\w-]++)++\.(html?|php|aspx?)", re.IGNORECASE
)
# As in `og:url`, `ga:pagePath` or `url/path`.
_QUALIFIED_HEADING = re.compile(r"[a-z]++[:/][a-z_]*(url|uri|path|location)", re.IGNORECASE)
# As in `#N/A`, `#REF!` or `#NAME?`.
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")


def trimmed(cell: str) -> str:
    cell = cell.strip(_INVISIBLE)
    is_enclosed = len(cell) > 1 and cell[0] + cell[-1] in _ENCLOSING_PAIRS
    return cell[1:-1].strip(_INVISIBLE) if is_enclosed else cell


def heads_urls(cell: str) -> bool:
    return len(cell) <= _LONGEST_HEADING and _URL_HEADING.fullmatch(cell) is not None


def heads_nothing_but_urls(cell: str) -> bool:
    """`Page` or `Site` may as well head names."""
    return _PLAINLY_URL_HEADING.fullmatch(cell) is not None


def mentions_url(text: str) -> bool:
    return _WRITTEN_URL.search(text) is not None


def may_be_meant_as_url(cell: str) -> bool:
    """True also for one that is mistyped."""
    if looks_like_url(cell) or mentions_url(cell) or _BEGINS_LIKE_URL.match(cell):
        return True
    beginning = cell[:_LONGEST_HEADING]
    if _QUALIFIED_HEADING.fullmatch(beginning):
        return False
    return bool(_BROKEN_ADDRESS.fullmatch(beginning) or _BROKEN_PAGE_ADDRESS.fullmatch(cell))


def is_sentence_about_url(text: str) -> bool:
    """As in `Pages of https://shop.test/`. One word before a URL is rather its label, or a part of it."""
    first_url = next((index for index, word in enumerate(text.split()) if mentions_url(word)), 0)
    return first_url > 1


def is_spreadsheet_error(cell: str) -> bool:
    return _SPREADSHEET_ERROR.fullmatch(cell) is not None
