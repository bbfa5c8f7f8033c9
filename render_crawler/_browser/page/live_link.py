"""A link as the page script reports it."""

from msgspec import Struct

from render_crawler._model.records import Link


class LiveLink(Struct, array_like=True):
    """A link in the live page."""

    url: str
    text: str
    via: str
    rel: str | None
    unsafe: bool = False
    fragments: tuple[str, ...] = ()
    # As it is written. Empty for a navigation by script.
    href: str = ""

    def link(self) -> Link:
        return Link(
            url=self.url,
            text=self.text,
            static=False,
            rendered=True,
            via=self.via,
            rel=self.rel,
            unsafe=self.unsafe,
            fragments=self.fragments,
            href=self.href,
        )
