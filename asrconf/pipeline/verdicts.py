"""What a subtitler is told: whether the cues are in step, and a verdict on each one's words."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from asrconf.calibration import meaning
from asrconf.timing import describing, speech
from asrconf.timing.syncing import Cue, Sync, sync
from asrconf.transcript import Utterance, recording_name

log = logging.getLogger(__name__)


def verdict(cue: Utterance) -> str:
    words = speech.spoken_words(cue)
    if not words:
        return "no speech"
    if all(word.invented for word in words):
        return "not heard"
    of_words, of_gaps = meaning.costly(cue)
    if any(of_gaps) or any(k and w.flagged for k, w in zip(of_words, cue.words or (), strict=True)):
        return "check meaning"
    if cue.gaps or any(word.flagged for word in words):
        return "doubtful"
    if any(word.unchecked for word in words):
        return "unchecked"
    return "shortened" if cue.omissions else "ok"


def warn(utterances: Iterable[Utterance]) -> None:
    """Say which recordings' subtitles are condensed, and which are out of step."""
    for lines in filter(_are_scored_cues, speech.by_recording(utterances)):
        name = recording_name(lines[0])
        if shortened := sum(bool(line.omissions) for line in lines):
            message = "%s: the subtitles are condensed; what %d cues leave out is not counted"
            log.info(message, name, shortened)
        if faults := [*describing.sentences(sync(lines))]:
            log.warning("%s: %s; asrconf retime mends that", name, "; ".join(faults))


def summary(utterances: Iterable[Utterance]) -> dict[str, Any]:
    """The summary's key for subtitles, if there are any."""
    found = {}
    for lines in filter(_are_scored_cues, speech.by_recording(utterances)):
        rows = _rows(lines, synced := sync(lines))
        found[recording_name(lines[0])] = {
            **describing.record(synced),
            "condensed": any(line.omissions for line in lines),
            "verdicts": Counter(row["verdict"] for row in rows),
            "cues": [{"id": u.id, "start": u.start} | r for u, r in zip(lines, rows, strict=True)],
        }
    return {"subtitles": found} if found else {}


def with_columns(utterances: Iterable[Utterance]) -> Iterator[Utterance]:
    """Give each scored cue the fields that a listing shows of it."""
    for lines in speech.by_recording(utterances):
        if not _are_scored_cues(lines):
            yield from lines
            continue
        for line, row in zip(lines, _rows(lines, sync(lines)), strict=True):
            fields = line.extras.get("fields", {}) | {f"asrconf_{k}": v for k, v in row.items()}
            yield replace(line, extras={**line.extras, "fields": fields})


def _are_scored_cues(lines: Sequence[Utterance]) -> bool:
    return any("cue" in line.extras and speech.spoken_words(line) for line in lines)


def _rows(lines: Sequence[Utterance], synced: Sync) -> list[dict[str, Any]]:
    cues: dict[int, Cue] = {index: cue for cue in synced.cues for index in cue.lines}
    lateness = (cues[index].late if index in cues else None for index in range(len(lines)))
    return [
        {"verdict": verdict(line), "seconds_late": late and round(late, 2)}
        for line, late in zip(lines, lateness, strict=True)
    ]
