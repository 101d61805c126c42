"""Putting back what an editor tidied away, so that the words around it are not blamed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from asrconf.text.aligning import keys
from asrconf.text.disfluencies import LONGEST_REPEAT, is_disfluent, is_filler
from asrconf.text.edits import is_same_speech, unequal
from asrconf.text.figures import is_figure, whole_speech
from asrconf.text.normalising import fold, readings
from asrconf.text.spelling import WRITTEN_AS


@dataclass
class Verbatim:
    """How speech differs from its tidied transcript, by the indexes of the transcript's words."""

    # Repeats and false starts, which go before that word.
    left_out: dict[int, list[str]] = field(default_factory=dict)
    # What was said for a word. "going to" has "gonna" for its first and nothing for its second.
    said: dict[int, str] = field(default_factory=dict)


def find_verbatim(
    words: Sequence[str], decoded: Sequence[str], language: str, writes_figures: bool = False
) -> Verbatim:
    """Compare a transcript's spoken words with a scorer's own.

    A scorer that `writes_figures` is also given its own notation for one of the same value.
    """
    fluent = [fold(w) for w in whole_speech(decoded, language) if not is_filler(fold(w), language)]
    fluent = [word for word in fluent if readings(word, language)[0]]
    ours, theirs = keys(words, language), keys(fluent, language)
    found = Verbatim()
    for stretch in unequal(ours, theirs):
        written, said = words[stretch.ours], fluent[stretch.theirs]
        before = ours[max(stretch.start - LONGEST_REPEAT, 0) : stretch.start]
        after = ours[stretch.end : stretch.end + LONGEST_REPEAT]
        if not written:
            if is_disfluent(theirs[stretch.theirs], before, after, language):
                found.left_out[stretch.start] = said
        elif _is_restyled(written, said, writes_figures) and is_same_speech(
            written, said, language
        ):
            found.said |= dict.fromkeys(range(stretch.start, stretch.end), "")
            found.said[stretch.start] = " ".join(said)
    return found


def _is_restyled(written: Sequence[str], said: Sequence[str], writes_figures: bool) -> bool:
    """Whether words that are said alike differ by more than a slip such as "were" for "we're"."""
    if any(map(is_figure, [*written, *said])):
        return writes_figures
    is_informal = any(word.replace("'", "") in WRITTEN_AS for word in [*written, *said])
    return is_informal or len(written) != len(said)
