"""The edits that give an entry new times, each spelled as the old one was."""

from collections.abc import Iterator

from asrconf.io.patching.excerpts import Edit
from asrconf.io.patching.layout import Entry
from asrconf.transcript import Seconds, Utterance

# The native file rounds times to milliseconds, so a smaller difference is no change.
SAME_TIME: Seconds = 0.0006


def retimed(entry: Entry, new: Utterance, is_cue: bool) -> Iterator[Edit]:
    old = entry.utterance
    # Scoring finds both times of a line that has only a start, and the file's own start stays.
    # But one that the review page exported with another start was moved by a person.
    is_scored = not is_cue and old.end is None and new.end is not None
    if is_scored and ("review" not in new.extras or (old.start or 0.0) >= (new.end or 0.0)):
        return
    for time in entry.times:
        was, now = time.seconds, _moved(time.seconds, time.is_end, old, new)
        if time.since is not None:
            was, now = was - time.since, now - _moved(time.since, False, old, new)
        if abs(now - was) > SAME_TIME:
            yield Edit(*time.place, time.spell(max(now, 0.0)), hides=True)


def _moved(time: Seconds, is_end: bool, old: Utterance, new: Utterance) -> Seconds:
    """Where a time goes. Those inside of an utterance are stretched along with it."""
    if old.start is None or new.start is None:
        return time
    shift = new.start - old.start
    if old.end is None or new.end is None:
        return time + shift
    share = float(is_end) if old.end == old.start else (time - old.start) / (old.end - old.start)
    share = min(max(share, 0.0), 1.0)
    return time + (1 - share) * shift + share * (new.end - old.end)
