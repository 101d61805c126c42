"""Words: splitting text into them, their spoken forms, frequencies and alignment."""

from asrconf.text.splitting import (
    Offsets,
    bare,
    core,
    is_suffix,
    join,
    locate,
    markup,
    overlapping,
    peel,
    placeholders,
    separators,
    speech,
    split,
)

__all__ = [
    "Offsets",
    "bare",
    "core",
    "is_suffix",
    "join",
    "locate",
    "markup",
    "overlapping",
    "peel",
    "placeholders",
    "separators",
    "speech",
    "split",
]
