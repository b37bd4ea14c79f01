"""The settings that classes of the ucc2010 dialect import. The host adds those that a scenario decides."""

from rpsconst import *  # noqa: F403 (agents may take the constants from any of the three modules)

VERBOSE: bool = False
DEBUG: bool = False
# A process plays one tournament.
TRIALS: int = 1
