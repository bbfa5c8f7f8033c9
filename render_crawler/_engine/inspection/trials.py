"""Fails each request in turn, between replays in which nothing fails."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from render_crawler._analysis.wording import counted, listed
from render_crawler._browser.replay.recording import Exchange
from render_crawler._engine.inspection.candidates import failure_kinds_for, name_of
from render_crawler._engine.inspection.differences import Difference, Noise
from render_crawler._engine.inspection.replays import Replays
from render_crawler._engine.inspection.verdicts import Trial, Tried, judge
from render_crawler._model import limits
from render_crawler._model.inspection import NO_LOSS, FailureKind, NotJudged, RequestName, Verdicts
from render_crawler._output.inspection_wording import amount_in_words, request_in_words
from render_crawler._urls.identity import Identity

# So many run before the trials, and as many after them, to catch what changes with the time.
_CONTROLS = 2
_TRIALS_TO_CONFIRM = 2
_TRIALS_TO_RULE_OUT_CHANCE = 7
# The tabs set the real limit. This one keeps the likeliest requests ahead of the others.
_REQUESTS_AT_ONCE = 4


class Judged(NamedTuple):
    verdicts: Verdicts
    notes: list[str]


class _NoControlError(Exception):
    """Replays do not give the page, so no trial means anything. The message says why."""


def none_judged(requests: Sequence[RequestName], cause: str) -> Judged:
    not_judged = [NotJudged(request, cause) for request in requests]
    return Judged(Verdicts(not_judged=not_judged), [f"What the page needs cannot be judged: {cause}."])


class Trials:
    def __init__(self, replays: Replays, page_url: str, identity: Identity) -> None:
        self._replays = replays
        self._page_url = page_url
        self._identity = identity
        self._room = asyncio.Semaphore(_REQUESTS_AT_ONCE)
        self._stop_at = time.monotonic() + limits.TRIAL_SECONDS

    async def run(self, candidates: Sequence[Exchange]) -> Judged:
        names = [name_of(exchange.request, self._identity) for exchange in candidates]
        try:
            controls = await self._run_controls()
            noise = Noise(controls)
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._try(one, noise)) for one in candidates[: limits.TRIED_REQUESTS]]
            controls += await self._run_controls()
        except _NoControlError as error:
            return none_judged(names, str(error))

        tried = [result for task in tasks if (result := task.result())]
        repeats = [trials for one in tried for trials in one.results.values() if not isinstance(trials, str)]
        noise = Noise(controls, ([trial.difference for trial in trials] for trials in repeats))
        verdicts = judge(tried, noise, self._page_url)
        notes = [*_notes_on_noise(noise), *self._notes_on_writes(repeats)]
        # Requests are started in order, so those that were not are the last.
        if not_tried := names[len(tried) :]:
            is_out_of_time = len(tried) < len(tasks)
            limit = f"{limits.TRIAL_SECONDS:g} s" if is_out_of_time else f"{limits.TRIED_REQUESTS} requests"
            verdicts.not_judged.extend(NotJudged(name, f"not tried, over the limit of {limit}") for name in not_tried)
            notes.append(f"The trials stopped at their limit of {limit}, with {len(not_tried):,} not tried.")
        return Judged(verdicts, notes)

    async def _run_controls(self) -> list[Difference]:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._replays.control()) for _ in range(_CONTROLS)]
        controls = []
        for task in tasks:
            control = task.result()
            if isinstance(control, str):
                raise _NoControlError(f"with nothing failing, {control}")
            if control.difference.turns_noindex:
                raise _NoControlError("a replay sets noindex even with nothing failing")
            controls.append(control.difference)
        if any(control.moves_to for control in controls):
            raise _NoControlError("a replay leaves the page even with nothing failing")
        return controls

    async def _try(self, exchange: Exchange, noise: Noise) -> Tried | None:
        """None if the time is up."""
        async with self._room:
            if time.monotonic() > self._stop_at:
                return None
            kinds = failure_kinds_for(exchange)
            async with asyncio.TaskGroup() as group:
                tasks = {kind: group.create_task(self._replays.trial(exchange, kind)) for kind in kinds}
            first_trials = {kind: task.result() for kind, task in tasks.items()}
            tried = Tried(name_of(exchange.request, self._identity))
            for kind, first in first_trials.items():
                if isinstance(first, str):
                    tried.results[kind] = first
                else:
                    trials = [first, *_with_the_same_result(first, first_trials.values())]
                    tried.results[kind] = await self._confirm(trials, exchange, kind, noise)
            return tried

    async def _confirm(
        self, trials: list[Trial], exchange: Exchange, kind: FailureKind, noise: Noise
    ) -> Sequence[Trial] | str:
        """Repeats a failure for as long as there is a loss that too few trials have shown."""
        while True:
            differences = [trial.difference for trial in trials]
            may_be_chance = any(map(noise.may_be_chance, differences))
            is_confirmed = len(trials) >= (_TRIALS_TO_RULE_OUT_CHANCE if may_be_chance else _TRIALS_TO_CONFIRM)
            if is_confirmed or noise.loss_in(differences) == NO_LOSS:
                return trials
            repeat = await self._replays.trial(exchange, kind)
            if isinstance(repeat, str):
                return repeat
            trials.append(repeat)

    def _notes_on_writes(self, repeats: Sequence[Sequence[Trial]]) -> list[str]:
        writes = {write: None for trials in repeats for trial in trials for write in trial.unsent_writes}
        if not writes:
            return []
        names = [request_in_words(write, self._page_url) for write in writes]
        return [
            f"After a failure the page made {counted(len(names), 'new request')} that could change something, which "
            f"failed too instead of being sent: {listed(names, 3)}."
        ]


def _with_the_same_result(trial: Trial, others: Iterable[Trial | str]) -> list[Trial]:
    """Where both kinds of failure do the same to a page, each confirms the other."""
    return [other for other in others if other is not trial and isinstance(other, Trial) and other == trial]


def _notes_on_noise(noise: Noise) -> list[str]:
    if lacking := noise.never_replayed:
        return [
            f"Even with nothing failing, replays lack {amount_in_words(*lacking)}, as when content comes over a "
            "socket. What that part needs cannot be judged."
        ]
    varying = [counted(len(noise.links), "link")] if noise.links else []
    varying += [counted(len(noise.lines), "line of text", "lines of text")] if noise.lines else []
    return [f"Left out of the losses, for differing from load to load: {' and '.join(varying)}."] if varying else []
