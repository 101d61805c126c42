"""The Python interface: a recording and a transcript in, the words worth checking out."""

import contextlib
import io
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from numbers import Real
from pathlib import Path
from typing import IO, Any

from asrconf.calibration import presets
from asrconf.calibration.glossary import Glossary
from asrconf.calibration.recordings import Conventions
from asrconf.calibration.selection import FlagRule, check_share
from asrconf.cutting.choosing import Lengths
from asrconf.errors import InputError
from asrconf.evaluation.labels import LabelRule
from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import report
from asrconf.io import arrays, formats, objects, streams
from asrconf.io.inputs import Source, Transcript
from asrconf.io.reading import Reading, ReadOptions
from asrconf.pipeline import fixing, outputs, retiming, stored, training_set, verdicts
from asrconf.pipeline.result import Fixed, Result
from asrconf.pipeline.speech import Request, flag_speech
from asrconf.runner.job import Job
from asrconf.runner.run import Runner
from asrconf.transcript import Utterance

PathLike = str | os.PathLike[str]
PATH = str | os.PathLike  # the same, for isinstance
Utterances = Utterance | Sequence[Utterance]

log = logging.getLogger(__name__)


class Flagger:
    """Finds doubtful words, and keeps its models loaded between calls.

    Give a `preset` ("default" or "best"), or `scorers` by Hugging Face name or folder.
    A preset picks its models by language, and loads each when it is first needed.
    `calibrator` is a file from `asrconf calibrate`. `device` is "auto", "cpu", "cuda", or one GPU
    as in "cuda:1".
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        scorers: Sequence[PathLike] = (),
        calibrator: PathLike | None = None,
        device: str = "auto",
    ) -> None:
        _expect(str, "a string", preset=preset, device=device)
        _expect(PATH, "a path", calibrator=calibrator)
        _expect(PATH | Iterable, "a list of names", scorers=scorers)
        listed = [scorers] if isinstance(scorers, str | os.PathLike) else scorers
        path = None if calibrator is None else Path(calibrator)
        names, self._calibrator = presets.choose(preset, [os.fspath(name) for name in listed], path)
        self._job = Job(names, device)
        self._scorer = self._job.dispatcher

    def flag(
        self,
        audio: Any,
        transcript: Any = None,
        *,
        sample_rate: int | None = None,
        threshold: float | None = None,
        budget: float | None = None,
        language: str | None = None,
        glossary: PathLike | Iterable[str] | None = None,
        also: Sequence[Any] = (),
        verbatim: bool = False,
        by_person: bool = False,
        resume: PathLike | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Result:
        """Give each word its confidence, and set `flagged` on those worth checking.

        `audio` is the path of a recording, a folder of recordings, a Kaldi folder or a manifest.
        It may also be an audio file's bytes, a file object, an array or tensor with its
        `sample_rate`, a Hugging Face audio value, or utterances that name their audio.

        `transcript` is a path, the words themselves, or anything that `read` takes. Without one,
        the audio is transcribed.

        Words below `threshold` are flagged. With a `budget`, such as 0.1 for 10%, that share of
        the words is flagged instead.

        `glossary` is a file or a list of terms, and `also` lists other transcripts of the audio.
        They, `verbatim` and `by_person` do what the command's options of those names do.

        `resume` names a file that keeps a corpus's finished items, so that the same call goes on
        after a kill; it is removed at the end. `progress` is called with the share that is done.

        Raises `InputError`, except for one item of a corpus, which is logged and left out.
        """
        _expect(Real, "a number such as 0.1", threshold=threshold, budget=budget)
        _expect(str, "a string", language=language)
        _expect(PATH, "a path", resume=resume)
        _expect(PATH | Iterable, "a path or a list of terms", glossary=glossary)
        _expect(Callable, "a function", progress=progress)
        others = also if type(also) in (list, tuple) else [also]
        with contextlib.ExitStack() as stack, Runner(self._job) as runner:
            request = Request(
                audio=_source(audio, sample_rate, stack),
                transcript=None if transcript is None else _transcript(transcript, stack),
                rule=FlagRule(threshold, budget),
                language=language and self._scorer.language_code(language),
                journal=None if resume is None else Path(resume),
                also=[_transcript(each, stack) for each in others],
                conventions=Conventions(_glossary(glossary), verbatim, by_person),
            )
            utterances, _ = flag_speech(request, runner, self._calibrator, progress)
        verdicts.warn(utterances)
        return Result(map(streams.without_audio, utterances))


def flag(
    audio: Any,
    transcript: Any = None,
    *,
    preset: str | None = None,
    scorers: Sequence[PathLike] = (),
    calibrator: PathLike | None = None,
    device: str = "auto",
    sample_rate: int | None = None,
    threshold: float | None = None,
    budget: float | None = None,
    language: str | None = None,
    glossary: PathLike | Iterable[str] | None = None,
    also: Sequence[Any] = (),
    verbatim: bool = False,
    by_person: bool = False,
    resume: PathLike | None = None,
    progress: Callable[[float], None] | None = None,
) -> Result:
    """`Flagger(...).flag(...)` in one call, which loads the models anew."""
    flagger = Flagger(preset, scorers=scorers, calibrator=calibrator, device=device)
    return flagger.flag(
        audio,
        transcript,
        sample_rate=sample_rate,
        threshold=threshold,
        budget=budget,
        language=language,
        glossary=glossary,
        also=also,
        verbatim=verbatim,
        by_person=by_person,
        resume=resume,
        progress=progress,
    )


def fix(flagged: Utterances, *, min_probability: float = fixing.LEAST_PROBABILITY) -> Result:
    """Make the corrections that are at least this likely to be right. It loads no model.

    `flagged` is what `flag` returned, or what `read` read from a native file of it. Each
    utterance records in `changes` what was done to it.
    """
    _expect(Real, "a number such as 0.9", min_probability=min_probability)
    return Fixed(fix_flagged(_listed(flagged), "what fix was given", min_probability))


def fix_flagged(
    flagged: Iterable[Utterance], origin: str, min_probability: float
) -> Iterator[Utterance]:
    """The one way into `fix`, for the command too. It goes through `flagged` several times."""
    check_share("probability", min_probability)
    flagged = _with_probabilities(flagged, origin)
    fixing.check_judged(flagged, origin)
    return fixing.fix_all(flagged, min_probability)


def retime(flagged: Utterances) -> Result:
    """Move each cue to its speech, and change nothing else. It loads no model.

    `flagged` is what `flag` returned for subtitles, or what `read` read from a native file of it.
    Raises `InputError` if they are of another recording or in another language.
    """
    return Fixed(retiming.retime(_listed(flagged), "what retime was given"))


def cut(
    flagged: Utterances,
    folder: PathLike,
    *,
    format: str | None = None,
    min_seconds: float = Lengths.shortest,
    max_seconds: float = Lengths.longest,
    min_confidence: float | None = None,
    target_wer: float | None = None,
    rejects: PathLike | None = None,
) -> Result:
    """Cut flagged recordings into a folder of clips to train on, and return the clips.

    `flagged` is what `flag` returned for audio files, or what `read` read from a native file of
    it. `format` is as for `--to`, and the other arguments as for the command's options.
    """
    _expect(PATH, "a path", folder=folder, rejects=rejects)
    _expect(Real, "a number", min_seconds=min_seconds, max_seconds=max_seconds)
    _expect(Real, "a number such as 0.02", min_confidence=min_confidence, target_wer=target_wer)
    listed, lengths = _listed(flagged), Lengths(min_seconds, max_seconds)
    rejected = None if rejects is None else Path(rejects)
    wanted = training_set.TrainingSet(
        [Path(folder)], format, min_confidence, target_wer, rejected, lengths=lengths
    )
    wanted.check(each.audio for each in listed)
    outcome = wanted.cut(_with_probabilities(listed, "what cut was given"))
    log.info("%s", "\n".join(training_set.describe(outcome)))
    return Result(outcome.clips)


def _with_probabilities(flagged: Iterable[Utterance], origin: str) -> Iterable[Utterance]:
    if all(each.calibrated or not each.words for each in flagged):
        return flagged
    return stored.rejudge([*flagged], origin, None, FlagRule(), needs_probabilities=True)


def read(path: Any, *, format: str | None = None, encoding: str | None = None) -> Result:
    """Read a transcript in any format, or a Kaldi folder.

    In place of a path it takes a file's content as text or bytes, a file object, the dict that
    Whisper or a transformers pipeline returns, or faster-whisper's segments. `format` and
    `encoding` are as for `--format` and `--encoding`.
    """
    _check_format(format, formats.READERS)
    _expect(str, "a string", encoding=encoding)
    with streams.folder() as folder:
        found = objects.to_transcript(path, folder)
        if isinstance(found, str):  # a single word is more likely a mistyped name
            found = streams.save(found, folder / "transcript") if " " in found else Path(found)
        if not isinstance(found, Path):
            return Result(found)
        is_decoded = found.parent == folder and isinstance(path, str | io.TextIOBase)
        return Result(Reading(ReadOptions(format, None if is_decoded else encoding)).corpus(found))


def write(
    path: PathLike | IO[Any],
    utterances: Utterances,
    *,
    format: str | None = None,
    mark: bool | None = None,
) -> None:
    """Write utterances to a path, or to a text or binary file object.

    The file's name tells its format, unless `format` does, which is as for `--to`. `mark` says
    whether subtitles and documents show the flags. By default they do, except in a result of `fix`.
    """
    _check_format(format, outputs.FORMATS)
    mark = not isinstance(utterances, Fixed) if mark is None else mark
    listed = _listed(utterances)
    if isinstance(path, str | os.PathLike):
        outputs.check([Path(path)], [each.audio for each in listed], format)
        outputs.write_all([Path(path)], listed, to=format, mark=mark)
        return
    if not hasattr(path, "write"):
        raise InputError(f"path must be a path or a file object, not {type(path).__name__}")
    with streams.folder() as folder:
        file = folder / streams.name_of(path, "output")
        if format == "kaldi" or not (format or file.suffix):
            raise InputError('a file object needs the format of one file, such as format="srt"')
        write(file, listed, format=format, mark=mark)
        streams.copy(file, path)


def evaluate(
    scored: Any, reference: Any, *, lenient: bool = False, ignore_digits: bool = False
) -> dict[str, Any]:
    """Judge a result against a reference, and return what `asrconf evaluate --json` prints.

    `scored` is a result, or anything that `read` takes. So is `reference`, which may also be the
    words of one recording. `lenient` and `ignore_digits` are as for the command.
    """
    with contextlib.ExitStack() as stack:
        given = _transcript(scored, stack)
        hypotheses = Path(given) if isinstance(given, str) else given
        rule = LabelRule(lenient, ignore_digits)
        return report(read_labelled(hypotheses, _transcript(reference, stack), rule))


def _source(audio: Any, sample_rate: int | None, stack: contextlib.ExitStack) -> Source:
    if isinstance(audio, str | os.PathLike):
        return Path(audio)
    first = audio[0] if isinstance(audio, list | tuple) and audio else audio
    if isinstance(first, Utterance) or (isinstance(audio, Result) and not audio):
        return _listed(audio)
    return arrays.to_file(audio, sample_rate, stack.enter_context(streams.folder()))


def _transcript(value: Any, stack: contextlib.ExitStack) -> Transcript:
    return objects.to_transcript(value, stack.enter_context(streams.folder()))


def _listed(utterances: Any) -> list[Utterance]:
    listed = list(utterances) if isinstance(utterances, Iterable) else [utterances]
    if odd := [each for each in listed if not isinstance(each, Utterance)]:
        name = type(odd[0] if isinstance(utterances, list | tuple) else utterances).__name__
        raise InputError(f"expected utterances, as from flag or read, not {name}")
    return listed


def _expect(kind: Any, description: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None and not isinstance(value, kind):
            raise InputError(f"{name} must be {description}, not {type(value).__name__}")


def _glossary(glossary: PathLike | Iterable[str] | None) -> Glossary | None:
    if isinstance(glossary, str | os.PathLike):
        return Glossary.read(Path(glossary))
    return None if glossary is None else Glossary.of(tuple(glossary))


def _check_format(format: str | None, known: Iterable[str]) -> None:
    if format is not None and format not in known:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(known)}")
