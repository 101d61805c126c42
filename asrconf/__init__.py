"""asrconf tells you which words of a speech transcript are probably wrong."""

from asrconf.errors import InputError
from asrconf.pipeline.api import Flagger, cut, evaluate, fix, flag, read, retime, write
from asrconf.transcript import Gap, Utterance, Word

__all__ = [
    "Flagger",
    "Gap",
    "InputError",
    "Utterance",
    "Word",
    "cut",
    "evaluate",
    "fix",
    "flag",
    "read",
    "retime",
    "write",
]
