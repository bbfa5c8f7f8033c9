import sys
from types import SimpleNamespace

import pytest
from reports.logs import LogBuilder
from selectolax.lexbor import LexborHTMLParser

from render_crawler._cli import main


@pytest.fixture
def new_log(tmp_path):
    return lambda *seeds, name="log.jsonl", **options: LogBuilder(tmp_path / name, *seeds, **options)


@pytest.fixture
def run(monkeypatch, capsysbinary):
    """Runs a command in this process, which is quick. A LogBuilder among the arguments is written first."""

    def run(*arguments, code=0):
        words = [word.write().name if isinstance(word, LogBuilder) else str(word) for word in arguments]
        monkeypatch.setattr(sys, "argv", ["render-crawl", *words])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = (data.decode() for data in capsysbinary.readouterr())
        assert ended.value.code == code, err
        return SimpleNamespace(out=out, err=err, lines=out.splitlines())

    return run


@pytest.fixture
def texts(run):
    """The text of each element of a log's report that a selector matches."""

    def texts(log, selector, *options):
        report = LexborHTMLParser(run("report", log, "-o", "-", *options).out)
        return [" ".join(node.text().split()) for node in report.css(selector)]

    return texts
