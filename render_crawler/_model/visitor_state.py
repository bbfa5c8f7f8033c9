"""What a visitor's browser carries from one page to the next. It is never written to the log."""

from msgspec import Struct, field

from render_crawler._model.cookie import Cookie


class Storage(Struct, frozen=True):
    """What one origin has stored."""

    local: dict[str, str] = field(default_factory=dict)
    session: dict[str, str] = field(default_factory=dict)
    # IndexedDB databases by name, each as JSON in the form that Playwright saves.
    databases: dict[str, str] = field(default_factory=dict)


class VisitorState(Struct, frozen=True):
    # From oldest to newest.
    cookies: tuple[Cookie, ...] = ()
    # Only that of the page's own origin.
    storage: Storage = Storage()
