"""How a replay differs from the real load, and how much of that a failed request can be blamed for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from render_crawler._model.inspection import NO_LOSS, Loss

# Random content is not equally long each time. A shortfall within these bounds is no sign of a loss.
_TOLERATED_WORDS = 5


class Amount(NamedTuple):
    links: int
    words: int


@dataclass(frozen=True, kw_only=True)
class Difference:
    # Of the real load, and not in the replay. A line has the number of its words that are missing.
    lost_links: tuple[str, ...] = ()
    lost_lines: Mapping[str, float] = field(default_factory=dict)
    # In the replay, and not in the real load.
    other_links: int = 0
    other_words: int = 0
    turns_noindex: bool = False
    moves_to: str | None = None

    @property
    def shortfall(self) -> Amount:
        """How much less the replay has. Content that is merely another makes none."""
        words = round(sum(self.lost_lines.values()))
        return Amount(len(self.lost_links) - self.other_links, words - self.other_words)


class Noise:
    """The links and lines that come and go whatever fails. Nothing is blamed for them."""

    def __init__(self, controls: Sequence[Difference], repeats: Iterable[Sequence[Difference]] = ()) -> None:
        """`controls` are replays in which nothing failed. Each of `repeats` holds the trials of one failure."""
        self.links = {link for control in controls for link in control.lost_links}
        self.lines = {line for control in controls for line in control.lost_lines}
        self._controls = controls
        for first, *others in repeats:
            for other in others:
                # Where one trial has simply lost more, the failure may have started a race. That is not the page's way.
                if not _is_more(first.shortfall, other.shortfall) and not _is_more(other.shortfall, first.shortfall):
                    self.links |= set(first.lost_links) ^ set(other.lost_links)
                    self.lines |= first.lost_lines.keys() ^ other.lost_lines.keys()

    @property
    def never_replayed(self) -> Amount | None:
        """What every control falls short by, as when content came over a socket."""
        shortfalls = [control.shortfall for control in self._controls]
        least = Amount(min(links for links, _ in shortfalls), min(words for _, words in shortfalls))
        return _not_negative(least) if _is_more(least, Amount(0, 0)) else None

    def loss_in(self, trials: Sequence[Difference]) -> Loss:
        """What each of them has lost, apart from noise."""
        first = trials[0]
        links = set(first.lost_links).intersection(*(trial.lost_links for trial in trials)) - self.links
        lines = first.lost_lines.keys() - self.lines
        words = sum(min(trial.lost_lines.get(line, 0) for trial in trials) for line in lines)
        loss = Loss(
            links=tuple(link for link in first.lost_links if link in links),
            words=round(words),
            noindex=all(trial.turns_noindex for trial in trials),
        )
        # Another address explains a loss, but is none by itself.
        return loss if loss == NO_LOSS else replace(loss, moves_to=first.moves_to)

    def may_be_chance(self, trial: Difference) -> bool:
        """True if it has about as much as a control, as when a page picks one of two texts and all controls agreed."""
        return not trial.turns_noindex and not _is_more(trial.shortfall, self._greatest_shortfall)

    def lacks_varying_content(self, trial: Difference) -> bool:
        """True if it has less than any control, though no particular link or line can be named."""
        # The words of an error message must not make up for those that it replaces.
        has_lost_all = bool(self.lines) and self.lines <= trial.lost_lines.keys()
        has_less_instead = all(2 * trial.other_words < control.other_words for control in self._controls)
        return _is_more(trial.shortfall, self._greatest_shortfall) or (has_lost_all and has_less_instead)

    @property
    def _greatest_shortfall(self) -> Amount:
        shortfalls = [control.shortfall for control in self._controls]
        return Amount(max(links for links, _ in shortfalls), max(words for _, words in shortfalls))


def _is_more(one: Amount, other: Amount) -> bool:
    return one.links > other.links or one.words > other.words + _TOLERATED_WORDS


def _not_negative(amount: Amount) -> Amount:
    return Amount(max(amount.links, 0), max(amount.words, 0))
