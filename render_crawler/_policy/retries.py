"""Which trouble may pass, and how long to wait for that."""

from typing import Protocol

from render_crawler._model.enums import LoadError
from render_crawler._model.limits import LONGEST_WAIT_SECONDS
from render_crawler._model.loading import Failure, Fault
from render_crawler._policy.http_dates import parse_http_date

_PASSING_CLIENT_ERRORS = {408, 425, 429}
_LASTING_SERVER_ERRORS = {501, 505}
# What a proxy answers while the server behind it restarts. Those from 520 on are Cloudflare's.
GATEWAY_ERRORS = {502, 503, 504, 520, 521, 522, 523, 524}
_PASSING_FAILURES = {LoadError.TIMEOUT, LoadError.DNS, LoadError.CONNECTION, LoadError.CRASHED}
_FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30.0
_MOST_DOUBLINGS = 10
# The attempts at a URL whose server may be restarting span at least this long. Others may well be served meanwhile,
# from a cache or by another server.
RESTART_SECONDS = 6.0
# Seconds between the attempts at a request for which this machine has no resources. After the last, its host is left
# for the next run.
SHORTAGE_PAUSES = (0.1, 0.2, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0)


class Answer(Protocol):
    """A bare response, or the snapshot of a page."""

    @property
    def status(self) -> int: ...

    @property
    def retry_after(self) -> float | None: ...


def may_pass(result: Answer | Failure) -> bool:
    """True for trouble that another attempt may not meet."""
    if isinstance(result, Failure):
        return result.error in _PASSING_FAILURES
    if 500 <= result.status < 600:
        return result.status not in _LASTING_SERVER_ERRORS
    return result.status in _PASSING_CLIENT_ERRORS


def host_trouble(result: Answer | Failure) -> str | None:
    """Words for a result that, if it kept coming, would mean that the host is down or has shut us out."""
    if isinstance(result, Failure):
        return result.detail if result.fault is Fault.SERVER and may_pass(result) else None
    if result.status == 403 or may_pass(result):
        return f"status {result.status}"
    return None


def is_gateway_error(result: Answer | Failure) -> bool:
    return not isinstance(result, Failure) and result.status in GATEWAY_ERRORS


def is_rate_limit(result: Answer | Failure) -> bool:
    return not isinstance(result, Failure) and result.status == 429


def is_connection_failure(result: Answer | Failure) -> bool:
    return isinstance(result, Failure) and result.error is LoadError.CONNECTION and result.fault is Fault.SERVER


def may_be_restarting(result: Answer | Failure, *, host_has_worked: bool) -> bool:
    """A host that has never taken a connection is more likely mistyped or gone."""
    return is_gateway_error(result) or (host_has_worked and is_connection_failure(result))


def wait_asked_for(result: Answer | Failure) -> float:
    """In seconds. Zero unless it is an error with Retry-After."""
    if isinstance(result, Failure) or not host_trouble(result):
        return 0.0
    return result.retry_after or 0.0


def asks_for_too_long_a_wait(result: Answer | Failure) -> bool:
    return wait_asked_for(result) > LONGEST_WAIT_SECONDS


def is_shortage(result: Answer | Failure) -> bool:
    return isinstance(result, Failure) and result.fault is Fault.OURS and result.error is LoadError.CONNECTION


def backoff(retry: int, chance: float) -> float:
    """Seconds before a retry, counted from 0. `chance`, from 0 to 1, keeps failures from coming back in step."""
    doubled = _FIRST_BACKOFF_SECONDS * 2.0 ** min(retry, _MOST_DOUBLINGS)
    longest = min(doubled, _LONGEST_BACKOFF_SECONDS)
    return longest * (1 + chance) / 2


def parse_retry_after(value: str | None, now: float) -> float | None:
    """Seconds to wait, from a number or an HTTP date. `now` is by the server's clock."""
    if not value:
        return None
    is_number = value.strip().replace(".", "", 1).isdecimal()
    if is_number:
        return float(value)
    moment = parse_http_date(value)
    return None if moment is None else max(0.0, moment - now)
