"""Compares the figures of a page with those of the last page that had the same words and pictures."""

from render_crawler._model.gist import FEWEST_CHANGED_FIGURES

_PAGES_REMEMBERED = 500


class FigureChanges:
    def __init__(self) -> None:
        # The page that was seen longest ago comes first.
        self._last_figures: dict[int, frozenset[int]] = {}

    def note_page(self, page_key: int, figures: frozenset[int]) -> bool:
        """True if more of the figures have changed than a page has counters."""
        before = self._last_figures.pop(page_key, figures)
        self._last_figures[page_key] = figures
        if len(self._last_figures) > _PAGES_REMEMBERED:
            del self._last_figures[next(iter(self._last_figures))]
        return len(figures - before) >= FEWEST_CHANGED_FIGURES
