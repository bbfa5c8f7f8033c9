"""What a tab shows at one moment, and what that says about a sign-in. No I/O."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from http import HTTPStatus

from msgspec import Struct

from render_crawler._urls.parts import target_of

# A form with a lower score has only one weak sign of being for signing in.
SURE_SCORE = 2
# A page with less than this has one purpose, such as an error or a question, and is no page of the site proper.
_SHORT_PAGE_LENGTH = 800
_SHORT_PAGE_LINKS = 8
_LONGEST_MESSAGE = 300

_REFUSAL = re.compile(
    r"""
      \b(incorrect|invalid|wrong|bad|unknown)\b .{0,30} \b(password|credentials|user|e-?mail|login)
    | \b(password|credentials|username)\b .{0,30} \b(incorrect|invalid|wrong|not\ (match|correct|valid|recogni))
    | \b(log.?in|sign.?in|authentication)\ (has\ |was\ )?(failed|unsuccessful|error)
    | (not|n't|unable\ to|failed\ to)\ (sign|log)(ged|ed)?\ (you\ )?in
    | \baccount\b .{0,20} \b(locked|disabled|suspended|blocked|inactive|not\ (verified|active))
    | too\ many\ .{0,20}(attempts|requests|tries) | access\ denied
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Too common to mean anything on a long page.
_TROUBLE = re.compile(
    r"\b(sorry|try again|went wrong|unauthori[sz]ed|forbidden|falsch|fehlgeschlagen|ungültig|incorrecta?|erroné)",
    re.IGNORECASE,
)
_FURTHER_STEP = re.compile(
    r"""
      two.(factor|step) | multi.factor | \b(2fa|mfa)\b | authenticator | security\ (key|question)
    | (verification|one.time|digit|security)\ code | enter\ the\ code
    | check\ your\ (e-?mail|inbox|phone|device) | approve\ .{0,20}(sign|log|request|notification)
    | verify\ (your|that|it|you) | password\ (has\ )?expired | (must|need\ to)\ .{0,20}\ password
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FURTHER_STEP_ADDRESS = re.compile(
    r"(?<![a-z])(2fa|mfa|t?otp|two.?factor|verify|verification|challenge|checkpoint)(?![a-z])", re.IGNORECASE
)
_WAITING = re.compile(r"\W*(loading|please wait|one moment|redirecting|(signing|logging) (you )?in)\b", re.IGNORECASE)


class Part(StrEnum):
    """The elements that js/main.js can find."""

    NAME = auto()
    PASSWORD = auto()
    BUTTON = auto()
    CONSENT = auto()
    OPENER = auto()


class Form(Struct, frozen=True, rename="camel"):
    score: int
    has_name: bool
    has_password: bool
    # The titles of its other fields that have no value.
    empty_fields: list[str]
    # Why the browser would not send it.
    complaints: list[str]


class View(Struct, frozen=True, rename="camel"):
    """What one frame shows."""

    form: Form | None
    lines: list[str]
    # Their paths.
    links: list[str]
    errors: list[str]
    # The titles of the empty fields, other than for a search and the like.
    questions: list[str]
    asks_for_code: bool
    has_captcha: bool
    has_consent_banner: bool
    offers_sign_in: bool
    offers_sign_out: bool
    is_busy: bool


@dataclass(frozen=True)
class Screen:
    url: str
    status: int
    # Those of the shown frames, the main one first. Empty while a document is being replaced.
    views: tuple[View, ...]

    @property
    def form(self) -> Form | None:
        """The likeliest sign-in form."""
        return max((view.form for view in self.views if view.form), key=lambda form: form.score, default=None)

    @property
    def lines(self) -> list[str]:
        return [line for view in self.views for line in view.lines]

    @property
    def links(self) -> set[str]:
        return {link for view in self.views for link in view.links}

    @property
    def asks_to_sign_in(self) -> bool:
        return self.form is not None and self.form.score >= SURE_SCORE

    @property
    def turns_away(self) -> bool:
        return self.asks_to_sign_in or self.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)

    @property
    def has_captcha(self) -> bool:
        return any(view.has_captcha for view in self.views)

    @property
    def has_consent_banner(self) -> bool:
        return any(view.has_consent_banner for view in self.views)

    @property
    def offers_sign_in(self) -> bool:
        return any(view.offers_sign_in for view in self.views)

    @property
    def offers_sign_out(self) -> bool:
        return any(view.offers_sign_out for view in self.views)

    @property
    def is_busy(self) -> bool:
        """True if it is blank, or shows little but a sign that more is to come."""
        is_waiting = any(view.is_busy for view in self.views) or any(map(_WAITING.match, self.lines))
        is_blank = not (self.lines or self.links or self.form)
        return is_blank or (is_waiting and self._is_short)

    @property
    def errors(self) -> list[str]:
        """The site's own words about what went wrong."""
        marked = [error for view in self.views for error in view.errors]
        worded = [line for line in self.lines if _REFUSAL.search(line) or (self._is_short and _TROUBLE.search(line))]
        errors = [text for text in [*marked, *worded] if len(text) <= _LONGEST_MESSAGE]
        # One message is often marked at two levels.
        return [text for text in dict.fromkeys(errors) if not any(text != other and text in other for other in errors)]

    @property
    def is_error_page(self) -> bool:
        """A page of the site proper may well show an error about something else."""
        if self.status >= HTTPStatus.BAD_REQUEST:
            return True
        if self.offers_sign_out:
            return False
        return any(map(_REFUSAL.search, self.errors)) or (self._is_short and bool(self.errors))

    @property
    def further_step(self) -> str | None:
        """What the page wants after the password, in a few words."""
        if any(view.asks_for_code for view in self.views):
            return "a one-time code"
        if not self._is_short and self.offers_sign_out:
            return None
        path, _, _query = target_of(self.url).partition("?")
        is_named_as_step = _FURTHER_STEP_ADDRESS.search(path) is not None
        if not self._is_short and not is_named_as_step:
            return None
        if self.has_captcha:
            return "a captcha"
        if self.asks_to_sign_in:
            return None
        if self.offers_sign_out and not is_named_as_step and len(self.links) > 1:
            return None
        if line := next(filter(_FURTHER_STEP.search, self.lines), None):
            return f'a further step ("{line}")'
        questions = [question for view in self.views for question in view.questions]
        if questions and not self.offers_sign_out:
            return f'a further answer ("{questions[0]}")'
        return "a further step" if is_named_as_step else None

    @property
    def only_mentions_step(self) -> bool:
        """Such a page may be an offer to somebody who is signed in, as in "Turn on two-factor authentication"."""
        has_field_for_step = self.has_captcha or any(view.asks_for_code for view in self.views)
        return self.further_step is not None and not has_field_for_step and not self.is_error_page

    @property
    def _is_short(self) -> bool:
        return sum(map(len, self.lines)) < _SHORT_PAGE_LENGTH and len(self.links) <= _SHORT_PAGE_LINKS
