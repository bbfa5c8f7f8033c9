"""Every command reads a damaged log, or says what is wrong with it."""

import json
import random
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
from support.damage import ROUNDS, damaged

from render_crawler import CrawlError, read_log
from render_crawler._cli.app import run
from render_crawler._frontier.state import CrawlState
from render_crawler._log.reader import decode_line
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings

SOUND_LOG = Path(__file__).parents[1] / "promises" / "format-1.jsonl"
# From a crawl with --check all and --sitemaps, of a site with a fault of most kinds.
AUDITED_LOG = Path(__file__).with_name("audited.jsonl")
LAST_PAGE = [record for record in read_log(SOUND_LOG) if record.type == "page"][-1]
CHANGES_PER_LOG = 100
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    10**18,
    10**30,
    1e308,
    "",
    "x",
    "http://",
    "http://[",
    "\0",
    [],
    [1],
    [[]],
    {},
    {"a": 1},
]


def with_values_changed(lines, chance):
    """Only changes that leave their line a record, since the others never get past the reader."""
    lines = list(lines)
    for _ in range(CHANGES_PER_LOG):
        number = chance.choice([0, *[chance.randrange(len(lines))] * 3])
        record = json.loads(lines[number])
        change_a_value(record, json.loads(chance.choice(lines)), chance)
        line = json.dumps(record, separators=(",", ":"))
        with suppress(msgspec.DecodeError):
            decode_line(line.encode())
            lines[number] = line
    return lines


def change_a_value(record, other_record, chance):
    holder = record
    key = chance.choice([key for key in record if key not in ("type", "format")])
    if "options" in record and chance.random() < 0.8:
        key = "options"
    while holder[key] and isinstance(holder[key], dict | list) and chance.random() < 0.9:
        holder = holder[key]
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    choices = [chance.choice(ODD_VALUES), other_record.get(key)]
    if isinstance(holder[key], str):
        choices += [damaged(holder[key], chance), other_record.get("url")]
    holder[key] = chance.choice(choices)


def with_lines_moved(lines, chance):
    rest = [line for line in lines[1:] if chance.random() < 0.8] + chance.sample(lines, 2)
    if chance.random() < 0.5:
        chance.shuffle(rest)
    return [lines[0], *rest]


def with_text_damaged(lines, chance):
    return [damaged("\n".join(lines), chance)]


def with_deep_nesting(lines, chance):
    number = chance.choice([0, len(lines) - 1])
    nested = lines[number].removesuffix("}") + ',"more":' + "[" * 100_000 + "]" * 100_000 + "}"
    return [*lines[:number], nested, *lines[number + 1 :]]


def test_an_option_of_the_wrong_type_is_damage(log):
    log.write_text('{"type":"start","format":1,"options":{"drop_param":5}}\n')

    with pytest.raises(CrawlError, match="damaged at line 1"):
        list(read_log(log))


def commands(log, sound_log):
    yield "status", log
    yield "compare", log, "--baseline", sound_log, "--all", "--junit", "out.xml"
    yield "compare", sound_log, "--baseline", log, "--markdown"
    yield "report", log, "--baseline", sound_log, "-o", "report.html"
    yield "report", sound_log, "--baseline", log, "-o", "report.html"
    yield "why", log, LAST_PAGE.url
    yield "export", log, "--format", "csv"
    yield "export", log, "--format", "sitemap"
    yield "export", log, "--format", "llms"
    yield "export", log, "--what", "findings"
    yield "export", log, "--what", "redirects"
    yield "export", sound_log, "--baseline", log
    yield "reset", log, "--yes"


def replay(log):
    """What a crawl that continues does first. It goes no further, since a damaged address may be anybody's."""
    state = CrawlState(Settings(Options(), seeds=(LAST_PAGE.url,)))
    for record in read_log(log):
        state.apply(record, offset=0)


@pytest.mark.parametrize(
    ("damage", "count"),
    [
        (with_values_changed, 8 * ROUNDS),
        (with_lines_moved, 2 * ROUNDS),
        (with_text_damaged, 4 * ROUNDS),
        (with_deep_nesting, 2),
    ],
)
def test_no_command_fails_on_a_damaged_log(damage, count, log):
    for seed in range(count):
        sound_log = AUDITED_LOG if seed % 2 else SOUND_LOG
        lines = damage(sound_log.read_text("utf-8").splitlines(), random.Random(seed))
        log.write_text("\n".join(lines) + "\n", "utf-8")

        with suppress(CrawlError):
            replay(log)
        for command in commands(log, sound_log):
            with pytest.raises((CrawlError, SystemExit)) as ending:
                run(list(map(str, command)))

            assert ending.type is not SystemExit or ending.value.code in (0, 3), (seed, command)
