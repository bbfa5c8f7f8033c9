"""Finds the sign-in form, types into it and sends it."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

from playwright.async_api import ElementHandle, Error

from render_crawler._browser.login.credentials import Credentials
from render_crawler._browser.login.errors import BY_HAND, SignInError, without_query
from render_crawler._browser.login.screen import SURE_SCORE, Part, Screen
from render_crawler._browser.login.script import call
from render_crawler._browser.login.tab import QUIET_SECONDS, LoginTab
from render_crawler._urls.parts import is_http, scheme_of

# How long a page may do nothing before it shows its form or enables its button.
LATE_SECONDS = 8.0
# Before we try something less sure than a form, such as a link that says "Sign in".
_DOUBT_SECONDS = 2.0
_CLICK_SECONDS = 1.0
_POLL_SECONDS = 0.1


class FormFiller:
    def __init__(self, tab: LoginTab, credentials: Credentials, start_url: str) -> None:
        self._tab = tab
        self._credentials = credentials
        self._start_url = start_url
        self._untried_clicks = [Part.CONSENT, Part.OPENER]

    async def reach_password_step(self) -> Screen:
        """Sends the user name first, if the site asks for it alone."""
        screen = await self._find_form()
        assert screen.form
        if screen.form.has_password:
            return screen
        await self._type(Part.NAME, self._credentials.username)
        await self._send(Part.NAME)
        known_errors = screen.errors

        def patience(shown: Screen) -> float:
            has_answer = _asks_for_password(shown) or set(shown.errors) - set(known_errors) or self._tab.alerts
            return QUIET_SECONDS if has_answer else LATE_SECONDS

        screen = await self._tab.settle(patience)
        if _asks_for_password(screen):
            return screen
        if step := screen.further_step:
            raise SignInError(f"after the user name the site asks for {step}", BY_HAND)
        site_says = [*self._tab.alerts, *screen.errors]
        raise SignInError("no password field came after the user name", "Check the user name.", site_says)

    async def send_password(self, screen: Screen) -> None:
        """Nothing here is tried again, since a second wrong password may lock the account."""
        assert screen.form
        await self._uncover_form(screen)
        if screen.form.has_name:
            await self._type(Part.NAME, self._credentials.username)
        await self._type(Part.PASSWORD, self._credentials.password)
        await self._send(Part.PASSWORD)

    async def _find_form(self) -> Screen:
        while True:
            screen = await self._tab.settle(self._patience_for_form)
            if screen.asks_to_sign_in:
                break
            if part := self._next_click(screen):
                await self._click_once(part)
            elif screen.form:
                break
            else:
                raise _no_form(screen, self._tab)
        await self._uncover_form(screen)
        return screen

    def _patience_for_form(self, screen: Screen) -> float:
        if screen.asks_to_sign_in:
            return QUIET_SECONDS
        is_error = screen.status >= HTTPStatus.BAD_REQUEST
        return _DOUBT_SECONDS if screen.form or self._next_click(screen) or is_error else LATE_SECONDS

    def _next_click(self, screen: Screen) -> Part | None:
        is_offered = {Part.CONSENT: screen.has_consent_banner, Part.OPENER: screen.offers_sign_in}
        return next((part for part in self._untried_clicks if is_offered[part]), None)

    async def _click_once(self, part: Part) -> None:
        self._untried_clicks.remove(part)
        if element := await self._tab.find(part):
            self._tab.begin_step()
            await _click(element)

    async def _uncover_form(self, screen: Screen) -> None:
        """A banner that is not in the way is left alone."""
        if self._next_click(screen) is not Part.CONSENT:
            return
        frame = self._tab.form_frame
        # A frame cannot tell what lies over it.
        if frame.parent_frame or await frame.evaluate(call("isFormCovered")):
            await self._click_once(Part.CONSENT)
            await self._tab.settle(self._patience_for_form)

    async def _type(self, part: Part, text: str) -> None:
        field = await self._tab.find(part)
        if field is None:
            raise SignInError("the form went away while it was filled in", BY_HAND)
        self._refuse_downgrade(await self._tab.form_frame.evaluate(call("formAction")))
        # A second step may show the name of the first, and not let it be changed.
        if part is Part.NAME and await field.input_value() and not await field.is_editable():
            return
        # Some fields are read-only until they have the focus, to keep browsers from filling them in.
        await field.focus()
        await field.fill(text, timeout=LATE_SECONDS * 1000)
        # Some forms check their fields only after a key, or when the focus leaves.
        await field.press("End")
        self._tab.begin_step()
        await self._tab.form_frame.evaluate(call("leaveField"))

    def _refuse_downgrade(self, action: str) -> None:
        addresses = [address for address in (self._tab.form_frame.url, action) if is_http(address)]
        if scheme_of(self._start_url) == "https" and any(scheme_of(address) == "http" for address in addresses):
            raise SignInError("the form would be sent over http, unencrypted", "If that is meant, give an http URL.")

    async def _send(self, last_field: Part) -> None:
        button = await self._enabled_button()
        form = (await self._tab.look()).form
        # The page has sent the form by itself.
        if form is None or self._carries_password():
            return
        if form.complaints and last_field is Part.PASSWORD:
            cause = "the form wants a captcha" if (await self._tab.look()).has_captcha else "the form is not complete"
            raise SignInError(cause, BY_HAND, form.complaints)
        self._tab.begin_step()
        if button:
            await _click(button)
        elif field := await self._tab.find(last_field):
            await field.focus()
            await self._tab.page.keyboard.press("Enter")

    def _carries_password(self) -> bool:
        bodies = [(request.post_data_buffer or b"").decode(errors="replace") for request in self._tab.sent]
        return any(map(self._credentials.occurs_in, bodies))

    async def _enabled_button(self) -> ElementHandle | None:
        """None if the form has no button."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LATE_SECONDS):
                while True:
                    # It is looked for anew, because a framework may replace it as the fields change.
                    button = await self._tab.find(Part.BUTTON)
                    if button is None or await button.is_enabled() or self._carries_password():
                        return button
                    await asyncio.sleep(_POLL_SECONDS)
        screen = await self._tab.look()
        if screen.has_captcha:
            raise SignInError("the form wants a captcha", BY_HAND)
        raise SignInError(f"the form's button stays disabled{unfilled_fields(screen)}", BY_HAND, screen.errors)


def unfilled_fields(screen: Screen) -> str:
    """The end of a sentence about a form that was not accepted."""
    titles = screen.form.empty_fields if screen.form else []
    return f', and its field "{titles[0]}" was left empty' if titles else ""


def _asks_for_password(screen: Screen) -> bool:
    return screen.form is not None and screen.form.has_password and screen.form.score >= SURE_SCORE


async def _click(element: ElementHandle) -> None:
    """The trial clicks nothing, so there is exactly one click."""
    try:
        await element.click(trial=True, timeout=_CLICK_SECONDS * 1000)
    except Error:
        # Something lies over it.
        await element.dispatch_event("click")
    else:
        await element.click(force=True, no_wait_after=True)


def _no_form(screen: Screen, tab: LoginTab) -> SignInError:
    address = without_query(screen.url)
    if screen.has_captcha:
        return SignInError(f"{address} shows a captcha in place of a sign-in form", BY_HAND)
    status = f", and answers with status {screen.status}" if screen.status >= HTTPStatus.BAD_REQUEST else ""
    remedy = "Give the address of the page with the form, or leave out --username to sign in by hand."
    return SignInError(f"{address} shows no sign-in form{status}", remedy, [*tab.alerts, *screen.errors])
