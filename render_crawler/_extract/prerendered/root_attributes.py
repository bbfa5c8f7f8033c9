"""The attributes that an app has set on <html> and <body>. Many apps only add to them, or read them as settings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import parse_html
from render_crawler._extract.prerendered.shell_scripts import Script, Timing

_NAMES_A_DEVICE = re.compile(
    r"(?<![a-z])(desktop|tablet|mobile|touch|platform|linux|windows|mac(os)?|ios|android|chrome|webkit)(?![a-z])",
    re.IGNORECASE,
)


class RootAttribute(NamedTuple):
    tag: str
    name: str
    # Each is None where that side lacks the attribute.
    shell_value: str | None
    value: str | None

    @property
    def names_a_device(self) -> bool:
        """If so, it is wrong for other visitors. The proof cannot see that, since it has only one device."""
        in_the_shell = _NAMES_A_DEVICE.findall(self.shell_value or "")
        return any(word not in in_the_shell for word in _NAMES_A_DEVICE.findall(self.value or ""))


def changed_root_attributes(shell_html: str, copy_html: str) -> Iterator[RootAttribute]:
    shell = parse_html(shell_html, scripting=True)
    copy = parse_html(copy_html, scripting=True)
    for tag in ("html", "body"):
        before = _attributes_of(shell.css_first(tag))
        after = _attributes_of(copy.css_first(tag))
        for name in before | after:
            if before.get(name) != after.get(name):
                yield RootAttribute(tag, name, before.get(name), after.get(name))


def _attributes_of(element: LexborNode | None) -> dict[str, str]:
    """A page of frames has no body."""
    if element is None:
        return {}
    return {name: value or "" for name, value in element.attributes.items()}


def may_be_set_by(attribute: RootAttribute, scripts: Sequence[Script]) -> bool:
    """As by a script in the head that chooses the theme. What that has set for this visitor must stay."""
    running = [script for script in scripts if script.timing is Timing.AT_ONCE]
    # Also as it is spelled in `dataset`.
    name = attribute.name.removeprefix("data-").replace("-", "")
    return any(script.address or name in script.html.lower().replace("-", "") for script in running)
