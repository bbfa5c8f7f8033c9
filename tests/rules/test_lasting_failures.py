from render_crawler._engine.lasting_failures import LastingFailures
from render_crawler._model.loading import Snapshot


def test_pages_are_not_loaded_again_for_ever_because_each_request_has_a_new_address():
    failures = LastingFailures()
    may_pass = []
    for n in range(5):
        snapshot = Snapshot(status=200, passing_failures={f"https://shop.test/api?time={n}": "status 502"})
        may_pass.append(failures.failure_that_may_pass(f"https://shop.test/{n}", snapshot) is not None)
        failures.note_last_attempt(f"https://shop.test/{n}", snapshot)

    assert may_pass == [True, True, True, False, False]
