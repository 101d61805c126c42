"""Ranking transcripts of the same audio, with no reference."""

import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from asrconf import text
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.recordings import refine
from asrconf.io.inputs import Inputs
from asrconf.pipeline.speech import Request, read_request, score
from asrconf.runner.job import Progress
from asrconf.runner.run import Runner
from asrconf.runner.spool import Spool
from asrconf.text.disfluencies import is_filler
from asrconf.text.edits import Edit, edits
from asrconf.text.normalising import fold
from asrconf.transcript import Seconds, Utterance, Word


@dataclass(frozen=True)
class Difference:
    """A place where transcripts differ. Each one's words there are one `Word`, perhaps empty."""

    id: str
    start: Seconds
    versions: Sequence[Word]


def score_versions(
    request: Request, runner: Runner, calibrator: Calibrator, progress: Progress | None = None
) -> tuple[list[Spool], Inputs]:
    """Calibrate each of a request's transcripts on its own. The audio is encoded once."""
    inputs, others = read_request(request, runner)
    # What the first transcript lacks counts against it, and is not transcribed for it.
    inputs.passages = [
        each
        if each.parts
        else replace(each, whole=replace(each.whole, words=each.whole.words or ()))
        for each in inputs.passages
    ]
    spools = [Spool() for _ in range(1 + len(others))]
    for _, channels in score(inputs, others, request, runner, progress):
        for versions in channels:
            for spool, version in zip(spools, versions, strict=True):
                spool.append(calibrate(version, calibrator))
    return [Spool(refine(spool, calibrator, request.conventions)) for spool in spools], inputs


def differences(transcripts: Sequence[Iterable[Utterance]]) -> Iterator[Difference]:
    """Where the transcripts differ from the first of them, in order."""
    for versions in zip(*transcripts, strict=True):
        language = versions[0].language or "en"
        spoken = [_spoken(each, language) for each in versions]
        base, *others = ([word.text for word in words] for words in spoken)
        found = [[*edits(base, other, language)] for other in others]
        for start, end in _merged(edit for own in found for edit in own):
            stretches = [spoken[0][start:end]]
            for words, own in zip(spoken[1:], found, strict=True):
                stretches.append(_counterpart(spoken[0], words, own, start, end))
            time = min((words[0].start or 0.0 for words in stretches if words), default=0.0)
            yield Difference(versions[0].id, time, [*map(_as_one, stretches)])


def _spoken(utterance: Utterance, language: str) -> list[Word]:
    words = utterance.words or ()
    pairs = zip(words, text.speech([word.text for word in words]), strict=True)
    return [
        replace(w, text=bare) for w, bare in pairs if bare and not is_filler(fold(bare), language)
    ]


def _merged(found: Iterable[Edit]) -> list[tuple[int, int]]:
    """The stretches of the first transcript that these edits cover, joined where they touch."""
    stretches: list[tuple[int, int]] = []
    for edit in sorted(found):
        if stretches and edit.start <= stretches[-1][1]:
            stretches[-1] = (stretches[-1][0], max(stretches[-1][1], edit.end))
        else:
            stretches.append((edit.start, edit.end))
    return stretches


def _counterpart(
    base: Sequence[Word], other: Sequence[Word], own: Sequence[Edit], start: int, end: int
) -> list[Word]:
    """What another transcript, which these edits lead to, has for a stretch of the first."""
    words: list[Word] = []
    first = bisect.bisect_left(own, start, key=lambda edit: edit.start)
    last = bisect.bisect_right(own, end, key=lambda edit: edit.start)
    for edit in own[first:last]:
        words += [*base[start : edit.start], *other[edit.theirs]]
        start = edit.end
    return [*words, *base[start:end]]


def _as_one(words: Sequence[Word]) -> Word:
    known = [word.confidence for word in words if word.confidence is not None]
    return Word(text.join([word.text for word in words])[0], confidence=min(known, default=None))
