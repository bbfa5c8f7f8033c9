"""Tells whether a page's script errors are those that it had in the baseline."""

import re

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.records import Page

# As `_browser/observers/missing_scripts.py` words it.
MISSING_SCRIPT = re.compile(r"The script (?P<url>http\S+) (?P<is_gone>answered with status (404|410))?")
# How `_browser/js/caught-errors.js` begins its messages.
CAUGHT = "Caught "
_LENGTH_COMPARED = 400
_HOW_IT_SURFACED = re.compile(rf"^(Uncaught \(in promise\) |Uncaught |{CAUGHT})")
_ADDRESS = re.compile(r"(?:http|ws)s?://[^/\s]*(?P<path>[^\s?#]*)\S*")
_HASH_IN_FILE_NAME = re.compile(r"[-.][\w-]{8,}(?=(\.chunk|\.min)?\.(m?js|css)\b)")
_HASH_OR_ID = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{8,}")
# Not the code of an error, as in "React error #418" or "NG0100".
_NUMBER = re.compile(r"(?<![\w#])\d+")
# These quote the code. Others name only properties and globals, which a minifier leaves alone.
_QUOTES_VARIABLES = re.compile(r"is not (a function|a constructor|iterable)|before initialization|Cannot destructure")
# After a dot, three letters are likelier a method such as `map`.
_MINIFIED_NAME = re.compile(r"(?<![\w$.])[\w$]{1,3}(?![\w$])|(?<=\.)[\w$]{1,2}(?![\w$])")


def new_errors(page: Page, index: CrawlIndex) -> list[str]:
    """All of them, unless a baseline has the page."""
    earlier = (index.earlier_pages or {}).get(index.portable_url(page.url))
    known = earlier.errors if earlier else ()
    return [error for error in page.js_errors if lasting_part(error) not in known]


def lasting_part(error: str) -> str:
    """The message without what differs from one build to the next."""
    text = _HOW_IT_SURFACED.sub("", error[:_LENGTH_COMPARED])
    text = _ADDRESS.sub(r"\g<path>", text)
    text = _HASH_IN_FILE_NAME.sub("", text)
    text = _HASH_OR_ID.sub("0", text)
    text = _NUMBER.sub("0", text)
    return _MINIFIED_NAME.sub("_", text) if _QUOTES_VARIABLES.search(text) else text
