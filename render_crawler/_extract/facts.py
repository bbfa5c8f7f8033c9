"""What a page says. Served and rendered HTML go through the same code, so a difference is the page's own."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from render_crawler._extract.markup import Markup, digest, inside, squeezed
from render_crawler._extract.volatile_urls import leads_elsewhere
from render_crawler._model.limits import TEXT_FIELD_LENGTH
from render_crawler._model.records import Facts
from render_crawler._urls.parts import path_of, target_of
from render_crawler._urls.resolving import resolve

_NOT_TEXT = ["script", "style", "template", "iframe", "noframes"]
_UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_TIMESTAMP_LENGTH = 10
_TOKEN = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{16}")
_CLOCK = re.compile(r"\d(?:\d{3}-\d\d-\d\dT\d\d:[\d:.+Z-]+|\d?:\d\d:\d\d(?:\.\d+)?|\d{9,})")
_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+(st|nd|rd|th)?|(\d+[年月日])+")
_DATE_WORDS = frozenset(
    """january february march april may june july august september october november december jan feb mar apr jun jul
    aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat
    sun januar februar märz mai juni juli oktober dezember janvier février mars avril juin juillet août
    septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre
    noviembre diciembre""".split()
)
# Past this, a text is no error page or empty calendar, and masking it would only cost time.
_SHORT_TEXT = 12_000


class Content:
    """A page's text. Takes the markup's scripts and styles out, so read links and scripts first."""

    def __init__(self, markup: Markup, *, with_scripts: bool) -> None:
        self._markup = markup
        self._hidden_by_scripts = with_scripts and bool(markup.nodes["noscript"])
        for tag in [*_NOT_TEXT, "noscript"] if with_scripts else _NOT_TEXT:
            for node in markup.nodes[tag]:
                node.decompose(recursive=False)
        body = markup.tree.body
        words = body.text(separator=" ").split() if body else []
        self._text = " ".join(words)
        self._words = len(words)
        self._long_hash = digest(self._text) if len(self._text) >= _SHORT_TEXT else None
        if len(self._text) > 10 * len(words):
            self._words += len(_UNSPACED_SCRIPTS.findall(self._text)) // 2

    def facts(self, robots_header: str = "") -> Facts:
        metas = self._metas()
        title = next((node for node in self._nodes("title") if not inside(node, "svg")), None)
        heading = next(iter(self._nodes("h1")), None)
        rules = ",".join([robots_header, *metas.get("robots", ())]).lower().split(",")
        return Facts(
            title=_field(title.text() if title else None),
            description=_field(metas.get("description", [""])[0]),
            h1=_field(heading.text() if heading else None),
            canonical=self._canonical(),
            robots=_field(", ".join(dict.fromkeys(rule.strip() for rule in rules if rule.strip()))),
            words=self._words,
            text_hash=self._long_hash or digest(_steady(self._text)),
        )

    def gist_hash(self, targets: Iterable[str]) -> str:
        """The same for pages that differ only in numbers, dates and links to more of their own kind."""
        if self._long_hash:
            return self._long_hash
        parts = set(_WORD.findall(_steady(" ".join(set(self._text.lower().split())))))
        words = {part for part in parts if part.isalpha() or not _NUMBER.fullmatch(part)}
        images = {_CLOCK.sub("", node.attrs.sget("src", "")) for node in self._nodes("img")}
        return digest(" ".join(sorted((words - _DATE_WORDS) | images | leads_elsewhere(self._markup.url, targets))))

    def view_hash(self) -> str:
        """The same for pages whose main text differs only in repeating the address, as "not found" pages do.

        Takes the menus out of the markup, so call it last.
        """
        tree, url = self._markup.tree, self._markup.url
        if self._long_hash:
            return self._long_hash
        tree.strip_tags(["nav", "aside", "footer"])
        main = tree.css_first("main, [role=main]") or tree.body
        text = " ".join(main.text(separator=" ").split()) if main else ""
        path = path_of(url)
        forms = [url, target_of(url), path, path.strip("/"), path.rstrip("/").rpartition("/")[2]]
        if echo := next((f for form in forms for f in (form, unquote(form)) if len(f) > 1 and f in text), None):
            text = re.sub(rf"(?<!\w){re.escape(echo)}(?!\w)", "", text)
        return digest(_steady(text))

    def _nodes(self, tag: str) -> list[LexborNode]:
        return [node for node in self._markup.nodes[tag] if not (self._hidden_by_scripts and inside(node, "noscript"))]

    def _metas(self) -> dict[str, list[str]]:
        metas: dict[str, list[str]] = {}
        for node in self._nodes("meta"):
            metas.setdefault(node.attrs.sget("name", "").lower(), []).append(node.attrs.sget("content", ""))
        return metas

    def _canonical(self) -> str | None:
        for node in self._nodes("link"):
            if "canonical" in node.attrs.sget("rel", "").lower().split() and (href := node.attrs.get("href")):
                return resolve(href, self._markup.base)
        return None


def _field(text: str | None) -> str | None:
    return squeezed(text or "", TEXT_FIELD_LENGTH) or None


def _steady(text: str) -> str:
    """Without the clock times and tokens that differ from one load to the next."""
    words = (word if len(word) < _TIMESTAMP_LENGTH and ":" not in word else _steady_word(word) for word in text.split())
    return " ".join(filter(None, words))


def _steady_word(word: str) -> str:
    return word if word.isalpha() else "" if _TOKEN.search(word) else _CLOCK.sub("", word)
