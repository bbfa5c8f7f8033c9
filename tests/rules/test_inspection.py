"""How `inspect` matches requests, tells losses from noise, and names places."""

import time

import pytest

from render_crawler._browser.replay.request_keys import OTHER_SHAPE, differing_words, is_retry_of, key_of
from render_crawler._engine.inspection.differences import Difference, Noise
from render_crawler._engine.inspection.verdicts import Trial, Tried, judge
from render_crawler._extract.link_places import read_link_places
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._model.inspection import FailureKind, Loss, RequestName
from render_crawler._urls.identity import Identity

PAGE = "https://a.test/"
SAME = Difference()


def get(target):
    return key_of("GET", PAGE + target, None)


def lacks(*links, **fields):
    return Difference(lost_links=links, **fields)


def verdict(*trials, controls=(SAME,), elsewhere=()):
    """The loss, the reason for not judging, or None for a request that is not needed."""
    result = trials[0] if isinstance(trials[0], str) else [Trial(difference) for difference in trials]
    tried = Tried(RequestName(PAGE + "api"), {FailureKind.NO_ANSWER: result})
    verdicts = judge([tried], Noise(controls, elsewhere), PAGE)
    assert len(verdicts.needs) + len(verdicts.not_judged) + len(verdicts.not_needed) == 1
    if verdicts.needs:
        return verdicts.needs[0].losses[FailureKind.NO_ANSWER]
    return verdicts.not_judged[0].reason if verdicts.not_judged else None


def test_times_make_no_other_request_but_ids_do():
    now = int(time.time() * 1000)

    assert get(f"a?_={now}&r=0.123456789012") == get(f"a?_={now + 5000}&r=0.98765432109876")
    assert get("a?at=2026-01-05T10%3A00%3A01Z") == get("a?at=2026-01-05T10%3A07%3A00Z")
    assert get("a?isbn=9780141036144") != get("a?isbn=9780141036137")


def test_where_two_requests_differ():
    assert len(differing_words(get("a?id=1&r=x7f"), get("a?id=1&r=k2p"))) == 1
    assert differing_words(get("a?id=1"), get("a?id=1&page=2")) == {OTHER_SHAPE}


def test_a_retry_only_adds_parameters():
    assert is_retry_of(get("a?id=1&retry=1"), get("a?id=1"))
    assert not is_retry_of(get("a?id=2"), get("a?id=1"))
    assert not is_retry_of(get("b?id=1"), get("a?id=1"))


def test_a_loss_must_happen_twice():
    assert verdict(SAME) is None
    assert verdict(lacks("/a", "/b"), lacks("/a")) == Loss(links=("/a",))
    assert verdict(lacks("/a"), SAME) == "repeated trials gave different results"
    assert "only some" in verdict(lacks("/a", turns_noindex=True), lacks("/a"))


def test_a_trial_without_a_result_is_not_judged():
    assert verdict("the replay was not ready") == "the replay was not ready"


def test_nothing_is_blamed_for_what_differs_anyway():
    shuffled = lacks("/random", other_links=1, lost_lines={"Tip one": 2}, other_words=3)

    assert verdict(shuffled, controls=[SAME, shuffled]) is None
    assert verdict(shuffled, shuffled, elsewhere=[[shuffled, SAME]]) is None


def test_content_that_is_only_another_may_be_chance():
    noise = Noise([SAME])

    assert noise.may_be_chance(lacks("/heads", other_links=1))
    assert not noise.may_be_chance(lacks("/a"))
    assert not noise.may_be_chance(lacks(turns_noindex=True))


def test_a_trial_that_went_wrong_hides_no_other_loss():
    assert verdict(lacks("/a"), lacks("/a"), elsewhere=[[lacks("/a"), SAME]]) == Loss(links=("/a",))


@pytest.mark.parametrize(
    ("control", "trial"),
    [
        (lacks("/random", other_links=1), lacks("/random")),
        (lacks(lost_lines={"A tip": 8}, other_words=8), lacks(lost_lines={"A tip": 8}, other_words=3)),
    ],
)
def test_the_source_of_random_content_is_not_called_needless(control, trial):
    assert "differs from load to load" in verdict(trial, controls=[control])


def test_where_replays_lack_a_part_only_losses_are_believed():
    controls = [lacks("/by-socket")] * 2

    assert "replays lack" in verdict(lacks("/by-socket"), controls=controls)
    assert verdict(lacks("/by-socket", "/a"), lacks("/by-socket", "/a"), controls=controls) == Loss(links=("/a",))


@pytest.mark.parametrize(
    ("markup", "place"),
    [
        ("<div><a href=/a>", "body a"),
        (
            "<main><nav aria-label=Pages><ul class='css-abc x9 pager'><li class=on><a href=/a>",
            'nav[aria-label="Pages"] ul.pager a',
        ),
        ("<footer><div id=far><div id=near><p class=nearest><a href=/a>", "footer div#near p.nearest a"),
    ],
)
def test_the_place_of_a_link(markup, place):
    assert read_link_places(ParsedPage(markup, PAGE, {}, Side.LIVE), Identity((), ())) == {PAGE + "a": place}
