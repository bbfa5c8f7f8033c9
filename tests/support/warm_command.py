"""Runs the command in a fork of a server that has already imported its code and looked for the browser.

Those two steps take longer than most runs in the tests.
A fork is still a process with streams, signal handlers and an exit code of its own.
Run as a script, this file is the server.
"""

import atexit
import gc
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress

# The slowest of those that commands import late.
_PRELOADED_MODULES = (
    "_analysis.analysis",
    "_browser.loader",
    "_cli.app",
    "_cli.exporting",
    "_cli.running",
    "_engine.inspection.inspect_page",
    "_engine.prerender.prerender_folder",
    "_output.formats",
    "_output.html.document",
)
_MESSAGE_BYTES = 100_000


class WarmCommand:
    def __init__(self, environment):
        self._environment = environment
        self._connection = None
        self._process_group = None

    def can_run_in(self, environment):
        """Python and libraries read the environment as they start, so a fork cannot be given another."""
        if sys.platform != "linux":
            # Windows has no fork, and macOS's libraries may crash after one.
            return False
        return {**environment, "PYTEST_CURRENT_TEST": ""} == {**self._environment, "PYTEST_CURRENT_TEST": ""}

    def run(self, arguments, timeout):
        if self._connection is None:
            self._start_server()
        request = json.dumps({"arguments": arguments, "folder": os.getcwd()}).encode()
        with _output_file() as stdout, _output_file() as stderr:
            try:
                self._connection.settimeout(timeout)
                socket.send_fds(self._connection, [request], [stdout.fileno(), stderr.fileno()])
                exit_code = int(self._connection.recv(_MESSAGE_BYTES))
            except BaseException:
                # Or the next test would get this run's exit code.
                self._kill_server()
                raise
            stdout.seek(0)
            stderr.seek(0)
            return subprocess.CompletedProcess(arguments, exit_code, stdout.read(), stderr.read())

    def close(self):
        """The server ends when its connection does."""
        if self._connection:
            self._connection.close()
            self._connection = None

    def _kill_server(self):
        with suppress(ProcessLookupError):
            os.killpg(self._process_group, signal.SIGKILL)
        self.close()

    def _start_server(self):
        self._connection, theirs = socket.socketpair()
        with theirs:
            starter = subprocess.Popen(
                # Without -P, the site.py beside this file would hide Python's own.
                [sys.executable, "-P", __file__],
                env=self._environment,
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        self._process_group = starter.pid
        starter.wait()


def _output_file():
    return tempfile.TemporaryFile("w+", encoding="utf-8")


def _leave_the_parent():
    """Some tests check that their process has no children left."""
    if os.fork():
        os._exit(0)


def _parse_some_arguments():
    """Typer imports its validation when it first needs it."""
    import typer

    app = typer.Typer()

    @app.command()
    def command(number: int):
        pass

    app(["1"], standalone_mode=False)


def _warm_up():
    from render_crawler._analysis.check_registry import all_checks
    from render_crawler._browser.process.playwright_browser import begin_lookup

    for name in _PRELOADED_MODULES:
        importlib.import_module(f"render_crawler.{name}")
    all_checks()
    _parse_some_arguments()
    begin_lookup().result()
    # A fork has no thread but the one that made it.
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join()
    gc.freeze()


def _fork_for_each_request(connection):
    """Returns only in a fork, with its request and the descriptors for its output."""
    while True:
        message, outputs, _flags, _address = socket.recv_fds(connection, _MESSAGE_BYTES, 2)
        if not message:
            sys.exit()
        child = os.fork()
        if child == 0:
            return json.loads(message), outputs
        for descriptor in outputs:
            os.close(descriptor)
        _pid, status = os.waitpid(child, 0)
        connection.send(b"%d" % os.waitstatus_to_exitcode(status))


class _QuickExit:
    """Ends the process after its threads and exit handlers, but before Python frees every module, which is slow."""

    def __init__(self):
        # None leaves the exit to Python.
        self.code = None
        # The handler that is registered first runs last.
        atexit.register(self._exit)

    def _exit(self):
        if isinstance(self.code, int):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(self.code)


def _serve():
    quick_exit = _QuickExit()
    from render_crawler._cli import main

    _warm_up()
    with socket.socket(fileno=os.dup(sys.stdin.fileno())) as connection:
        request, outputs = _fork_for_each_request(connection)

    for number, descriptor in enumerate([os.open(os.devnull, os.O_RDONLY), *outputs]):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.chdir(request["folder"])
    sys.argv = ["render-crawl", *request["arguments"]]
    try:
        main()
    except SystemExit as ending:
        quick_exit.code = ending.code
        raise


if __name__ == "__main__":
    _leave_the_parent()
    _serve()
