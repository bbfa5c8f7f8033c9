"""What runs in a worker process: it takes pickled calls from stdin, and answers each on stdout."""

import ctypes
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from typing import IO, NoReturn

# Sent once a call's modules are imported, so that the start of Python does not count against a page.
BEGUN = b"render-crawl: begun\n"
_LENGTH_BYTES = 8
_PR_SET_PDEATHSIG = 1


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_LENGTH_BYTES))
    stream.write(message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """Raises EOFError once the other side is gone."""
    length = int.from_bytes(stream.read(_LENGTH_BYTES))
    message = stream.read(length)
    if not length or len(message) < length:
        raise EOFError
    return message


def main() -> NoReturn:
    # Ctrl-C is for the crawl, and Windows sends it to every process of a console.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # This ends us with the crawl even in C code that lets no other thread run.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    answers = _take_stdout()
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_receive_until_the_crawl_ends, args=(calls,), daemon=True).start()
    while True:
        _answer(calls.get(), answers)


def _take_stdout() -> IO[bytes]:
    """What a library prints must not get between the answers."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
        os.dup2(nowhere.fileno(), sys.stderr.fileno())
    return answers


def _receive_until_the_crawl_ends(calls: queue.SimpleQueue[bytes]) -> NoReturn:
    """The pipe closes however the crawl ends, and this thread sees that while a call is still running."""
    try:
        while True:
            calls.put(receive(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(pickled_call: bytes, answers: IO[bytes]) -> None:
    """The answer is a pair: the result, and an exception to raise in its place."""
    call = pickle.loads(pickled_call)
    answers.write(BEGUN)
    answers.flush()
    try:
        answer = pickle.dumps((call(), None))
    except MemoryError:
        answer = pickle.dumps((None, MemoryError()))
    except Exception:
        answer = pickle.dumps((None, RuntimeError(traceback.format_exc())))
    send(answers, answer)


if __name__ == "__main__":
    main()
