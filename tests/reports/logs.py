"""Builds logs without crawling. Paths stand for URLs on the log's origin."""

import msgspec
from support.results import verdicts_by_bot

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.comparison import compare
from render_crawler._model.audit import Audit
from render_crawler._model.records import (
    FACT_NAMES,
    Checked,
    End,
    Facts,
    Link,
    Listed,
    Page,
    Probe,
    Queued,
    RobotsTxt,
    Skipped,
    Start,
)

ORIGIN = "https://shop.test"


def served(url, text="on"):
    return Link(url, text, True, True, "anchor")


def scripted(url, text="on", via="anchor"):
    return Link(url, text, False, True, via)


def removed(url, via="anchor", **fields):
    return Link(url, "on", True, False, via, **fields)


def unverified(url):
    return Link(url, "on", True, None, "anchor")


def facts(text="", **fields):
    return Facts(**{"title": "A page", "words": 100, "main_words": 100, "text_hash": text, **fields})


def old_facts(text="", **fields):
    """As release 0.1.0 recorded them."""
    return facts(text, main_words=None, **fields)


def shell(path, words=100, **fields):
    """The fields of a page whose text all comes from scripts."""
    audit = Audit(words_added=words, text_added=(f"All about {path}",))
    live = facts(path, main_words=words, **fields)
    return {"served": facts("shell", words=0, main_words=0), "live": live, "audit": audit}


class LogBuilder:
    def __init__(self, path, *seeds, origin=ORIGIN, from_folder=False, **options):
        self.path, self.origin = path, origin
        urls = [self.url(seed) for seed in seeds or "/"]
        self.records = [
            Start(
                seeds=urls,
                options={"mode": "render", **options},
                facts=FACT_NAMES,
                from_folder=from_folder,
                folder="dist" if from_folder else "",
            )
        ]
        if options.get("mode") != "static":
            self.probe(status=404)

    def url(self, path):
        return self.origin + path if path and path.startswith("/") else path

    def short(self, url):
        return url.removeprefix(self.origin)

    def add(self, record):
        self.records.append(record)
        return self

    def page(self, path, *links, **fields):
        """A link that is given as a path is a served one. `live` is `served` unless it is given."""
        links = [served(link) if isinstance(link, str) else link for link in links]
        links = [msgspec.structs.replace(link, url=self.url(link.url)) for link in links]
        fields = {"outcome": "ok", "status": 200, "time": "2026-01-05T10:00:00Z", **fields}
        if fields["outcome"] == "ok":
            fields.setdefault("live", fields.setdefault("served", facts(path)))
            fields = {"title": (fields["live"] or fields["served"]).title, "view_hash": path, **fields}
        return self.add(Page(url=self.url(path), links=links, **self._with_urls(fields)))

    def pages(self, *paths):
        for path in paths:
            self.page(path)
        return self

    def redirect(self, path, to, *links, by_script=False):
        hop = scripted(to, "", "script_redirect") if by_script else Link(to, "", True, True, "redirect")
        return self.page(path, *links, hop, outcome="redirect", status=200 if by_script else 301, redirect_to=to)

    def error(self, path, status=404):
        return self.page(path, outcome="http_error", status=status)

    def failure(self, path, error):
        return self.page(path, outcome="failed", status=None, error=error, detail="it went wrong")

    def queue(self, path, **fields):
        return self.add(Queued(url=self.url(path), **fields))

    def skip(self, path, reason, detail=""):
        return self.add(Skipped(url=self.url(path), reason=reason, detail=detail))

    def probe(self, **fields):
        return self.add(Probe(url=self.url("/render-crawl-not-found-1a2b"), **self._with_urls(fields)))

    def pattern_probe(self, pattern, **fields):
        url = self.url(pattern.replace("*", "render-crawl-not-found-3c4d"))
        return self.add(Probe(url=url, pattern=self.url(pattern), **{"status": 200, **self._with_urls(fields)}))

    def listed(self, *paths):
        return self.add(Listed(pages=dict.fromkeys(map(self.url, paths))))

    def robots(self, text=""):
        return self.add(RobotsTxt(origin=self.origin, text=text))

    def bots(self):
        """By bot and path: "readable", "unknown" or the reason."""
        return verdicts_by_bot(self.write(), self.origin)

    def checked(self, path, outcome, **fields):
        return self.add(Checked(target=self.url(path), outcome=outcome, **self._with_urls(fields)))

    def end(self, reason="finished", checked=()):
        return self.add(End(reason=reason, checked=checked))

    def write(self):
        self.path.write_bytes(msgspec.json.Encoder().encode_lines(self.records))
        return self.path

    def compare(self, **options):
        return compare(self.write(), **options)

    def reach(self):
        classes = msgspec.structs.asdict(self.compare().reach)
        return {name: set(map(self.short, urls)) for name, urls in classes.items() if urls}

    def fixes(self):
        return [(self.short(fix.from_), self.short(fix.to), fix.unlocks) for fix in self.compare().fixes]

    def findings(self, kind, baseline=None):
        """Those of a kind, which may be advice, by path."""
        analysis = Analysis(self.write(), baseline and baseline.write(), [kind])
        return {self.short(f.url): f for f in analysis.findings if f.kind == kind}

    def found(self, kind, baseline=None):
        return {path: finding.detail for path, finding in self.findings(kind, baseline).items()}

    def severities(self, kind):
        return {path: finding.severity for path, finding in self.findings(kind).items()}

    def sources(self, kind):
        return {self.short(f.url): list(map(self.short, f.sources)) for f in self.compare().findings if f.kind == kind}

    def _with_urls(self, fields):
        return fields | {name: self.url(fields[name]) for name in ("redirect_to", "final_url") if name in fields}
