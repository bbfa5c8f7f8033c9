"""The commands that prepare a new tab for crawling."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._model.errors import InputError
from render_crawler._model.limits import SOURCE_BYTES
from render_crawler._model.settings import Settings

_WINDOW_POSITION = {"left": 20, "top": 20}
_SET_TIMEZONE = "Emulation.setTimezoneOverride"
_TOUCH_SCREEN = {"enabled": True, "maxTouchPoints": 5}


class _Command(NamedTuple):
    method: str
    params: Json
    # True if the tab is usable even if the browser refuses it.
    optional: bool = False


async def set_up_tab(session: TabSession, settings: Settings, page_script: str, *, plain: bool) -> None:
    commands = [
        _Command("Page.enable", {}),
        # Bodies are kept only until observers/page_sources.py has taken their digests.
        _Command("Network.enable", {"maxTotalBufferSize": 2 * SOURCE_BYTES, "maxResourceBufferSize": SOURCE_BYTES}),
        _Command("Page.setPrerenderingAllowed", {"isAllowed": False}, optional=True),
        _Command("Fetch.enable", {"handleAuthRequests": True}),
        _Command("Page.addScriptToEvaluateOnNewDocument", {"source": page_script}),
        *_emulation_commands(settings),
    ]
    if session.can_hide and not plain and not settings.options.loads_images:
        # Freezing hides the tab, and thawing leaves it hidden.
        commands.append(_Command("Page.setWebLifecycleState", {"state": "frozen"}))
        commands.append(_Command("Page.setWebLifecycleState", {"state": "active"}))
    if settings.options.insecure:
        commands.append(_Command("Security.setIgnoreCertificateErrors", {"ignore": True}))

    if plain:
        await _move_away_from_pointer(session)

    # They are sent together, and so cost one round trip.
    errors = await asyncio.gather(*(_run(session, command) for command in commands), return_exceptions=True)
    for error in errors:
        if error:
            raise error


async def _move_away_from_pointer(session: TabSession) -> None:
    """Without a screen the pointer rests in the top left corner, where it would open whatever menu lies there."""
    with suppress(ProtocolError):
        window = await session.send("Browser.getWindowForTarget")
        await session.send("Browser.setWindowBounds", {"windowId": window["windowId"], "bounds": _WINDOW_POSITION})


def _emulation_commands(settings: Settings) -> list[_Command]:
    browser = settings.browser
    width, height = browser.viewport
    device = {
        "width": width,
        "height": height,
        # Or else the screen of a headless browser is smaller than the page, and scripts take it for a tablet's.
        "screenWidth": width,
        "screenHeight": height,
        "mobile": browser.is_mobile,
        "deviceScaleFactor": browser.device_scale_factor,
    }
    commands = [
        _Command("Emulation.setUserAgentOverride", user_agent_override(settings)),
        _Command("Emulation.setDeviceMetricsOverride", device),
        _Command("Emulation.setLocaleOverride", {"locale": browser.locale}, optional=True),
    ]
    if browser.is_mobile:
        # This also makes the media queries for a pointer and for hovering answer as on a phone.
        commands.append(_Command("Emulation.setTouchEmulationEnabled", _TOUCH_SCREEN))
    if browser.timezone_id:
        commands.append(_Command(_SET_TIMEZONE, {"timezoneId": browser.timezone_id}))
    if browser.color_scheme:
        feature = {"name": "prefers-color-scheme", "value": browser.color_scheme}
        commands.append(_Command("Emulation.setEmulatedMedia", {"features": [feature]}))
    return commands


def user_agent_override(settings: Settings) -> Json:
    hints = settings.client_hints
    return {
        "userAgent": settings.user_agent,
        "acceptLanguage": settings.browser.locale,
        # Without this, `navigator.userAgentData` is empty and no Sec-CH-UA header is sent.
        "userAgentMetadata": {
            "brands": [{"brand": brand.name, "version": brand.major_version} for brand in hints.brands],
            "fullVersionList": [{"brand": brand.name, "version": brand.full_version} for brand in hints.brands],
            "fullVersion": hints.brands[0].full_version,
            "platform": hints.platform.name,
            "mobile": hints.mobile,
            "platformVersion": "",
            "architecture": "",
            "model": "",
        },
    }


async def _run(session: TabSession, command: _Command) -> None:
    try:
        await session.send(command.method, command.params)
    except ProtocolError:
        if command.method == _SET_TIMEZONE:
            timezone_id = command.params["timezoneId"]
            raise InputError(f"timezone_id {timezone_id!r} is unknown. Write it like Europe/Paris.") from None
        if not command.optional:
            raise
