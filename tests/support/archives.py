"""Reads the `.warc.gz` files beside a log."""

import gzip
from typing import NamedTuple

from warcio import ArchiveIterator


class Stored(NamedTuple):
    url: str
    method: str
    sent: bytes
    status: int
    headers: object
    body: bytes
    is_revisit: bool
    is_truncated: bool


class Archive:
    """Fails on a torn record, a wrong digest, or a revisit of something that is not there."""

    def __init__(self, log, origin):
        self.files = sorted(log.with_suffix(".files").glob("*.warc.gz"))
        self.raw = b"".join(gzip.decompress(file.read_bytes()) for file in self.files)
        self.stored = []
        bodies = {}
        for file in self.files:
            with file.open("rb") as stream:
                records = [(each, each.raw_stream.read()) for each in ArchiveIterator(stream, check_digests="raise")]
            for (response, body), (request, sent) in zip(records[1::2], records[2::2], strict=True):
                fields = response.rec_headers
                if response.rec_type == "revisit":
                    body = bodies[fields["WARC-Refers-To-Target-URI"], fields["WARC-Refers-To-Date"]]
                else:
                    bodies[fields["WARC-Target-URI"], fields["WARC-Date"]] = body
                assert response.http_headers["Content-Length"] == str(len(body))
                self.stored.append(
                    Stored(
                        url=fields["WARC-Target-URI"].removeprefix(origin),
                        method=request.http_headers.protocol,
                        sent=sent,
                        status=int(response.http_headers.get_statuscode()),
                        headers=response.http_headers,
                        body=body,
                        is_revisit=response.rec_type == "revisit",
                        is_truncated=bool(fields.get_header("WARC-Truncated")),
                    )
                )

    @property
    def urls(self):
        return {each.url for each in self.stored}

    def all(self, url):
        return [each for each in self.stored if each.url == url]

    def __getitem__(self, url):
        """Fails unless there is exactly one."""
        (only,) = self.all(url)
        return only
