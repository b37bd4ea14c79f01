"""Runs Python agents for rockbluff, which embeds this file.

The first process loads no agent. It forks a worker for each tournament, so that nothing an agent
does can reach the next one. One line of JSON sets a tournament up, and its worker says `ready`.
Then rockbluff posts batches of records, each a call to one agent, on a board in shared memory. The
worker answers there, and also counts the calls that it begins, which names the culprit of a hang.

While both sides spin, that is all. Otherwise rockbluff rings, by sending one byte. The worker answers
each ring with one line: empty, or `[kind, text]` in JSON if a call faulted. A fault ends its batch.
"""

from __future__ import annotations

import contextlib
import copy
import faulthandler
import functools
import gc
import importlib.machinery
import json
import mmap
import os
import random
import re
import reprlib
import signal
import struct
import sys
import traceback
import types
from typing import Any, NoReturn, Sequence

# operation, promise, own item, foe's item, attacked, spawned, slot, point change, foe, points.
# CREATE has the strategy's index for the point change, and the agent's own name for the foe.
RECORD = struct.Struct("<4B2?2xIiQq")
RESULTS, ATTACK, DEFEND, RESPOND, CREATE, DELETE, ABANDON, END = range(8)
# The words of the board, as in board.rs. The records come last.
BEGUN, HAS_ENDED, ANSWERED, ITEMS_CHOSEN, ASLEEP, POSTED, STAY_AWAKE, RECORDS = 0, 1, 8, 9, 10, 16, 17, 18

ITEMS = ("Rock", "Paper", "Scissors")
NAMED_ITEMS = {name: number for number, name in enumerate(ITEMS)}
# Nearly every answer is in these tables. The rest take the slow way, which can explain itself.
NUMBERED_ATTACKS = {(item, promise): (item, promise) for item in range(3) for promise in range(3)}
NAMED_ATTACKS = {(ITEMS[item], ITEMS[promise]): (item, promise) for item, promise in NUMBERED_ATTACKS}
NUMBERED_ITEMS = {item: item for item in range(3)}
# How often to look for the next batch before going to sleep, from which waking is slow.
LOOKS = range(500)
OWN_FILE = "<rockbluff>"
LONGEST_FAULT = 3000
PYTHON_2_SYNTAX = re.compile(
    r"""\b(print|exec)(\s+[^\s(=]|["'])|\b(except|raise)\s+[\w.]+\s*,|`|<>|\bur["']|\b\d+L\b|\b0\d+\b"""
)
PYTHON_2_NAME = re.compile(r"'(xrange|raw_input|unicode|basestring|long|has_key|iter(items|keys|values))'")


class AgentError(Exception):
    """A fault that needs no traceback. Its arguments are the kind and the text."""


class Seat:
    """An agent, and the true values of what it could overwrite."""

    __slots__ = ("agent", "children", "is_ucc2010", "points")

    def __init__(self, agent: Any, is_ucc2010: bool, points: int) -> None:
        self.agent = agent
        self.is_ucc2010 = is_ucc2010
        self.points = points
        self.children = 0


class NumpySeeder:
    """An import hook that seeds numpy's global generator, so that only its users pay for importing it."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec is not None:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: types.ModuleType) -> None:
                execute(module)
                module.seed(self.seed)

            loader.exec_module = execute_and_seed
        return spec


@functools.lru_cache(maxsize=None)
def compiled(file: str) -> types.CodeType:
    with open(file, "rb") as source:
        return compile(source.read(), file, "exec", dont_inherit=True)


class Cast:
    """The classes of one tournament. Each is loaded when its first agent is born."""

    def __init__(self, declared: list[tuple[str, str, bool]]) -> None:
        self.declared = declared
        self.classes: dict[int, Any] = {}
        self.modules: list[types.ModuleType] = []

    def load(self, file: str, class_name: str, is_ucc2010: bool) -> Any:
        try:
            code = compiled(file)
        except OSError as error:
            raise AgentError("start", f"cannot read {file}: {error.strerror}") from None
        # Each strategy gets a module of its own, so that two from one file share no globals.
        name = os.path.splitext(os.path.basename(file))[0]
        module = types.ModuleType(f"{name}_{len(self.modules)}")
        module.__file__ = os.path.abspath(file)
        sys.modules[module.__name__] = module
        self.modules.append(module)
        sys.path[:0] = [os.path.dirname(module.__file__), os.getcwd()]
        exec(code, vars(module))

        found = getattr(module, class_name, None)
        if not isinstance(found, type):
            others = [key for key, value in vars(module).items() if isinstance(value, type)]
            raise AgentError(
                "start", f"{file} has no class {class_name}; it has {', '.join(others) or 'none'}"
            )
        if not is_ucc2010 and issubclass(found, sys.modules["uccProgComp"].BaseAgent):
            raise AgentError(
                "start", f'{class_name} is built on uccProgComp, so it needs dialect = "ucc2010"'
            )
        return found

    def create(self, kind: int, name: int, points: int) -> Seat:
        if kind not in self.classes:
            self.classes[kind] = self.load(*self.declared[kind])
        cls, is_ucc2010 = self.classes[kind], self.declared[kind][2]
        # In two steps, so that `__init__` already sees the agent's own members.
        agent = cls.__new__(cls)
        state = getattr(cls, "state", {})
        if not hasattr(type(state), "__get__") and (hasattr(cls, "state") or not is_ucc2010):
            agent.state = copy.deepcopy(state)
        if is_ucc2010:
            agent.id, agent._settled_points = name, points
        else:
            agent.points, agent.children = points, 0
        agent.__init__()
        return Seat(agent, is_ucc2010, points)

    def unload(self) -> None:
        """Lets go of the modules' globals, which closes and flushes any files among them."""
        for module in self.modules:
            vars(module).clear()


def read_item(value: Any, is_ucc2010: bool) -> int | None:
    try:
        return NUMBERED_ITEMS[value] if is_ucc2010 else NAMED_ITEMS[value.strip().capitalize()]
    except (AttributeError, KeyError, TypeError):
        return None


def wrong_reply(method: str, expected: str, value: Any, is_ucc2010: bool) -> AgentError:
    items = "Rock (0), Paper (1) or Scissors (2)" if is_ucc2010 else '"Rock", "Paper" or "Scissors"'
    shortener = reprlib.Repr()
    shortener.maxother = 200
    return AgentError(
        "reply", f"expected {method} to return {expected} {items}, but got {shortener.repr(value)}"
    )


def read_attack(value: Any, is_ucc2010: bool) -> tuple[int, int]:
    if isinstance(value, (tuple, list)) and len(value) == 2:
        item, promise = read_item(value[0], is_ucc2010), read_item(value[1], is_ucc2010)
        if item is not None and promise is not None:
            return item, promise
    raise wrong_reply("Attack", "(item, promised item), each", value, is_ucc2010)


def read_defence(value: Any, is_ucc2010: bool) -> int:
    item = read_item(value, is_ucc2010)
    if item is None:
        raise wrong_reply("Defend", "one of", value, is_ucc2010)
    return item


def looks_like_python_2(error: BaseException) -> bool:
    if isinstance(error, SyntaxError):
        return isinstance(error, TabError) or PYTHON_2_SYNTAX.search(error.text or "") is not None
    return isinstance(error, (NameError, AttributeError)) and PYTHON_2_NAME.search(str(error)) is not None


def describe(error: BaseException) -> Sequence[str]:
    """The kind and the text of a fault."""
    if isinstance(error, AgentError):
        return error.args
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != OWN_FILE]
    text = "".join(report.format()).rstrip()
    if len(text) > LONGEST_FAULT:
        text = f"{text[: LONGEST_FAULT // 2]}\n…\n{text[-LONGEST_FAULT // 2 :]}"
    if looks_like_python_2(error):
        text += "\nThis looks like Python 2. Classes must be valid Python 3."
    return "exception", text.encode(errors="backslashreplace").decode()


def serve(cast: Cast, requests: int, replies: int, board: memoryview) -> None:
    """Answers batches until the tournament ends. One flat loop, since a call costs as much as a move."""
    seats: dict[int, Seat] = {}
    abandoned: list[Seat | None] = []
    winners = sys.modules["rpsconst"].resultTable
    records = board[RECORDS:].cast("B")
    batches = [records[:end] for end in range(0, len(records) + 1, RECORD.size)]
    unpack = RECORD.iter_unpack
    served = item = promised = defence = stays_awake = 0
    fault = b""
    while True:
        was_rung = False
        for _ in LOOKS if stays_awake else ():
            if board[POSTED] != served:
                break
        else:
            board[ASLEEP] = 1
            if not os.read(requests, 1):
                os._exit(0)
            board[ASLEEP], was_rung = 0, True

        calls, served, stays_awake = served, board[POSTED], board[STAY_AWAKE]
        try:
            for record in unpack(batches[served - calls]) if served > calls else ():
                operation, promise, own, other, attacked, spawned, slot, change, foe, points = record
                board[BEGUN] = calls = calls + 1
                if operation > RESPOND:
                    seat = agent = answer = None
                    if operation == CREATE:
                        seats[slot] = cast.create(change, foe, points)
                    elif operation == DELETE:
                        del seats[slot]
                    elif operation == ABANDON:
                        abandoned.append(seats.pop(slot, None))
                    else:
                        return
                    continue

                seat = seats[slot]
                agent = seat.agent
                is_ucc2010 = seat.is_ucc2010
                if not is_ucc2010:
                    if operation == RESULTS:
                        seat.points = points
                        seat.children += spawned
                    agent.points, agent.children = seat.points, seat.children
                    foe = f"agent{foe:05}"

                if operation == RESULTS:
                    if not is_ucc2010:
                        agent.Results(foe, attacked, ITEMS[own], ITEMS[other], ITEMS[promise])
                        continue
                    agent._settled_points = points
                    if not attacked:
                        own, other = other, own
                    agent.Results(foe, attacked, winners[own][other], own, other, promise, change)
                elif operation == ATTACK:
                    answer = agent.Attack(foe)
                    try:
                        item, promised = (NUMBERED_ATTACKS if is_ucc2010 else NAMED_ATTACKS)[answer]
                    except (KeyError, TypeError):
                        item, promised = read_attack(answer, is_ucc2010)
                else:
                    if operation == RESPOND:
                        promise = promised
                    answer = agent.Defend(foe, promise if is_ucc2010 else ITEMS[promise])
                    try:
                        defence = (NUMBERED_ITEMS if is_ucc2010 else NAMED_ITEMS)[answer]
                    except (KeyError, TypeError):
                        defence = read_defence(answer, is_ucc2010)
        except BaseException as error:
            fault = json.dumps(describe(error)).encode()

        board[ITEMS_CHOSEN] = 9 * item + 3 * promised + defence
        if not fault:
            board[ANSWERED] = served
        if was_rung:
            line, fault = fault + b"\n", b""
            while line:
                line = line[os.write(replies, line) :]


def set_up(setup: Any) -> Cast:
    """Does what is safe before forking, since every page that a worker touches is copied."""
    for file, _, _ in filter(None, setup["classes"]):
        # The worker tries again, and reports the error as the fault of an agent.
        with contextlib.suppress(Exception):
            compiled(file)
    os.environ["ROCKBLUFF_SEED"] = str(setup["seed"])
    sys.modules["rpsconst"].pointsTable[:] = [
        [tuple(setup["points"][f"{honesty}_{outcome}"]) for honesty in ("lie", "truth")]
        for outcome in ("win", "lose", "tie")
    ]
    return Cast(setup["classes"])


def work(cast: Cast, seed: int, requests: int, replies: int, board: memoryview) -> NoReturn:
    """Plays one tournament."""
    random.seed(seed)
    # Both are Mersenne Twisters, so numpy's takes another seed.
    sys.meta_path.insert(0, NumpySeeder(seed + 1))
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed + 1)
    faulthandler.enable(all_threads=False)
    os.write(replies, b"\nready\n")
    serve(cast, requests, replies, board)
    cast.unload()
    board[HAS_ENDED] = 1
    os._exit(0)


def end_like(status: int) -> NoReturn:
    """Ends the way a worker did, since this is the process that rockbluff watches."""
    if os.WIFSIGNALED(status):
        with contextlib.suppress(OSError):
            signal.signal(os.WTERMSIG(status), signal.SIG_DFL)
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(os.WEXITSTATUS(status))


def main() -> None:
    with open(int(sys.argv.pop()), "r+b") as shared:
        board = memoryview(mmap.mmap(shared.fileno(), 0)).cast("Q")
    # Agents get an empty input, and their output joins stderr, so that they cannot disturb the exchange.
    requests, replies = os.dup(0), os.dup(1)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    # Installed, not put on the path: a Python 2 module of the same name may lie beside the agent.
    for name in ("rpsconst", "uccProgComp"):
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(os.environ.pop(f"ROCKBLUFF_MODULE_{name}"), f"<{name}>", "exec"), vars(module))
    # Keeps the collector from touching, and so copying, what each worker inherits.
    gc.freeze()
    # Nothing follows a setup line until `ready`, so this buffer never takes a worker's bytes.
    for line in os.fdopen(requests, "rb"):
        setup = json.loads(line)
        cast = set_up(setup)
        try:
            worker = os.fork()
        except OSError:
            os.write(replies, b"\ncannot fork\n")
            raise
        if worker == 0:
            work(cast, setup["seed"], requests, replies, board)
        _, status = os.waitpid(worker, 0)
        if not board[HAS_ENDED]:
            end_like(status)
        os.write(replies, b"ended\n")


if __name__ == "__main__":
    main()
