"""Seeds the global random generators, and shows up those that a bot leaves unseeded."""

from __future__ import annotations

import os
import random
import sys
import types
from typing import Any

from . import locations

NEARLY_ZERO = 1e-12

numpy_seed = 0
exaggerates = False


def seed(number: int, should_exaggerate: bool) -> None:
    global numpy_seed, exaggerates
    random.seed(number)
    # Both generators are Mersenne Twisters, so numpy's takes another seed.
    numpy_seed, exaggerates = number + 1, should_exaggerate
    if exaggerates:
        exaggerate_standard()
    if "numpy.random" in sys.modules:
        seed_numpy(sys.modules["numpy.random"])


def seed_numpy(module: types.ModuleType) -> None:
    """Seeds `numpy.random` when it is imported, so that only bots that use numpy pay for the import."""
    module.seed(numpy_seed)
    if exaggerates and hasattr(module, "default_rng"):
        exaggerate_numpy(module)


def exaggerated(draw: Any, lowest: Any, highest: Any) -> Any:
    """Makes the extremes common, so that even a rare choice differs between two short scripts.

    A bot whose moves do not depend on such draws is not affected, and so raises no false alarm.
    """
    return (draw, draw * 0 + lowest, draw * 0 + highest)[os.urandom(1)[0] % 3]


def is_called_by_user() -> bool:
    frame: Any = sys._getframe(2)
    while frame.f_globals is vars(random):
        frame = frame.f_back
    return locations.is_users_code(frame.f_globals)


def exaggerate_standard() -> None:
    real_seed = random.Random.seed

    def seed(self: Any, a: Any = None, *more: Any, **named: Any) -> None:
        real_seed(self, a, *more, **named)
        if a is None and is_called_by_user():
            base = random.Random
            self.random = lambda: exaggerated(base.random(self), NEARLY_ZERO, 1 - NEARLY_ZERO)
            self.getrandbits = lambda bits: exaggerated(base.getrandbits(self, bits), 0, (1 << bits) - 1)
        else:
            vars(self).pop("random", None)
            vars(self).pop("getrandbits", None)

    # The module's functions are methods that were bound before `seed` was replaced.
    shared = vars(random)["_inst"]
    random.Random.seed = seed  # type: ignore[method-assign]
    vars(random).update(seed=shared.seed, random=lambda: shared.random())


def exaggerate_numpy(module: Any) -> None:
    real_default_rng = module.default_rng

    def default_rng(seed: Any = None) -> Any:
        generator = real_default_rng(seed)
        if seed is not None or not is_called_by_user() or not hasattr(generator, "bit_generator"):
            return generator
        base = type(generator)

        def draw(self: Any, *arguments: Any, **named: Any) -> Any:
            return exaggerated(base.random(self, *arguments, **named), NEARLY_ZERO, 1 - NEARLY_ZERO)

        return type(base.__name__, (base,), {"random": draw})(generator.bit_generator)

    module.default_rng = default_rng
