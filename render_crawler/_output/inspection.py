"""The output of `inspect`, as text and as JSON."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from render_crawler._analysis.derived.search_signals import robots_rules
from render_crawler._analysis.wording import clipped, counted, listed
from render_crawler._model.inspection import FailureKind, Inspection, Loss, Need, NotJudged, RequestName, ScriptLink
from render_crawler._model.records import Facts
from render_crawler._output.escaping import one_line
from render_crawler._output.inspection_wording import loss_in_words, request_in_words, url_in_words

_COLUMN_WIDTH = 44
_LINES_PER_CELL = 3
_LINE_LENGTH = 110
_LINK_TEXT_LENGTH = 50
_MOST_LINES = 8
_MOST_PLACES = 10
_MOST_LINKS_OF_A_LOSS = 3
_HOW_IT_FAILS = {FailureKind.NO_ANSWER: "gets no answer", FailureKind.STATUS_503: "answers 503"}


def inspection_as_json(inspection: Inspection) -> dict[str, object]:
    verdicts = inspection.verdicts
    return {
        "url": inspection.url,
        "served": inspection.served,
        "live": inspection.live,
        "text": {"added": inspection.text_added, "removed": inspection.text_removed},
        "links": inspection.script_links,
        "needs": [_need_as_json(need) for need in verdicts.needs],
        "not_judged": [_request_as_json(one.request) | {"reason": one.reason} for one in verdicts.not_judged],
        "notes": inspection.notes,
    }


def inspection_lines(inspection: Inspection) -> Iterator[str]:
    sections = [[inspection.url], _facts_table(inspection)]
    if inspection.has_scripts:
        sections += [
            _text_section("adds", inspection.text_added),
            _text_section("removes", inspection.text_removed),
            _links_section(inspection),
            _needs_section(inspection),
            _not_judged_section(inspection),
        ]
    else:
        sections.append(["The page runs no JavaScript, so a bot without JavaScript gets all of it."])
    if inspection.notes:
        sections.append(["Notes", *_indented(inspection.notes)])
    for number, section in enumerate(filter(None, sections)):
        if number:
            yield ""
        yield from map(one_line, section)


def _request_as_json(request: RequestName) -> dict[str, object]:
    return {"request": request.url, "method": request.method, "operation": request.operation}


def _need_as_json(need: Need) -> dict[str, object]:
    """The worst of both kinds of failure."""
    losses = need.losses.values()
    return _request_as_json(need.request) | {
        "links": list(dict.fromkeys(link for loss in losses for link in loss.links)),
        "words": max(loss.words for loss in losses),
        "noindex": any(loss.noindex for loss in losses),
    }


def _facts_table(inspection: Inspection) -> list[str]:
    served = _facts_in_words(inspection.served, inspection.served_link_count)
    live = _facts_in_words(inspection.live, inspection.live_link_count)
    lines = [_row(" ", "", "Served", "With JavaScript")]
    for name in served:
        if served[name] or live[name]:
            mark = " " if served[name] == live[name] else "*"
            (first, *further) = zip_longest(_cell(served[name]), _cell(live[name]), fillvalue="")
            lines.append(_row(mark, name, *first))
            lines += [_row(" ", "", *cells) for cells in further]
    return lines


def _facts_in_words(facts: Facts, link_count: int) -> dict[str, str | None]:
    types = [str(item.get("@type", "an object")) for item in facts.structured_data]
    return {
        "title": facts.title,
        "description": facts.description,
        "h1": facts.h1,
        "canonical": facts.canonical,
        "robots": facts.robots,
        "hreflang": ", ".join(code for code, _url in facts.hreflang),
        "JSON-LD": ", ".join(types),
        "main text": counted(facts.main_words or 0, "word"),
        "links": f"{link_count:,}",
    }


def _cell(value: str | None) -> list[str]:
    return textwrap.wrap(value or "-", _COLUMN_WIDTH, max_lines=_LINES_PER_CELL, placeholder=" …")


def _row(mark: str, name: str, served: str, live: str) -> str:
    return f"{mark} {name:<12} {served:<{_COLUMN_WIDTH}}  {live}".rstrip()


def _text_section(verb: str, lines: Sequence[str]) -> list[str]:
    if not lines:
        return []
    return [f"Text that JavaScript {verb}", *_indented(_cut([clipped(line, _LINE_LENGTH) for line in lines]))]


def _links_section(inspection: Inspection) -> list[str]:
    by_place: dict[str | None, list[ScriptLink]] = defaultdict(list)
    for link in inspection.script_links:
        by_place[link.place].append(link)
    if not by_place:
        return []
    lines = [f"Links that only JavaScript adds: {len(inspection.script_links):,}"]
    for place, links in list(by_place.items())[:_MOST_PLACES]:
        described = [_link_in_words(link, inspection.url) for link in links]
        lines.append(f"  {place or 'In a frame, or in the page only for a while'}")
        lines += _indented(_indented(_cut(described)))
    if further := list(by_place.values())[_MOST_PLACES:]:
        lines.append(f"  and {sum(map(len, further)):,} more in {counted(len(further), 'other place')}")
    return lines


def _link_in_words(link: ScriptLink, page_url: str) -> str:
    text = f'  "{clipped(link.text, _LINK_TEXT_LENGTH)}"' if link.text else ""
    return url_in_words(link.url, page_url) + text


def _needs_section(inspection: Inspection) -> list[str]:
    verdicts = inspection.verdicts
    # The chunks of one bundle all cost the same.
    names_by_effect: dict[tuple[str, Loss], list[str]] = defaultdict(list)
    for need in verdicts.needs:
        for effect in _effects_of(need, verdicts.not_judged):
            names_by_effect[effect].append(request_in_words(need.request, inspection.url))
    lines = []
    for (how, loss), names in names_by_effect.items():
        lines += _need_lines(names, how, loss, inspection)
    if verdicts.not_needed:
        names = [request_in_words(request, inspection.url) for request in verdicts.not_needed]
        lines += ["It loses no link and no main text without:", *_indented(_cut(names))]
    if not lines and not verdicts.not_judged:
        lines.append("No script or data request reached the site, so there is none to test.")
    return ["What the page needs", *_indented(lines)] if lines else []


def _effects_of(need: Need, not_judged: Sequence[NotJudged]) -> list[tuple[str, Loss]]:
    """Each loss with how the request fails, which is said only where it matters."""
    distinct_losses = set(need.losses.values())
    is_partly_judged = any(one.request is need.request for one in not_judged)
    if len(distinct_losses) == 1 and not is_partly_judged:
        return [("fails", distinct_losses.pop())]
    return [(_HOW_IT_FAILS[kind], loss) for kind, loss in need.losses.items()]


def _need_lines(names: list[str], how: str, loss: Loss, inspection: Inspection) -> list[str]:
    is_served_noindex = "noindex" in robots_rules(inspection.served)
    effect = loss_in_words(loss, inspection.url, is_served_noindex=is_served_noindex)
    if len(names) == 1:
        lines = [f"If {names[0]} {how}, the page {effect}."]
    else:
        lines = [f"If any of these {len(names)} {how}, the page {effect}:", *_indented(_cut(names))]
    if links := [url_in_words(link, inspection.url) for link in loss.links]:
        lines.append(f"  Lost: {listed(links, _MOST_LINKS_OF_A_LOSS)}")
    return lines


def _not_judged_section(inspection: Inspection) -> list[str]:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for one in inspection.verdicts.not_judged:
        by_reason[one.reason].append(request_in_words(one.request, inspection.url))
    lines = []
    for reason, names in by_reason.items():
        lines += [f"{reason[0].upper()}{reason[1:]}:", *_indented(_cut(names))]
    return ["Not judged", *_indented(lines)] if lines else []


def _cut(lines: list[str]) -> list[str]:
    if len(lines) <= _MOST_LINES + 1:
        return lines
    return [*lines[:_MOST_LINES], f"and {len(lines) - _MOST_LINES:,} more"]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
