"""Decides, for one load of a page, which requests reach the site and which get a recorded answer."""

from abc import ABC, abstractmethod
from collections import Counter
from enum import Enum, auto

from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.paused_request import PausedRequest
from render_crawler._browser.replay.made_up_answers import answer_for_preflight, failure_answer, is_preflight
from render_crawler._browser.replay.recording import Answer, Exchange, Recording, most_alike
from render_crawler._browser.replay.request_keys import (
    OTHER_SHAPE,
    RequestKey,
    differing_words,
    is_retry_of,
    key_of,
)
from render_crawler._model.inspection import FailureKind
from render_crawler._policy.request_rules import DATA_TYPES, PageRequest, ResourceType
from render_crawler._policy.unsafe_actions import may_write

_CODE_TYPES = (ResourceType.SCRIPT, ResourceType.STYLESHEET)
_MOST_LATER_DOWNLOADS = 50


class Step(Enum):
    # Leave it without an answer, as the server did.
    HOLD = auto()
    # Request it with our own client, once for all replays.
    DOWNLOAD = auto()


class Playback(ABC):
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._uses: Counter[Exchange] = Counter()

    @abstractmethod
    def decide(self, paused: PausedRequest, key: RequestKey) -> Answer | Exchange | Step:
        """For an `Exchange`, the request goes to the site and its answer is added there."""

    def _most_alike_unused(self, key: RequestKey) -> Exchange | None:
        return most_alike(key, (known for known in self.recording.at_endpoint_of(key) if not self._uses[known]))


class Recorder(Playback):
    """For a real load. What an earlier load has sent, as before a change to plain mode, is not sent again."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        # What the page itself has asked for, in order. A redirect's target is no request of its own.
        self.asked_for: dict[Exchange, None] = {}
        self._page_load: PageLoad | None = None

    def decide(self, paused: PausedRequest, key: RequestKey) -> Answer | Exchange | Step:
        self._notice_reload(paused.page_load)
        writes = is_write(paused.request)
        exchange = self.recording.get(key)
        if exchange is None and writes:
            exchange = self._most_alike_unused(key)
        exchange = exchange or self.recording.add(key, paused.request)
        if not paused.unasked and not paused.follows_redirect:
            self.asked_for[exchange] = None

        earlier_uses = self._uses[exchange]
        self._uses[exchange] += 1
        if earlier_uses < len(exchange.answers) and (writes or exchange.answers[earlier_uses].is_whole):
            return exchange.answers[earlier_uses]
        if paused.page_load.clicking and exchange.answers:
            # The page has been read, and asks again only because its fragments are being tried.
            return exchange.answers[-1]
        if writes and earlier_uses < exchange.times_sent:
            return Step.HOLD
        exchange.times_sent += 1
        return exchange

    def _notice_reload(self, page_load: PageLoad) -> None:
        """A page that is shown again may read anew, but its writes get the answers that they had."""
        if page_load is not self._page_load:
            self._page_load = page_load
            self._uses = Counter({known: uses for known, uses in self._uses.items() if not is_write(known.request)})


class Replay(Playback):
    """For a load from the recording. One in which nothing fails also learns how the page's requests vary."""

    def __init__(self, recording: Recording, failing: tuple[Exchange, FailureKind] | None = None) -> None:
        super().__init__(recording)
        self._failing = failing
        # True once the page has made the failing request.
        self.has_failed = False
        # The data requests that have no recorded answer. They fail without being sent.
        self.unsent: list[PageRequest] = []

    def decide(self, paused: PausedRequest, key: RequestKey) -> Answer | Exchange | Step:
        request = paused.request
        exchange = self.recording.get(key) or self._variant(key)
        if self._failing and _is_same_request(self._failing[0], exchange, key):
            self.has_failed = True
            return failure_answer(self._failing[1], request)
        if exchange is None:
            return self._decide_unrecorded(request, key)
        earlier_uses = self._uses[exchange]
        self._uses[exchange] += 1
        if not exchange.answers:
            return Step.HOLD
        return exchange.answers[min(earlier_uses, len(exchange.answers) - 1)]

    def _variant(self, key: RequestKey) -> Exchange | None:
        """After a failure a page may well ask for something else, so only what is known to vary may differ then."""
        if self._failing:
            return most_alike(key, (known for known in self.recording.at_endpoint_of(key) if known.may_be(key)))
        exchange = self._most_alike_unused(key)
        if exchange:
            exchange.varying_words |= differing_words(key, exchange.key)
        return exchange

    def _decide_unrecorded(self, request: PageRequest, key: RequestKey) -> Answer | Step:
        if is_preflight(request):
            return answer_for_preflight(request)
        downloads = self.recording.later_downloads
        has_room = key in downloads or len(downloads) < _MOST_LATER_DOWNLOADS
        # The view that an app shows for an error, with its noindex, is often in a file of its own.
        if request.resource_type in _CODE_TYPES and has_room and not is_write(request):
            return Step.DOWNLOAD
        if request.content_kind in (*DATA_TYPES, ResourceType.SCRIPT):
            self.unsent.append(request)
        return failure_answer(FailureKind.NO_ANSWER, request)


def key_of_request(request: PageRequest) -> RequestKey:
    return key_of(request.method, request.url, request.body)


def is_write(request: PageRequest) -> bool:
    is_data = request.content_kind in DATA_TYPES
    return may_write(request.method, request.url, request.body, request.headers, strict=is_data)


def _is_same_request(failing: Exchange, matched: Exchange | None, key: RequestKey) -> bool:
    """Every attempt at the failing request fails, or else a second call for the same data would hide the loss."""
    if matched is None:
        return is_retry_of(key, failing.key)
    return matched is failing or (OTHER_SHAPE not in failing.varying_words and failing.may_be(matched.key))
