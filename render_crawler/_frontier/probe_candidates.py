"""Which URL patterns are most likely to hide missing pages behind status 200."""

from dataclasses import dataclass, field

from render_crawler._model.records import Facts, Page
from render_crawler._policy.not_found import NOT_FOUND_WORDS, main_words_of
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._urls.parts import target_of
from render_crawler._urls.probe_patterns import made_up_url, parts_of, probe_pattern

# The probe for the whole origin stands for these.
_TOP_LEVEL_PATTERNS = ("/", "/*", "/*/", "/#/*", "/#!/*")
_MOST_PATTERNS = 5_000


@dataclass(slots=True)
class Candidate:
    pattern: str
    # The first of its URLs, and the positions among its parts where others differ.
    example: str
    varying: set[int] = field(default_factory=set)
    fewest_words: int = NOT_FOUND_WORDS
    shortest_view_hash: str | None = None
    # True if two of its pages show the same, and nothing shorter.
    repeats_shortest_view: bool = False
    page_count: int = 0

    def made_up_url(self, name: str) -> str:
        return made_up_url(self.example, self.varying, name)


class ProbeCandidates:
    def __init__(self) -> None:
        self._by_pattern: dict[str, Candidate] = {}

    def note(self, page: Page) -> None:
        """`page` is a good one."""
        pattern = probe_pattern(page.url)
        if pattern not in self._by_pattern:
            if target_of(pattern) in _TOP_LEVEL_PATTERNS or is_sign_in_page(page.url, coming_from=page.url):
                return
            if len(self._by_pattern) >= _MOST_PATTERNS:
                return
            self._by_pattern[pattern] = Candidate(pattern, page.url)
        candidate = self._by_pattern[pattern]
        candidate.page_count += 1
        pairs = zip(parts_of(candidate.example), parts_of(page.url), strict=False)
        candidate.varying.update(position for position, (first, own) in enumerate(pairs) if first != own)

        words = main_words_of(page.live or page.served or Facts())
        if words < candidate.fewest_words:
            candidate.fewest_words = words
            candidate.shortest_view_hash = page.view_hash
            candidate.repeats_shortest_view = False
        elif page.view_hash and page.view_hash == candidate.shortest_view_hash:
            candidate.repeats_shortest_view = True

    def likeliest_first(self) -> list[Candidate]:
        """Those with a page that is short enough to be an error message."""
        candidates = [
            candidate
            for candidate in self._by_pattern.values()
            # A site may ignore a parameter, and only two values of it can show that it does not.
            if candidate.fewest_words < NOT_FOUND_WORDS and (candidate.varying or "?" not in candidate.pattern)
        ]
        return sorted(candidates, key=_unlikeliness)


def _unlikeliness(candidate: Candidate) -> tuple[bool, int, str]:
    return not candidate.repeats_shortest_view, -candidate.page_count, candidate.pattern
