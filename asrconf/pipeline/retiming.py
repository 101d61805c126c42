"""Moving scored subtitles to their speech."""

import logging
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrconf.errors import InputError, some
from asrconf.timing import describing, speech
from asrconf.timing.syncing import Cue, sync
from asrconf.transcript import Utterance, Word, recording_name

NO_CUES = "holds no subtitles; asrconf flag -o NAME.srt makes them from any transcript"

log = logging.getLogger(__name__)


def retime(flagged: Iterable[Utterance], origin: str) -> Iterator[Utterance]:
    """Each cue at its speech. Those of a scene that the recording lacks have no place, and go."""
    for lines in speech.by_recording(flagged):
        if not any("cue" in line.extras for line in lines):
            raise InputError(f"{origin}: {NO_CUES}")
        if not any(map(speech.spoken_words, lines)):
            raise InputError(f"{origin}: holds no scored words; make it with asrconf flag -o")
        synced, name = sync(lines), recording_name(lines[0])
        if not synced.stretches:
            raise InputError(
                f"{origin}: these words are not spoken in {name}; "
                "they are of another recording, or in another language"
            )
        cues = {index: cue for cue in synced.cues for index in cue.lines}
        moved = [_moved(line, cues[i]) if i in cues else line for i, line in enumerate(lines)]
        for sentence in describing.sentences(synced):
            log.info("%s: %s", name, sentence)
        lost = (line.text for line, new in zip(lines, moved, strict=True) if not new)
        if gone := [f'"{textwrap.shorten(line, 40, placeholder=" ...")}"' for line in lost]:
            log.warning("%s: left out, since there is no time for them: %s", name, some(gone))
        count = sum(bool(new) and new is not u for u, new in zip(lines, moved, strict=True))
        outcome = f"moved {count:,} of {len(lines):,} cues"
        log.info("%s: %s", name, "the cues are in sync" if synced.is_in_step else outcome)
        yield from filter(None, moved)


def _moved(line: Utterance, cue: Cue) -> Utterance | None:
    if not cue.new or cue.new == (cue.start, cue.end):
        return cue.new and line
    start, end = (round(time, 3) for time in cue.new)
    return replace(line, start=start, end=end, words=tuple(map(_at_speech, line.words or ())))


def _at_speech(word: Word) -> Word:
    start, end = word.aligned or (word.start, word.end)
    return replace(word, start=start, end=end, aligned=None)
