"""Signs in without a display: fills in the form, waits for the answer, and tests the state that came of it."""

import asyncio
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from playwright.async_api import Browser, BrowserContext, Error

from render_crawler._browser.login.contexts import network_settings, open_address, state_of
from render_crawler._browser.login.credentials import Credentials
from render_crawler._browser.login.errors import BY_HAND, CHECK_CREDENTIALS, SignInError, without_query
from render_crawler._browser.login.filling import LATE_SECONDS, FormFiller, unfilled_fields
from render_crawler._browser.login.proof import NewContext, Proof, StateTest
from render_crawler._browser.login.screen import Screen
from render_crawler._browser.login.script import call, source_of
from render_crawler._browser.login.tab import QUIET_SECONDS, STEP_SECONDS, LoginTab
from render_crawler._browser.process.driver import cause_of, start_driver
from render_crawler._browser.process.launch import launch
from render_crawler._model.errors import CrawlError
from render_crawler._model.options import Options
from render_crawler._model.redaction import may_name_a_secret
from render_crawler._model.settings import BrowserSettings, Settings
from render_crawler._urls.parts import is_http, origin_of, split_login

# For all steps together, in case a page hangs.
_DEADLINE_SECONDS = 300
# A site may end the session if such a parameter is used twice.
_SINGLE_USE_PARAMETERS = ("code", "ticket")
_IF_OPTIONAL = "If the step is optional, give the URL of a page that needs the sign-in."


async def sign_in_by_form(url: str, credentials: Credentials, options: Options, settings: BrowserSettings) -> object:
    """The browser state, which is known to be signed in."""
    playwright = await start_driver()
    try:
        async with asyncio.timeout(_DEADLINE_SECONDS):
            launched = await launch(playwright, settings, [])
            return await sign_in_with(launched.browser, url, credentials, Settings(options, (url,), browser=settings))
    except TimeoutError:
        raise SignInError("the page has stopped answering", "Try again.") from None
    finally:
        await playwright.stop()


async def sign_in_with(browser: Browser, url: str, credentials: Credentials, settings: Settings) -> object:
    new_context = partial(_new_context, browser, url, settings)
    address, _login = split_login(url)
    try:
        async with await new_context(None) as context:
            tab = LoginTab(await context.new_page())
            return await _Attempt(tab, address, credentials, new_context).run()
    except Error as error:
        failure: CrawlError = SignInError(f"the browser could not go on ({cause_of(error)})", BY_HAND)
    except CrawlError as error:
        failure = error
    # The remedy is our own text. To hide a password such as "password" there would give it away.
    cause, line_break, remedy = str(failure).partition("\n")
    raise CrawlError(credentials.hidden_in(cause) + line_break + remedy) from None


async def _new_context(browser: Browser, url: str, settings: Settings, state: Any) -> BrowserContext:
    width, height = settings.browser.viewport
    context = await browser.new_context(
        storage_state=state,
        # As in the crawl, because some sites tie a session to these.
        user_agent=settings.user_agent,
        locale=settings.browser.locale,
        viewport={"width": width, "height": height},
        # Their requests would not be seen, and so not waited for.
        service_workers="block",
        **network_settings(url, settings.options),
    )
    await context.add_init_script(source_of("open-shadow-roots"))
    return context


class _Attempt:
    def __init__(self, tab: LoginTab, url: str, credentials: Credentials, new_context: NewContext) -> None:
        self._tab = tab
        self._url = url
        self._credentials = credentials
        self._new_context = new_context
        # The page with the password field, before it was sent.
        self._form_screen = Screen(url, HTTPStatus.OK, ())

    async def run(self) -> object:
        await open_address(self._tab.page, self._url)
        filler = FormFiller(self._tab, self._credentials, self._url)
        self._form_screen = await filler.reach_password_step()
        test = StateTest(self._new_context, self._credentials.username, self._tab.longest_pause)
        await filler.send_password(self._form_screen)

        screen = await self._tab.settle(self._patience_for_answer)
        proof = await self._judge(screen, test)
        if proof.state is None and not screen.asks_to_sign_in:
            # The page may still have been working, in a way that cannot be seen from outside.
            later = await self._tab.settle(lambda shown: LATE_SECONDS if shown == screen else QUIET_SECONDS)
            if later != screen:
                screen = later
                proof = await self._judge(screen, test)
        if proof.state is None:
            raise await self._why_unproven(screen, proof)
        return self._credentials.removed_from(proof.state)

    def _patience_for_answer(self, screen: Screen) -> float:
        """A form that has stayed without a word may be waiting for a timer or a WebSocket."""
        has_answer = not screen.asks_to_sign_in or self._site_says(screen) or self._refusing_status()
        was_reloaded = any(request.is_navigation_request() for request in self._tab.sent)
        return QUIET_SECONDS if has_answer or was_reloaded else LATE_SECONDS

    async def _judge(self, screen: Screen, test: StateTest) -> Proof:
        self._raise_if_unanswered(screen)
        if screen.only_mentions_step:
            proof = await test.run_strictly(await self._state_to_save(), self._url)
            if proof.state is None:
                raise SignInError(f"the site seems to ask for {screen.further_step}", f"{BY_HAND} {_IF_OPTIONAL}")
            return proof
        self._raise_if_refused(screen)
        return await test.run(await self._state_to_save(), self._urls_to_test(screen))

    async def _state_to_save(self) -> Any:
        return self._credentials.removed_from(await state_of(self._tab.page.context))

    def _raise_if_unanswered(self, screen: Screen) -> None:
        if self._tab.awaits_answer:
            raise SignInError(f"the site has not answered within {STEP_SECONDS:.0f} seconds", "Try again later.")
        if not is_http(screen.url):
            raise SignInError("the page after the form could not be loaded", "Try again later.")

    def _raise_if_refused(self, screen: Screen) -> None:
        site_says = self._site_says(screen)
        if screen.asks_to_sign_in and (site_says or self._refusing_status()) and not screen.offers_sign_out:
            raise self._form_refused(screen)
        step = screen.further_step
        # A form that stays may have had its captcha or its field for a code all along.
        if step and (not screen.asks_to_sign_in or step != self._form_screen.further_step):
            raise SignInError(f"the site asks for {step}", BY_HAND, site_says)
        # A site may well send those who are signed in to a page that does not exist.
        is_missing_page = screen.status == HTTPStatus.NOT_FOUND and not self._tab.was_posted_to
        if screen.is_error_page and not screen.asks_to_sign_in and not is_missing_page:
            status = f" (status {screen.status})" if screen.status >= HTTPStatus.BAD_REQUEST else ""
            raise SignInError(f"the site answers with an error{status}", CHECK_CREDENTIALS, site_says or screen.lines)

    def _form_refused(self, screen: Screen) -> SignInError:
        site_says = self._site_says(screen)
        if step := screen.further_step or ("a captcha" if screen.has_captcha else None):
            return SignInError(f"the form is shown again, with {step}", f"{CHECK_CREDENTIALS} {BY_HAND}", site_says)
        status = self._refusing_status()
        cause = f"the form was refused with status {status}" if status else "the form is shown again"
        new_lines = [line for line in screen.lines if line not in self._form_screen.lines]
        return SignInError(cause + unfilled_fields(screen), CHECK_CREDENTIALS, site_says or new_lines)

    async def _why_unproven(self, screen: Screen, proof: Proof) -> SignInError:
        if screen.asks_to_sign_in:
            return self._form_refused(screen)
        if proof.refusal and (step := proof.refusal.further_step):
            return SignInError(f"the site asks for {step}", BY_HAND)
        state = await state_of(self._tab.page.context)
        if self._credentials.removed_from(state) != state:
            cause = "an entry that the site has stored holds the password's text, and the rest is not signed in"
            return SignInError(cause, f"If the password is a common word, choose another. {BY_HAND}")
        if await self._tab.page.evaluate(call("usesSessionStorage")):
            cause = "a new tab is not signed in, perhaps because the site uses session storage, which is not saved"
            remedy = "If they are right, crawl with -H 'Cookie: ...' or -H 'Authorization: ...' instead."
            return SignInError(cause, f"{CHECK_CREDENTIALS} {remedy}", self._site_says(screen))
        return SignInError(
            f"the form led to {without_query(screen.url)}, but no page shows that the saved state is signed in",
            f"{CHECK_CREDENTIALS} If they are right, give the URL of a page that needs the sign-in.",
            self._site_says(screen) or screen.lines,
        )

    def _site_says(self, screen: Screen) -> list[str]:
        new_errors = [error for error in screen.errors if error not in self._form_screen.errors]
        return [*self._tab.alerts, *new_errors]

    def _refusing_status(self) -> int | None:
        """Of the request that sent the form."""
        return next((status for status in self._tab.statuses[:1] if status >= HTTPStatus.BAD_REQUEST), None)

    def _urls_to_test(self, landing: Screen) -> list[str]:
        """Where the form led, the address that was given, and that site's home page."""
        urls = [self._url, f"{origin_of(self._url)}/"]
        # Being known to a sign-in host is not being signed in to the site that sent us there.
        is_on_sign_in_host = origin_of(self._url) != origin_of(landing.url) == origin_of(self._form_screen.url)
        if not self._tab.was_posted_to and not is_on_sign_in_host:
            urls.insert(0, self._repeatable(landing.url))
        return list(dict.fromkeys(urls))

    def _repeatable(self, url: str) -> str:
        names = [name for name, _value in parse_qsl(urlsplit(url).query)]
        has_secret = any(name in _SINGLE_USE_PARAMETERS or may_name_a_secret(name) for name in names)
        return without_query(url) if has_secret or self._credentials.occurs_in(url) else url
