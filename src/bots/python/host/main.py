"""The processes of a Python host.

The first process loads no agent. It forks a worker for each tournament, so that nothing an agent
does can reach the next one. A line with a seed and some JSON sets one up, and its worker says `ready`.
Then rockbluff posts batches of records, each a call to one agent, in a mailbox in shared memory. The
worker answers there, and also counts the calls that it begins, which names the culprit of a hang.

While both sides spin, that is all. Otherwise rockbluff rings, by sending one byte. The worker answers
each ring with one line: empty, or `[kind, text]` in JSON if a call faulted. A fault ends its batch.

Under the Python package, the line may also have an order to lead. The worker then plays the whole tournament
with the package's compiled engine, as `transcript.rs` describes.
"""

from __future__ import annotations

import atexit
import contextlib
import faulthandler
import fcntl
import functools
import gc
import json
import mmap
import os
import signal
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from typing import Any, Callable, NoReturn

from . import files, generators, imports, locations, sources, streams
from .agents import Strategy
from .calls import HAS_ENDED, serve


@functools.lru_cache(maxsize=None)
def load_engine(file: str) -> Any:
    """Loads the compiled module alone, and where no agent's `import` finds it."""
    loader = ExtensionFileLoader("_native", file)
    engine = loader.create_module(ModuleSpec(loader.name, loader, origin=file))
    loader.exec_module(engine)
    return engine


@functools.lru_cache(maxsize=1)
def set_up(line: bytes, folder: str) -> tuple[list[Any], dict[str, Any]]:
    """Does what is safe before forking, and only once, since every page that a worker touches is copied."""
    setup = json.loads(line)
    locations.set_up(folder, (declared["file"] for declared in setup["classes"] if declared))
    files.describe.cache_clear()
    locations.is_library.cache_clear()
    strategies = [declared and Strategy(declared, setup["rules"]) for declared in setup["classes"]]
    for strategy in filter(None, strategies):
        sources.prepare(strategy.path, strategy.file)
    for path in setup["modules"]:
        sources.prepare(path, path)
    imports.prepare(strategy.namespace for strategy in filter(None, strategies))
    # Keeps the collector from touching, and so copying, what each worker inherits.
    gc.freeze()
    return strategies, setup


def work(play: Callable[[], None], strategies: list[Any], replies: int, mailbox: memoryview) -> NoReturn:
    """Plays one tournament."""
    files.watch()
    faulthandler.enable(all_threads=False)
    os.write(replies, b"\nready\n")
    play()
    # What Python does when it exits, less what takes long and that no agent could notice.
    atexit._run_exitfuncs()
    for strategy in filter(None, strategies):
        strategy.unload()
    if files.has_written:
        streams.close_all()
    mailbox[HAS_ENDED] = 1
    os._exit(0)


def end_like(status: int) -> NoReturn:
    """Ends the way a worker did, since this is the process that rockbluff watches."""
    if os.WIFSIGNALED(status):
        with contextlib.suppress(OSError):
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def main() -> None:
    # Ctrl-C must end the process, since a KeyboardInterrupt would look like an agent's own exception.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    shared = int(sys.argv.pop())
    os.set_inheritable(shared, False)
    mailbox = memoryview(mmap.mmap(shared, 0)).cast("Q")
    fcntl.fcntl(shared, fcntl.F_SETFL, os.O_APPEND)
    files.send_notes_to(shared)
    # Agents get an empty input, and their output joins stderr, so that they cannot disturb the exchange.
    requests, replies = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    atexit._clear()
    imports.install()
    # Nothing follows a setup line until `ready`, so this buffer never takes a worker's bytes.
    for line in os.fdopen(requests, "rb"):
        seed, order, text = line.split(maxsplit=2)
        os.environ["ROCKBLUFF_SEED"] = seed.decode()
        strategies, setup = set_up(text, os.getcwd())
        if setup["engine"]:
            lead, host = load_engine(setup["engine"]).lead, sys.modules["_rockbluff"]
            play = functools.partial(lead, order.decode(), host, strategies, (shared, requests, replies))
        else:
            play = functools.partial(serve, strategies, setup["rules"], requests, replies, mailbox)
        try:
            worker = os.fork()
        except OSError:
            os.write(replies, b"\ncannot fork\n")
            raise
        if worker == 0:
            generators.seed(int(seed), setup["exaggerates"])
            work(play, strategies, replies, mailbox)
        _, status = os.waitpid(worker, 0)
        if not mailbox[HAS_ENDED]:
            end_like(status)
        os.write(replies, b"ended\n")
