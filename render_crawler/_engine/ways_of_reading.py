"""The settings that change what is recorded of a page, for telling whether two runs read pages alike."""

from typing import Any

from render_crawler._extract.hashing import digest
from render_crawler._model.enums import CHECKS_WHILE_READING, Mode
from render_crawler._model.option_spec import flag
from render_crawler._model.options import check_kinds_in
from render_crawler._model.records import FACT_NAMES, Start
from render_crawler._model.redaction import options_for_log
from render_crawler._model.settings import Settings
from render_crawler._model.version import __version__

# One log never mixes pages that were read with different values of these options.
_READING_SWITCHES = ("click", "forms", "read_only", "strict_robots")
_READING_LISTS = ("drop_param", "keep_param", "extract", "capture")
# A user who changes one of these wants to see its effect, which a reused record would hide.
_ALSO_FOR_REUSE = ("wait", "wait_for", "block", "allow_trackers", "user_agent", "insecure")


def logged_options(settings: Settings) -> dict[str, Any]:
    """The `options` of a `start` record. A file of --eval counts by what it holds, wherever it lies."""
    logged = options_for_log(settings.options)
    if settings.user_scripts:
        logged["eval_digests"] = {name: digest(source) for name, source in settings.user_scripts.items()}
    return logged


def browser_digest(settings: Settings) -> str:
    """Of the `[browser]` settings that pages can notice."""
    browser = settings.browser
    screen = (browser.viewport, browser.device_scale_factor, browser.is_mobile, browser.color_scheme)
    return digest(repr((screen, browser.locale, browser.timezone_id, browser.args)))


def changed_way_of_reading(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    """The first option that keeps the pages of two runs out of one log, as words for a message."""
    if old.get("as_") != new["as_"]:
        return "setting of --as"
    was_static = old.get("mode") == Mode.STATIC
    is_static = new["mode"] == Mode.STATIC
    if was_static != is_static:
        return "--mode"
    for name in _READING_SWITCHES:
        if bool(old.get(name)) != new[name]:
            return f"setting of {flag(name)}"
    for name in _READING_LISTS:
        if set(old.get(name) or ()) != set(new[name]):
            return flag(name)
    if old.get("content") != new["content"]:
        return "--content"
    if old.get("eval_digests") != new.get("eval_digests"):
        return "--eval"
    return None


def reason_against_reuse(run: Start, settings: Settings) -> str | None:
    """Why none of an earlier run's pages can be reused, in words that follow "they"."""
    if keeper := settings.options.exchanges_kept_by:
        return f"must make their requests again for {keeper}"
    if not run.browser_digest:
        return "were recorded without what each depends on"
    if run.version != __version__ or run.facts != FACT_NAMES:
        return f"were read by another release ({run.version})"
    if run.browser_digest != browser_digest(settings):
        return "were read with other [browser] settings"
    today = logged_options(settings)
    if changed := changed_way_of_reading(run.options, today):
        return f"were read with another {changed}"
    for name in _ALSO_FOR_REUSE:
        if run.options.get(name) != today[name]:
            return f"were read with another setting of {flag(name)}"
    if bool(run.options.get("storage_state")) != bool(today["storage_state"]):
        return "were read with another setting of --storage-state"
    if today["mode"] == Mode.PLAIN and run.options.get("mode") != Mode.PLAIN:
        return "were read with another --mode"
    return _missing_extra(run, settings)


def _missing_extra(run: Start, settings: Settings) -> str | None:
    checked = check_kinds_in(run.options.get("check") or ())
    for kind in CHECKS_WHILE_READING:
        if kind in settings.options.check_kinds and kind not in checked:
            return f"were read without --check {kind}"
    for saved_kind in settings.options.save:
        if saved_kind not in (run.options.get("save") or ()):
            return f"were read without --save {saved_kind}"
    return None
