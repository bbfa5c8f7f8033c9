"""Judges each request by its trials. Whatever leaves a doubt is "not judged", and never "not needed"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from render_crawler._analysis.wording import listed
from render_crawler._engine.inspection.differences import Difference, Noise
from render_crawler._model.inspection import NO_LOSS, FailureKind, Loss, Need, NotJudged, RequestName, Verdicts
from render_crawler._output.inspection_wording import loss_in_words, request_in_words

_WHEN = {FailureKind.NO_ANSWER: "with no answer", FailureKind.STATUS_503: "with status 503"}


@dataclass(frozen=True)
class Trial:
    """One replay that gave a page."""

    difference: Difference
    # What the page then asked for that has no recorded answer, and was not sent.
    unsent_reads: tuple[RequestName, ...] = ()
    unsent_writes: tuple[RequestName, ...] = ()


@dataclass
class Tried:
    request: RequestName
    # For each kind of failure: the trial and its repeats, or why there is no result.
    results: dict[FailureKind, Sequence[Trial] | str] = field(default_factory=dict)


def judge(tried: Sequence[Tried], noise: Noise, page_url: str) -> Verdicts:
    verdicts = Verdicts()
    for request in tried:
        losses, doubts = _judge_request(request, noise, page_url)
        is_needed = any(loss != NO_LOSS for loss in losses.values())
        if is_needed:
            verdicts.needs.append(Need(request.request, losses))
        if doubts:
            verdicts.not_judged.append(NotJudged(request.request, _joined(doubts, request)))
        elif not is_needed and noise.never_replayed:
            verdicts.not_judged.append(
                NotJudged(request.request, "replays lack a part of the page, which may depend on it")
            )
        elif not is_needed:
            verdicts.not_needed.append(request.request)
    verdicts.needs.sort(key=_weight, reverse=True)
    return verdicts


def _judge_request(tried: Tried, noise: Noise, page_url: str) -> tuple[dict[FailureKind, Loss], dict[FailureKind, str]]:
    losses: dict[FailureKind, Loss] = {}
    doubts: dict[FailureKind, str] = {}
    for kind, trials in tried.results.items():
        verdict = trials if isinstance(trials, str) else _judge_trials(trials, noise, page_url)
        if isinstance(verdict, str):
            doubts[kind] = verdict
        else:
            losses[kind] = verdict
    return losses, doubts


def _judge_trials(trials: Sequence[Trial], noise: Noise, page_url: str) -> Loss | str:
    """Gives the reason if they cannot be judged."""
    differences = [trial.difference for trial in trials]
    loss = noise.loss_in(differences)
    each_loss = [noise.loss_in([difference]) for difference in differences]
    if any(one.noindex for one in each_loss) and not loss.noindex:
        return "the page set noindex in only some of the trials"
    if loss == NO_LOSS:
        if any(one != NO_LOSS for one in each_loss):
            return "repeated trials gave different results"
        if any(map(noise.lacks_varying_content, differences)):
            return "the page then has less of the content that differs from load to load"
    elif unsent := [request_in_words(name, page_url) for name in trials[0].unsent_reads]:
        asked = f"the page then asks for {listed(unsent, 2)}, which was not sent"
        return f"{asked}; if that fails too, it {loss_in_words(loss, page_url)}"
    return loss


def _joined(doubts: Mapping[FailureKind, str], tried: Tried) -> str:
    reasons = set(doubts.values())
    if len(reasons) == 1 and len(doubts) == len(tried.results):
        return reasons.pop()
    return "; ".join(f"{_WHEN[kind]}, {reason}" for kind, reason in doubts.items())


def _weight(need: Need) -> tuple[bool, int, int]:
    return max((loss.noindex, len(loss.links), loss.words) for loss in need.losses.values())
