"""`login --username`. A sign-in is mostly waiting, so several are made at once, in one browser."""

import asyncio
import json
import os
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from browser import sign_in_sites as sites
from browser.sign_in_sites import PASSWORD, after_the_password, password_requests
from support.site import Site, html

from render_crawler import CrawlError
from render_crawler._browser.login import by_form
from render_crawler._browser.login.credentials import Credentials
from render_crawler._browser.process.driver import start_driver
from render_crawler._browser.process.launch import launch
from render_crawler._inputs.state import write_state
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings

SIGNED_IN = {
    "other forms": sites.among_other_forms_and_decoys,
    "frame": sites.in_a_frame_in_a_shadow_root_and_late,
    "sign-in host": sites.in_two_steps_on_a_sign_in_host,
    "local storage": sites.app_with_local_storage,
    "IndexedDB": sites.app_with_indexed_db,
    "slow": sites.slow_and_with_a_public_home_page,
    "optional step": sites.offering_a_second_factor,
}
REFUSED = {
    "form again": (sites.form_shown_again, 'shown again. The site says: "Kennwort unbekannt"'),
    "app": (sites.app_that_refuses, 'status 401. The site says: "Nope, *** is not it"'),
    "error page": (after_the_password(html("/login", body="<p>Wrong password.")), '"Wrong password."'),
    "code": (after_the_password(html("/logout", body="<input autocomplete=one-time-code>")), "a one-time code"),
    "captcha": (after_the_password(html(body="<div class=h-captcha>Tick the box</div>")), "a captcha"),
    "question": (after_the_password(html(body="<label>Erstes Haustier <input></label>")), "Erstes Haustier"),
    "push": (after_the_password(html(body="Check your phone")), "Check your phone"),
    "push in place": (sites.waiting_for_approval_on_every_page, "Check your phone"),
    "session storage": (sites.app_with_session_storage, "session storage"),
    "no word": (sites.silently_sent_home, "no page shows that the saved state is signed in"),
    "sign-up": (sites.only_a_sign_up_form, "shows no sign-in form, and answers with status 404"),
}


@pytest.fixture(scope="module")
def attempts():
    """By name: the site, its other hosts, and the state or the error."""
    builders = SIGNED_IN | {name: build for name, (build, _) in REFUSED.items()}
    credentials = Credentials("ann", PASSWORD)
    free_slots = asyncio.Semaphore(4)

    async def attempt(browser, build):
        hosts = []

        def new_site(**settings):
            hosts.append(stack.enter_context(closing(Site(**settings))))
            return hosts[-1]

        site = new_site()
        url = site.url(build(site, new_site) or "/login")
        try:
            async with free_slots:
                outcome = await by_form.sign_in_with(browser, url, credentials, Settings(Options(), (url,)))
        except CrawlError as error:
            outcome = error
        return SimpleNamespace(site=site, hosts=hosts, outcome=outcome)

    async def attempt_all():
        playwright = await start_driver()
        try:
            browser = (await launch(playwright, Settings(Options(), ()).browser, [])).browser
            return await asyncio.gather(*(attempt(browser, build) for build in builders.values()))
        finally:
            await playwright.stop()

    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setattr(by_form, "LATE_SECONDS", 2)
        yield dict(zip(builders, asyncio.run(attempt_all()), strict=True))


@pytest.mark.parametrize("name", SIGNED_IN)
def test_the_password_is_sent_once_and_not_saved(attempts, name):
    attempt = attempts[name]

    assert isinstance(attempt.outcome, dict), attempt.outcome
    assert len(password_requests(*attempt.hosts)) == 1
    assert PASSWORD not in json.dumps(attempt.outcome)
    assert not attempt.site.asked("/wrong")


def test_a_crawl_with_the_states_is_signed_in(attempts, crawl):
    # Cookies are not kept apart by port, so one site with a cookie stands for all.
    chosen = [attempts[name] for name in ("sign-in host", "local storage", "IndexedDB")]
    state = {key: [entry for attempt in chosen for entry in attempt.outcome[key]] for key in ("cookies", "origins")}
    write_state(Path("state.json"), state)

    found = crawl([attempt.site.url() for attempt in chosen], storage_state="state.json")

    assert found.ok >= {attempt.site.url("/inside") for attempt in chosen}


@pytest.mark.parametrize("name", REFUSED)
def test_a_failure_is_told_with_its_reason(attempts, name):
    attempt = attempts[name]
    _, reason = REFUSED[name]

    assert isinstance(attempt.outcome, CrawlError)
    assert reason in str(attempt.outcome)
    assert len(password_requests(*attempt.hosts)) == (0 if name == "sign-up" else 1)


def test_the_command_writes_the_file_only_if_it_is_signed_in(site, cli, tmp_path):
    sites.with_cookie(site)
    state = tmp_path / "state.json"

    def login(password, code):
        environment = os.environ | {"RENDER_CRAWL_PASSWORD": password, "DISPLAY": "", "DEBUG": "pw:*"}
        done = cli("login", site.url(), "-o", state, "--username", "ann", code=code, env=environment)
        return done.stdout + done.stderr

    assert PASSWORD not in login(PASSWORD + "\n", code=0)
    saved = state.read_text()
    assert [cookie["name"] for cookie in json.loads(saved)["cookies"]] == ["sid"]
    assert state.stat().st_mode & 0o777 == 0o600

    site["/session"] = html(body="Access denied", status=403)
    assert "Access denied" in login("mistyped", code=1)
    assert "Set RENDER_CRAWL_PASSWORD" in login("", code=2)
    assert state.read_text() == saved


@pytest.mark.parametrize(
    ("password", "stored", "is_kept"),
    [
        ("a b&c", "pw=a+b%26c", False),
        ("hunter2", "%22hunter2%22", False),
        ("hunter2", "Basic YW5uOmh1bnRlcjI=", False),
        ("42", "f42c9", True),
        ("ann", "ann", True),
    ],
)
def test_what_counts_as_a_stored_password(password, stored, is_kept):
    state = {"cookies": [{"name": "c", "value": stored}], "origins": []}

    assert bool(Credentials("ann", password).removed_from(state)["cookies"]) is is_kept
