"""The Python interface: a recording and a transcript in, the words worth checking out."""

import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from asrconf.calibration import presets
from asrconf.calibration.glossary import Glossary
from asrconf.calibration.recordings import Conventions
from asrconf.calibration.selection import FlagRule, check_share
from asrconf.errors import InputError
from asrconf.evaluation.labels import LabelRule
from asrconf.evaluation.references import read_labelled
from asrconf.evaluation.report import report
from asrconf.io import arrays, formats
from asrconf.io.inputs import TRANSCRIPT_SUFFIXES, Source, Transcript
from asrconf.io.reading import Reading, ReadOptions
from asrconf.pipeline import fixing, outputs, stored
from asrconf.pipeline.result import Result
from asrconf.pipeline.speech import Request, flag_speech
from asrconf.runner.job import Job
from asrconf.runner.run import Runner
from asrconf.transcript import Utterance

PathLike = str | os.PathLike[str]
Utterances = Utterance | Sequence[Utterance]


class Flagger:
    """Finds doubtful words, and keeps its models loaded between calls.

    Give a `preset` ("default" or "best"), or `scorers` by Hugging Face name or folder.
    A preset picks its models by language, and loads each when it is first needed.
    `calibrator` is a file from `asrconf calibrate`. `device` is "auto", "cpu" or "cuda".
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        scorers: Sequence[PathLike] = (),
        calibrator: PathLike | None = None,
        device: str = "auto",
    ) -> None:
        listed = [scorers] if isinstance(scorers, str | os.PathLike) else scorers
        path = None if calibrator is None else Path(calibrator)
        names, self._calibrator = presets.choose(preset, [os.fspath(name) for name in listed], path)
        self._job = Job(names, device)
        self._scorer = self._job.dispatcher

    def flag(
        self,
        audio: Any,
        transcript: PathLike | Utterances | None = None,
        *,
        sample_rate: int | None = None,
        threshold: float | None = None,
        budget: float | None = None,
        language: str | None = None,
        glossary: PathLike | Iterable[str] | None = None,
        also: Sequence[PathLike | Utterances] = (),
        verbatim: bool = False,
        by_person: bool = False,
        resume: PathLike | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Result:
        """Give each word its confidence, and set `flagged` on those worth checking.

        `audio` is a recording, a folder of them, a Kaldi folder or a manifest; an array or tensor
        with its `sample_rate`; a Hugging Face audio value; or utterances that name their audio.
        `transcript` is a file, the words themselves or utterances; with none, the audio is
        transcribed. Words below `threshold` are flagged, or else the least confident `budget`
        (0.1 for 10%) of them.

        `glossary` is a file or a list of terms, and `also` lists other transcripts of the audio.
        They, `verbatim` and `by_person` do what the command's options of those names do.

        `resume` names a file that keeps a corpus's finished items, so that the same call goes on
        after a kill; it is removed at the end. `progress` is called with the share that is done.

        Raises `InputError`, except for one item of a corpus, which is logged and left out.
        """
        others = [also] if isinstance(also, str | os.PathLike) else also
        with tempfile.TemporaryDirectory(prefix="asrconf-") as scratch, Runner(self._job) as runner:
            source = _source(audio, sample_rate, Path(scratch))
            request = Request(
                audio=source,
                transcript=None if transcript is None else _transcript(transcript),
                rule=FlagRule(threshold, budget),
                language=language and self._scorer.language_code(language),
                journal=None if resume is None else Path(resume),
                also=[*map(_transcript, others)],
                conventions=Conventions(_glossary(glossary), verbatim, by_person),
            )
            utterances, _ = flag_speech(request, runner, self._calibrator, progress)
        if isinstance(source, Path) and source.parent == Path(scratch):
            return Result(replace(each, audio=None) for each in utterances)
        return Result(utterances)


def flag(
    audio: Any,
    transcript: PathLike | Utterances | None = None,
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
    also: Sequence[PathLike | Utterances] = (),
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
    check_share("probability", min_probability)
    origin = "what fix was given"
    judged = stored.rejudge(_listed(flagged), origin, None, FlagRule(), needs_probabilities=True)
    fixing.check_judged(judged, origin)
    return Result(fixing.fix_all(judged, min_probability))


def read(path: PathLike, *, format: str | None = None, encoding: str | None = None) -> Result:
    """Read a transcript in any format, or a Kaldi folder. `format` is as for `--format`."""
    _check_format(format, formats.READERS)
    return Result(Reading(ReadOptions(format, encoding)).corpus(Path(path)))


def write(path: PathLike, utterances: Utterances, *, format: str | None = None) -> None:
    """Write a file whole, in the format that its name tells. `format` is as for `--to`."""
    _check_format(format, outputs.FORMATS)
    listed = _listed(utterances)
    outputs.check([Path(path)], [each.audio for each in listed], format)
    outputs.write_all([Path(path)], listed, to=format)


def evaluate(
    scored: PathLike | Utterances,
    reference: PathLike | Utterances,
    *,
    lenient: bool = False,
    ignore_digits: bool = False,
) -> dict[str, Any]:
    """Judge a result against a reference, and return what `asrconf evaluate --json` prints.

    `reference` is a file, utterances with the same ids, or one recording's words themselves.
    """
    hypotheses = Path(scored) if isinstance(scored, str | os.PathLike) else _listed(scored)
    rule = LabelRule(lenient, ignore_digits)
    return report(read_labelled(hypotheses, _transcript(reference), rule))


def _source(audio: Any, sample_rate: int | None, scratch: Path) -> Source:
    if isinstance(audio, str | os.PathLike):
        return Path(audio)
    first = audio[0] if isinstance(audio, list | tuple) and audio else audio
    if isinstance(first, Utterance) or (isinstance(audio, Result) and not audio):
        return _listed(audio)
    return arrays.to_file(audio, sample_rate, scratch)


def _transcript(transcript: PathLike | Utterances) -> Transcript:
    if isinstance(transcript, str):
        named = transcript.lower().endswith((".jsonl", *TRANSCRIPT_SUFFIXES))
        return Path(transcript) if named or os.path.exists(transcript) else transcript
    return Path(transcript) if isinstance(transcript, os.PathLike) else _listed(transcript)


def _listed(utterances: Utterances) -> list[Utterance]:
    listed = [utterances] if isinstance(utterances, Utterance) else list(utterances)
    if odd := [each for each in listed if not isinstance(each, Utterance)]:
        raise InputError(f"expected utterances, as from flag or read, not {type(odd[0]).__name__}")
    return listed


def _glossary(glossary: PathLike | Iterable[str] | None) -> Glossary | None:
    if isinstance(glossary, str | os.PathLike):
        return Glossary.read(Path(glossary))
    return None if glossary is None else Glossary.of(tuple(glossary))


def _check_format(format: str | None, known: Iterable[str]) -> None:
    if format is not None and format not in known:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(known)}")
