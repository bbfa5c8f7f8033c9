"""Changes to a visitor's cookies and storage, item by item, so that those of several pages can be merged."""

from collections.abc import Hashable, Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from render_crawler._http.cookies import cookie_key, has_expired
from render_crawler._model.cookie import Cookie
from render_crawler._model.visitor_state import Storage, VisitorState


class Area(Enum):
    COOKIES = auto()
    LOCAL_STORAGE = auto()
    SESSION_STORAGE = auto()
    DATABASES = auto()


class ItemKey(NamedTuple):
    area: Area
    # The origin, or for a cookie all that tells it from others.
    scope: Hashable
    name: str


class Change(NamedTuple):
    # None if the item was removed.
    item: Cookie | str | None
    # The number of the job that made the change. Of two changes to one item, that of the later job holds.
    job_number: int

    @property
    def value(self) -> str:
        return self.item.value if isinstance(self.item, Cookie) else self.item or ""


# From the oldest item to the newest. A mapping may be shared by many pages, so it is never changed.
Changes = Mapping[ItemKey, Change]


def changes_between(before: VisitorState, after: VisitorState, origin: str, job_number: int) -> Changes:
    old_items = _items(before, origin)
    new_items = _items(after, origin)
    changes = {}
    for key, item in new_items.items():
        if _differs(old_items.get(key), item):
            changes[key] = Change(item, job_number)
    for key in old_items.keys() - new_items.keys():
        changes[key] = Change(None, job_number)
    return changes


def merged(older: Changes, newer: Changes) -> Changes:
    if not older or not newer:
        return older or newer
    changes = dict(older)
    for key, change in newer.items():
        if key not in changes or changes[key].job_number <= change.job_number:
            changes[key] = change
    return changes


def state_of(changes: Changes, origin: str) -> VisitorState:
    """What a page of that origin gets from a browser that began empty."""
    cookies = []
    areas: dict[Area, dict[str, str]] = {area: {} for area in Area}
    for key, (item, _job_number) in changes.items():
        if isinstance(item, Cookie):
            if not has_expired(item):
                cookies.append(item)
        elif item is not None and key.scope == origin:
            areas[key.area][key.name] = item
    storage = Storage(areas[Area.LOCAL_STORAGE], areas[Area.SESSION_STORAGE], areas[Area.DATABASES])
    return VisitorState(tuple(cookies), storage)


def size_of(changes: Iterable[tuple[ItemKey, Change]]) -> int:
    """In characters."""
    return sum(len(key.name) + len(change.value) for key, change in changes)


def _items(state: VisitorState, origin: str) -> dict[ItemKey, Cookie | str]:
    items: dict[ItemKey, Cookie | str] = {}
    for cookie in state.cookies:
        items[ItemKey(Area.COOKIES, cookie_key(cookie), cookie.name)] = cookie
    for area, stored in (
        (Area.LOCAL_STORAGE, state.storage.local),
        (Area.SESSION_STORAGE, state.storage.session),
        (Area.DATABASES, state.storage.databases),
    ):
        for name, value in stored.items():
            items[ItemKey(area, origin, name)] = value
    return items


def _differs(old: Cookie | str | None, new: Cookie | str) -> bool:
    if not (isinstance(old, Cookie) and isinstance(new, Cookie)):
        return old != new
    # The browser rounds times and fills in other attributes. A later expiry is how a sliding session is renewed.
    return old.value != new.value or abs((old.expires or 0) - (new.expires or 0)) > 1
