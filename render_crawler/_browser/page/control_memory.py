"""What each control revealed on earlier pages, so that --click does not open the site's menus on every page."""

from dataclasses import dataclass

from render_crawler._browser.page.click_calls import Control
from render_crawler._browser.page.live_link import LiveLink

# A control that gave the same links on this many pages is not worked again, except for a check now and then.
AGREEING_PAGES = 3
CHECK_EVERY = 25
_REMEMBERED = 5_000


@dataclass
class _History:
    # By URL, as first seen.
    links: dict[str, LiveLink]
    agreeing_pages: int = 1
    # Once a control has given different links, it is worked on every page.
    has_differed: bool = False
    recalls: int = 0


class ControlMemory:
    def __init__(self) -> None:
        # By origin and the control's name.
        self._histories: dict[tuple[str, str], _History] = {}

    def recall(self, origin: str, control: Control) -> dict[str, LiveLink] | None:
        """The links that the control can be trusted to give, or None if it must be worked."""
        history = self._histories.get((origin, control.name))
        if history is None or history.has_differed or history.agreeing_pages < AGREEING_PAGES:
            return None
        # A "Reviews" tab that was empty three times may not be the fourth; a theme switch in the header will be.
        if not history.links and not control.in_boilerplate:
            return None
        history.recalls += 1
        check_is_due = history.recalls % CHECK_EVERY == 0
        return None if check_is_due else history.links

    def note(self, origin: str, control: Control, links: dict[str, LiveLink]) -> None:
        history = self._histories.get((origin, control.name))
        if history is None:
            if len(self._histories) < _REMEMBERED:
                self._histories[origin, control.name] = _History(links)
        elif history.links.keys() == links.keys():
            history.agreeing_pages += 1
        else:
            history.has_differed = True
