import json
import os
import shutil
import subprocess
import sys

import pytest
from support.results import wait_until
from support.site import html


def test_doctor_names_the_browser_and_proves_that_it_renders(cli):
    assert "found the link that JavaScript added" in cli("doctor").stdout


def test_the_browser_leaves_no_temporary_files(cli, tmp_path):
    cli("doctor", env={**os.environ, "TMPDIR": str(tmp_path)})

    assert list(tmp_path.iterdir()) == []


def test_reset_empties_a_log_and_nothing_else(site, cli, crawl, log, tmp_path):
    site["/"] = html()
    crawl(mode="static")
    (tmp_path / "notes").write_text("mine")

    assert "--yes" in cli("reset", log, code=2).stderr
    cli("reset", "notes", "--yes", code=2)
    cli("reset", log, "--yes")

    assert (log.read_text(), (tmp_path / "notes").read_text()) == ("", "mine")


def test_help_is_grouped_and_does_not_load_playwright():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "render_crawler", "--help"], capture_output=True, text=True
    )

    assert "Limits and order" in done.stdout and "Examples" in done.stdout and "compare" in done.stdout
    assert "playwright" not in done.stderr


def test_shell_completion(cli):
    words = {"_RENDER_CRAWL_COMPLETE": "complete_bash", "COMP_WORDS": "render-crawl comp", "COMP_CWORD": "1"}
    assert cli(env={**os.environ, **words}).stdout.split() == ["compare"]


def test_login_without_a_display_says_what_to_do(cli):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    assert "-H 'Cookie" in cli("login", "localhost", "-o", "state.json", code=1, env=environment).stderr


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and any(map(shutil.which, ("chromium", "google-chrome")))):
        pytest.skip("needs Xvfb and a Chromium with a window")
    server = subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    yield f":{server.stdout.readline().strip()}"
    server.terminate()
    server.wait()


def test_login_saves_a_state_that_only_its_owner_can_read(site, start, display, tmp_path):
    script = "localStorage.token = 't'; indexedDB.open('auth').onsuccess = () => fetch('/signed-in')"
    site["/"] = html(script=script, headers={"Set-Cookie": "sid=1; HttpOnly"})
    (tmp_path / "c.toml").write_text("[browser]\nargs = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']")
    arguments = "login", site.url(), "-o", "state.json", "--config", "c.toml"
    signing_in = start(*arguments, stdin=subprocess.PIPE, env={**os.environ, "DISPLAY": display})
    wait_until(lambda: site.asked("/signed-in"))

    signing_in.communicate("\n", timeout=60)

    state = json.loads((tmp_path / "state.json").read_text())
    assert (state["cookies"][0]["name"], state["origins"][0]["localStorage"]) == (
        "sid",
        [{"name": "token", "value": "t"}],
    )
    assert [database["name"] for database in state["origins"][0]["indexedDB"]] == ["auth"]
    assert (tmp_path / "state.json").stat().st_mode & 0o777 == 0o600
