"""The server as a process, spoken to without the SDK."""

import json
import os
import subprocess

import psutil
from support.site import html, never


def test_it_ends_with_its_browser_and_its_files_when_stdin_closes_during_a_call(site, start, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    server = start("mcp", "--allow-private", env={**os.environ, "TMPDIR": str(tmp_path)}, **pipes)
    family = []

    def send(method, params, **more):
        print(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}), file=server.stdin, flush=True)

    def close_stdin(visit):
        family.extend(psutil.Process(server.pid).children(recursive=True))
        server.stdin.close()
        never(visit)

    site |= {"/": html(script="console.log('Not for stdout'); fetch('/data')"), "/data": close_stdin}
    client = {"name": "test", "version": "1"}
    send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id=1)
    assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "render-crawl"
    send("notifications/initialized", {})
    send("tools/call", {"name": "crawl_site", "arguments": {"url": site.url()}}, id=2)

    assert server.wait(60) == 0
    assert {json.loads(line)["jsonrpc"] for line in server.stdout} <= {"2.0"}
    assert "Traceback" not in server.stderr.read()
    assert family and not [process for process in psutil.wait_procs(family, timeout=0)[1] if _still_runs(process)]
    assert list(tmp_path.iterdir()) == []


def _still_runs(process):
    """In a container, nobody may collect a process that has ended."""
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
