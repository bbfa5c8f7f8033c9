"""What a crawl's made-up addresses showed."""

from render_crawler._model.records import Probe, Record
from render_crawler._urls.parts import is_hash_route, origin_of


class ProbeRecords:
    def __init__(self) -> None:
        # By origin: for a made-up path, and for a made-up hash route.
        self.paths: dict[str, Probe] = {}
        self.routes: dict[str, Probe] = {}
        # By URL pattern.
        self.patterns: dict[str, Probe] = {}

    def apply(self, record: Record) -> None:
        if not isinstance(record, Probe):
            return
        if record.pattern:
            self.patterns[record.pattern] = record
        elif is_hash_route(record.url):
            self.routes[origin_of(record.url)] = record
        else:
            self.paths[origin_of(record.url)] = record
