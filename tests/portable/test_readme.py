"""The README's first screen shows real output."""

import re
import shlex
import shutil
from pathlib import Path

PROJECT = Path(__file__).parents[2]
LEFT_OUT = "..."


def steps():
    """Each command of the first console block, with the lines that are shown below it."""
    block = re.search(r"```console\n(.*?)```", (PROJECT / "README.md").read_text("utf-8"), re.S)[1]
    for step in block.split("$ render-crawl ")[1:]:
        command, *lines = step.splitlines()
        yield shlex.split(command, comments=True), [line for line in lines if line.strip() not in ("", LEFT_OUT)]


def test_the_commands_print_what_is_shown_and_turn_the_gate_green(cli):
    shutil.copytree(PROJECT / "examples", "examples")
    verdicts = []

    for arguments, lines in steps():
        is_failing = any(line.startswith("Gate failed") for line in lines)
        done = cli(*arguments, code=3 if is_failing else 0)

        printed = " ".join((done.stdout + done.stderr).split())
        assert [line for line in lines if " ".join(line.split()) not in printed] == []
        verdicts += re.findall(r"Gate (failed|passed)", printed)

    assert verdicts == ["failed", "passed"]
