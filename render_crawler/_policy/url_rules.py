"""The rules that refuse a URL wherever it was found. They hold for the crawl's pages and for frames alike."""

import re
from collections.abc import Callable

from render_crawler._model.enums import SkipReason, Via
from render_crawler._model.refusal import Refusal
from render_crawler._model.settings import Settings
from render_crawler._policy.unsafe_actions import is_unsafe_form_address, may_write
from render_crawler._policy.unsafe_addresses import acts_on_item, may_be_action, signs_out
from render_crawler._urls.addresses import is_private
from render_crawler._urls.parts import host_of

SIGN_OUT_DETAIL = "a sign-out link, which would end the session"
_HOW_TO_LOAD = "to load it all the same, give it as a start URL"
UNSAFE_LINK_DETAIL = f"the link looks as if it changes something, and the crawl is signed in; {_HOW_TO_LOAD}"
_UNSAFE_ADDRESS_DETAIL = f"the address looks as if it changes something, and the crawl is signed in; {_HOW_TO_LOAD}"
_READ_ONLY_DETAIL = f"the address looks as if it changes something, which --read-only forbids; {_HOW_TO_LOAD}"

# Judges a URL by its origin's robots.txt.
RobotsCheck = Callable[[str], Refusal | None]


def private_address_refusal(finding: str) -> Refusal:
    return Refusal(SkipReason.PRIVATE, f"{finding}; see --allow-private")


def is_about_harm(skip_detail: str) -> bool:
    return skip_detail.endswith(_HOW_TO_LOAD)


class UrlRules:
    """Scope, private addresses, the user's filters, unsafe links and robots.txt, in that order."""

    def __init__(self, settings: Settings) -> None:
        self._scope_kind = settings.options.scope
        self._refuse_private = settings.refuse_private
        self._signed_in = settings.signed_in
        self._read_only = settings.options.read_only
        self._include = [re.compile(pattern) for pattern in settings.options.include]
        self._exclude = [re.compile(pattern) for pattern in settings.options.exclude]

    def refusal(
        self,
        url: str,
        via: str,
        *,
        in_scope: bool,
        robots: RobotsCheck,
        is_start: bool = False,
        labelled_sign_out: bool = False,
        labelled_unsafe: bool = False,
    ) -> Refusal | None:
        """The first rule that refuses the URL, or None.

        `labelled_sign_out` is true if the words of a link to it say that it signs out, which its address may not.
        `labelled_unsafe` is the same for a link that says that it changes something.
        """
        if not in_scope:
            return Refusal(SkipReason.SCOPE, f"outside --scope {self._scope_kind}")
        if self._refuse_private and is_private(host_of(url)):
            return private_address_refusal("a private address")
        if not is_start:
            exclusion = self._filtered_out(url) or self._possible_harm(url, via, labelled_sign_out, labelled_unsafe)
            if exclusion:
                return Refusal(SkipReason.EXCLUDED, exclusion)
        return robots(url)

    def matches_include(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._include)

    def matching_exclude(self, url: str) -> str | None:
        """The first --exclude pattern that matches."""
        for pattern in self._exclude:
            if pattern.search(url):
                return pattern.pattern
        return None

    def _filtered_out(self, url: str) -> str | None:
        if pattern := self.matching_exclude(url):
            return f"--exclude {pattern}"
        if self._include and not self.matches_include(url):
            return "matches no --include"
        return None

    def _possible_harm(self, url: str, via: str, labelled_sign_out: bool, labelled_unsafe: bool) -> str | None:
        if self._signed_in:
            if labelled_sign_out or signs_out(url):
                return SIGN_OUT_DETAIL
            if may_be_action(url):
                return _UNSAFE_ADDRESS_DETAIL
            if labelled_unsafe:
                return UNSAFE_LINK_DETAIL
        if self._read_only and acts_on_item(url):
            return _READ_ONLY_DETAIL
        if via == Via.FORM and is_unsafe_form_address(url):
            return f"a form leads there, and it looks as if it changes something; {_HOW_TO_LOAD}"
        if via == Via.CLICK and may_write("GET", url, None):
            return f"a click leads there, and it looks as if it changes something; {_HOW_TO_LOAD}"
        return None
