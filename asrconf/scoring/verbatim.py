"""Putting back what an editor tidied away, so that the words around it are not blamed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from asrconf import text
from asrconf.text.aligning import keys
from asrconf.text.differences import WRITTEN_AS
from asrconf.text.disfluencies import LONGEST_REPEAT, is_disfluent, is_filler
from asrconf.text.edits import is_same_speech, stretches


@dataclass
class Verbatim:
    """How speech differs from its tidied transcript, by the indexes of the transcript's words."""

    # Repeats and false starts, which go before that word.
    left_out: dict[int, list[str]] = field(default_factory=dict)
    # What was said for a word. "going to" has "gonna" for its first and nothing for its second.
    said: dict[int, str] = field(default_factory=dict)


def find_verbatim(words: Sequence[str], decoded: Sequence[str], language: str) -> Verbatim:
    """Compare a transcript's spoken words with a scorer's own."""
    ours = keys(words, language)
    theirs = [k for k in keys(text.speech(decoded), language) if k and not is_filler(k, language)]
    found = Verbatim()
    for stretch in stretches(words, theirs, language):
        written, said = ours[stretch.ours], theirs[stretch.theirs]
        before = ours[max(stretch.start - LONGEST_REPEAT, 0) : stretch.start]
        after = ours[stretch.end : stretch.end + LONGEST_REPEAT]
        if not written and is_disfluent(said, before, after, language):
            found.left_out[stretch.start] = said
        elif _is_informal([*written, *said]) and is_same_speech(written, said, language):
            found.said |= dict.fromkeys(range(stretch.start, stretch.end), "")
            found.said[stretch.start] = " ".join(said)
    return found


def _is_informal(tokens: Sequence[str]) -> bool:
    return any(token.replace("'", "") in WRITTEN_AS for token in tokens)
