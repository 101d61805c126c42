"""asrconf tells you which words of a speech transcript are probably wrong."""

from asrconf.errors import InputError
from asrconf.pipeline.api import Flagger, evaluate, fix, flag, read, write
from asrconf.transcript import Gap, Utterance, Word

__all__ = [
    "Flagger",
    "Gap",
    "InputError",
    "Utterance",
    "Word",
    "evaluate",
    "fix",
    "flag",
    "read",
    "write",
]
