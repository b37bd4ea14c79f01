"""Loading a strategy's class, and creating its agents."""

from __future__ import annotations

import contextlib
import copy
import math
import os
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any

from . import files, generators, keywords, locations, parameters, sources, supplied
from .faults import AgentError
from .namespace import Namespace

CLASSIC_MEMBERS = ("points", "children", "state")
UCC2010_MEMBERS = ("id", "_settled_points", "_is_too_old")

loaded_count = 0


class Seat:
    """An agent, and the true values of what it could overwrite."""

    __slots__ = (
        "agent",
        "children",
        "fights_left",
        "is_ucc2010",
        "keywords",
        "members",
        "namespace",
        "points",
    )

    def __init__(self, strategy: Strategy, agent: Any, members: Any, points: int) -> None:
        self.agent = agent
        # Where the host sets the agent's members: the agent itself, if it allows that.
        self.members = members
        self.namespace = strategy.namespace
        self.is_ucc2010 = strategy.is_ucc2010
        self.keywords = strategy.keywords
        self.fights_left = strategy.max_age
        self.points: float = points
        self.children = 0


class FrozenMembers:
    """Sets the members of an agent that refuses assignment. A read-only property stays the bot's own."""

    __slots__ = ("agent",)
    agent: Any

    def __init__(self, agent: Any) -> None:
        object.__setattr__(self, "agent", agent)

    def __setattr__(self, name: str, value: Any) -> None:
        with contextlib.suppress(AttributeError):
            object.__setattr__(self.agent, name, value)


class WatchedMembers:
    """Sets an agent's members, and warns if the agent has changed one since the last call."""

    __slots__ = ("agent", "bot", "last", "members")
    agent: Any
    bot: str
    last: dict[str, Any]
    members: Any

    def __init__(self, agent: Any, members: Any, bot: str) -> None:
        for name, value in (("agent", agent), ("members", members), ("bot", bot), ("last", {})):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.last and getattr(self.agent, name, None) is not self.last[name]:
            files.warn(
                f"{self.bot} assigns `self.{name}`, but rockbluff overwrites `points` and `children` before "
                "every call, so the value is lost. Give that member another name."
            )
        setattr(self.members, name, value)
        if not isinstance(getattr(type(self.agent), name, None), property):
            self.last[name] = getattr(self.agent, name, None)


def assign(agent: Any, values: dict[str, Any]) -> Any:
    """Sets members, and returns where to set them from now on."""
    members = agent
    for name, value in values.items():
        try:
            setattr(members, name, value)
        except Exception:
            members = FrozenMembers(agent)
            setattr(members, name, value)
    return members


def with_room_for(cls: Any, names: tuple[str, ...]) -> Any:
    """The class, or a subclass of it if its instances have nowhere to keep these members."""
    fields = [name for name in names if issubclass(cls, tuple) and name in getattr(cls, "_fields", ())]
    has_slots = all(hasattr(type(getattr(cls, name, None)), "__set__") for name in names)
    if not fields and (has_slots or any("__dict__" in vars(base) for base in cls.__mro__)):
        return cls
    # A named tuple's fields are read-only, unless plain attributes hide them.
    body = {name: cls._field_defaults.get(name) for name in fields}
    body.update(__module__=cls.__module__, __qualname__=cls.__qualname__)
    return type(cls)(cls.__name__, (cls,), body)


def named_class(module: types.ModuleType, name: str, file: str) -> type:
    found = getattr(module, name, None)
    if not isinstance(found, type):
        others = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise AgentError("start", f"{file} has no class {name}; it has {', '.join(others) or 'none'}")
    return found


def only_agent_class(module: types.ModuleType, file: str) -> type:
    """The module's own class that can fight and is not the base of another such class."""
    members = vars(module).values()
    own = dict.fromkeys(cls for cls in members if isinstance(cls, type) and cls.__module__ == module.__name__)
    # A class that lacks a method is taken if there is no other, so that the fault names what it lacks.
    whole = [cls for cls in own if hasattr(cls, "Attack") and hasattr(cls, "Defend")]
    agents = whole or [cls for cls in own if hasattr(cls, "Attack") or hasattr(cls, "Defend")]
    last = [cls for cls in agents if not any(cls in other.__mro__[1:] for other in agents)]
    if not last:
        raise AgentError("start", f"{file} has no class with the methods Attack, Defend and Results")
    if len(last) > 1:
        names = ", ".join(cls.__name__ for cls in last)
        raise AgentError("start", f"{file} has {len(last)} agent classes ({names}), and an entry has one")
    return last[0]


class Strategy:
    """A class as the scenario declares it. It is loaded when its first agent is born."""

    def __init__(self, declared: dict[str, Any], rules: dict[str, Any]) -> None:
        self.file: str = declared["file"]
        self.path = locations.absolute(self.file)
        self.class_name: str = declared["class"]
        self.parameters: dict[str, Any] = declared["parameters"] or {}
        self.is_ucc2010: bool = declared["ucc2010"]
        self.max_age = rules["max_age"] or math.inf
        constants = {
            "DEFAULT_HEALTH": rules["start_points"],
            "REPRODUCE_HEALTH": rules["spawn_points"],
            "DIE_HEALTH": 0,
            "MAX_AGE": self.max_age,
            "MAX_TOTAL_AGENTS": rules["capacity"],
            "MAX_ITERATIONS": rules["rounds"],
            "STARTING_POPULATION": declared["count"],
        }
        scale = rules["units_in_a_point"]
        points = {
            key: [own if scale == 1 else own / scale for own in pair] for key, pair in rules["points"].items()
        }
        self.namespace = Namespace(
            self.path, os.path.isabs(self.file), constants if self.is_ucc2010 else {}, points
        )
        if declared["among_rivals"]:
            # A `random.py` beside it is another entry, and must not take the place of the standard module.
            self.namespace.path = [*locations.INTERPRETER_PATH, self.namespace.folder]
        if declared["path"]:
            self.namespace.path = declared["path"]
        if declared["text"] is not None:
            supplied.receive(self.path, declared["text"], declared["path"])
        self.modules: list[types.ModuleType] = []
        self.cls: Any = None
        self.keywords: keywords.Keywords | None = None

    def load(self) -> Any:
        global loaded_count
        if self.path in supplied.texts:
            supplied.note_imports()
        else:
            files.note(files.MODULE, self.path)
        try:
            code = sources.code_of(self.path, self.file)
        except OSError as error:
            raise AgentError("start", f"cannot read {self.file}: {error.strerror}") from None
        # Each strategy gets a module of its own, so that two from one file share no globals.
        module = types.ModuleType(f"{os.path.splitext(os.path.basename(self.file))[0]}_{loaded_count}")
        loaded_count += 1
        module.__file__ = self.path
        module.__package__ = list(self.namespace.packages)[-1]
        module.__spec__ = ModuleSpec(f"{module.__package__}.module", None, origin=self.path)
        self.namespace.share(module)
        self.modules.append(module)
        known = len(sys.modules)
        exec(code, vars(module))
        if self.path in supplied.texts:
            supplied.offer_submodules(len(sys.modules) - known)

        if self.class_name:
            found = named_class(module, self.class_name, self.file)
        else:
            found = only_agent_class(module, self.file)
        kit = sys.modules.get("uccProgComp")
        if not self.is_ucc2010 and kit is not None and issubclass(found, kit.BaseAgent):
            raise AgentError(
                "start", f'{found.__name__} is built on uccProgComp, so it needs dialect = "ucc2010"'
            )
        parameters.check(found, self.parameters)
        return with_room_for(found, UCC2010_MEMBERS if self.is_ucc2010 else CLASSIC_MEMBERS)

    def first_state(self) -> dict[str, Any]:
        """A newborn's `state` member by its name, or nothing if the class provides it."""
        state = getattr(self.cls, "state", None)
        # `deepcopy` would take longer than the rest of a birth.
        if type(state) in (dict, list, set) and not state:
            return {"state": type(state)()}
        if not hasattr(self.cls, "state") or isinstance(state, types.MemberDescriptorType):
            return {} if self.is_ucc2010 else {"state": {}}
        return {} if hasattr(type(state), "__get__") else {"state": copy.deepcopy(state)}

    def create(self, name: int, points: int) -> Seat:
        if self.cls is None:
            self.cls = self.load()
            self.keywords = keywords.of_class(self.cls, self.is_ucc2010)
        cls = self.cls
        # The agent is created in two steps, so that `__init__` already sees its own members.
        declared = self.parameters and parameters.received(self.parameters, self.modules[-1])
        for_new, for_init = parameters.arguments(cls, declared) if declared else ({}, {})
        agent = cls.__new__(cls, **for_new)
        given: dict[str, Any] = (
            {"id": name, "_settled_points": points} if self.is_ucc2010 else {"points": points, "children": 0}
        )
        first = self.first_state()
        members = assign(agent, {**first, **given})
        agent.__init__(**for_init)
        # `__init__` may have frozen the agent, or replaced all its members.
        if cls.__setattr__ is not object.__setattr__:
            members = assign(agent, {"_settled_points": points} if self.is_ucc2010 else given)
            assign(agent, {key: value for key, value in first.items() if not hasattr(agent, key)})
        # Only the scripted fights before a run exaggerate, so tournaments pay nothing for the watching.
        if generators.exaggerates and not self.is_ucc2010:
            bot = f"the class {cls.__name__} in {os.path.basename(self.file)}"
            members = WatchedMembers(agent, members, bot)
        return Seat(self, agent, members, points)

    def unload(self) -> None:
        """Lets go of the class and its globals, so that whatever they hold can finish its work."""
        if self.modules:
            self.namespace.activate()
        self.cls = None
        for module in self.modules:
            vars(module).clear()
