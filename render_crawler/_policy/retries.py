"""Which trouble may pass, and how long to wait for that."""

from email.utils import parsedate_to_datetime

from render_crawler._model.loading import Failure, Snapshot

_PASSING_STATUSES = {408, 425, 429}
_LASTING_SERVER_ERRORS = {501, 505}
_PASSING_ERRORS = {"timeout", "dns", "connection", "crashed"}


def may_pass(result: Snapshot | Failure) -> bool:
    if isinstance(result, Failure):
        return result.error in _PASSING_ERRORS
    return status_may_pass(result.status)


def status_may_pass(status: int) -> bool:
    return status in _PASSING_STATUSES or (500 <= status < 600 and status not in _LASTING_SERVER_ERRORS)


def host_trouble(result: Snapshot | Failure) -> str | None:
    """Words for a result that, if it kept coming, would mean that the host is down or has shut us out."""
    if isinstance(result, Failure):
        return result.detail if result.fault == "server" and may_pass(result) else None
    return f"status {result.status}" if result.status == 403 or may_pass(result) else None


def backoff(attempt: int, chance: float) -> float:
    """Seconds before the next try. `chance`, from 0 to 1, keeps failures from coming back in step."""
    return min(30.0, 0.5 * 2.0 ** min(attempt, 10)) * (0.5 + chance / 2)


def parse_retry_after(value: str | None, now: float) -> float | None:
    """Seconds to wait, from a number or an HTTP date."""
    if not value:
        return None
    if value.strip().replace(".", "", 1).isdecimal():
        return float(value)
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - now)
    except (ValueError, OverflowError):
        return None
