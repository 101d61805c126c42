"""asrconf tells you which words of a speech transcript are probably wrong."""

from asrconf.errors import InputError
from asrconf.flagging import Flagger, flag
from asrconf.transcript import Utterance, Word

__all__ = ["Flagger", "InputError", "Utterance", "Word", "flag"]
