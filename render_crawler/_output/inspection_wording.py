"""Words for the requests of an inspected page, and for what it loses without them."""

from render_crawler._analysis.wording import clipped, counted
from render_crawler._model.inspection import Loss, RequestName
from render_crawler._urls.parts import origin_of

_URL_LENGTH = 150


def url_in_words(url: str, page_url: str) -> str:
    """Without the origin, if that is the page's."""
    origin = origin_of(page_url)
    return clipped(url.removeprefix(origin) if origin_of(url) == origin else url, _URL_LENGTH)


def request_in_words(request: RequestName, page_url: str) -> str:
    method = "" if request.method == "GET" else f"{request.method} "
    operation = f" ({request.operation})" if request.operation else ""
    return method + url_in_words(request.url, page_url) + operation


def amount_in_words(links: int, words: int) -> str:
    amounts = [counted(number, noun) for number, noun in ((links, "link"), (words, "word")) if number]
    return " and ".join(amounts)


def loss_in_words(loss: Loss, page_url: str, *, is_served_noindex: bool = False) -> str:
    """Goes on from "the page"."""
    effects = []
    if loss.noindex:
        effects.append("keeps its served noindex" if is_served_noindex else "sets noindex")
    if loss.moves_to:
        effects.append(f"goes to {url_in_words(loss.moves_to, page_url)}")
    if loss.links or loss.words:
        effects.append(f"loses {amount_in_words(len(loss.links), loss.words)}")
    return " and ".join(effects) or "loses nothing"
