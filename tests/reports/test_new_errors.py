"""Script errors against a baseline."""

import pytest

NOISE = "Uncaught TypeError: Cannot read properties of undefined (reading 'push')"
CRASH = "Uncaught TypeError: Cannot read properties of undefined (reading 'table')"
SAME = [
    ("Uncaught TypeError: t.map is not a function", "Caught TypeError: Xe.map is not a function"),
    ("Uncaught TypeError: (0 , r.Z) is not a function", "Uncaught TypeError: (0 , $ne.a) is not a function"),
    ("Cannot access 'e' before initialization", "Cannot access 'nQ' before initialization"),
    (
        "The script http://staging.shop.test:4001/assets/chat-BxYzQabc.js answered with status 404",
        "The script https://shop.test/assets/chat-D_f3-k9Z.js?v=2 answered with status 404",
    ),
    ("Uncaught Error: request 9f8a7b6c-1d failed at 1:204", "Uncaught Error: request 0c1d2e3f-aa failed at 1:377"),
]
DIFFERENT = [
    (NOISE, CRASH),
    ("Cannot read properties of null (reading 'id')", "Cannot read properties of null (reading 'x')"),
    ("Uncaught TypeError: t.map is not a function", "Uncaught TypeError: t.get is not a function"),
    ("Uncaught ReferenceError: $ is not defined", "Uncaught ReferenceError: ga is not defined"),
    ("Uncaught Error: Minified React error #418", "Uncaught Error: Minified React error #310"),
]


@pytest.mark.parametrize(("before", "now"), [*SAME, *DIFFERENT])
def test_an_error_is_new_unless_only_the_build_differs(new_log, before, now):
    old = new_log(name="old.jsonl").page("/", js_errors=[before])

    assert bool(new_log().page("/", js_errors=[now]).found("js_error", old)) is ((before, now) in DIFFERENT)


def test_an_old_error_does_not_hide_a_new_one(new_log):
    old = new_log(name="old.jsonl").page("/", "/a", js_errors=[NOISE]).page("/a", js_errors=[NOISE])
    new = new_log().page("/", "/a", js_errors=[NOISE]).page("/a", js_errors=[NOISE, CRASH])

    assert new.found("js_error", old) == {"/a": f"{CRASH}; besides 1 error that the baseline has too"}
    assert new.findings("js_error", old)["/a"].cause == CRASH
