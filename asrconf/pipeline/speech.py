"""The main job: from a recording and its transcript to the words worth checking."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.other_hypotheses import add_hypotheses
from asrconf.calibration.recordings import USUAL, Conventions, calibrate_all, refine
from asrconf.calibration.selection import DEFAULT_RULE, FlagRule, select_flags
from asrconf.calibration.stages import RECORDING
from asrconf.errors import InputError
from asrconf.io import passages
from asrconf.io.inputs import Inputs, Source, Transcript, read_input
from asrconf.io.passages import Passage
from asrconf.io.reading import DETECT, ReadOptions
from asrconf.io.versions import Versions
from asrconf.pipeline import condensed, coverage, warnings
from asrconf.pipeline.delivery import Delivery
from asrconf.review.decisions import uphold
from asrconf.runner.job import Progress
from asrconf.runner.run import Runner
from asrconf.runner.spool import Spool
from asrconf.text import languages
from asrconf.transcript import Utterance, recording_key, scorers_of

# A corpus's language is told from so many words of each of so many clips.
SAMPLE_WORDS, SAMPLE_CLIPS = 10, 30
SHORT_CLIP = 30  # in words

log = logging.getLogger(__name__)

# A passage, and for each of its channels the scored transcripts: the main one, then the others.
Scored = tuple[Passage, list[list[Utterance]]]


@dataclass(frozen=True)
class Request:
    """What to flag, and how."""

    audio: Source  # a recording, a folder or a listing
    transcript: Transcript | None = None
    rule: FlagRule = DEFAULT_RULE
    language: str | None = None
    shard: slice = field(default_factory=lambda: slice(None))
    journal: Path | None = None  # from which a corpus resumes
    delivery: Delivery = field(default_factory=Delivery)  # which the caller writes; checked first
    reading: ReadOptions = DETECT
    also: Sequence[Transcript] = ()  # other transcripts of the same audio
    conventions: Conventions = USUAL


def flag_speech(
    request: Request,
    runner: Runner,
    calibrator: Calibrator | None,
    progress: Progress | None = None,
) -> tuple[Spool, Inputs]:
    """Flag the doubtful words. Returns the utterances, and the inputs with their errors."""
    inputs, others = read_request(request, runner)
    if inputs.is_corpus and not request.language:
        inputs.passages = _with_languages(inputs.passages)
    inputs.passages = _shard(inputs.passages, request.shard, calibrator)
    scored = score(inputs, others, request, runner, progress)
    calibrated = Spool(_calibrate(scored, inputs, others, calibrator))
    refined = Spool(
        condensed.judge(refine(calibrated, calibrator, request.conventions), request.conventions)
    )
    return Spool(uphold(Spool(select_flags(refined, request.rule)))), inputs


def read_request(request: Request, runner: Runner) -> tuple[Inputs, list[Versions]]:
    """Read the audio's transcripts, and refuse outputs that would overwrite any of them."""
    allow_commands = runner.job.allow_commands
    inputs = read_input(request.audio, request.transcript, allow_commands, request.reading)
    others = []
    for number, each in enumerate(request.also, 2):
        options = replace(request.reading, format=None, encoding=None)
        other = read_input(request.audio, each, allow_commands, options)
        inputs.files += other.files
        others.append(
            Versions(str(each) if isinstance(each, Path) else f"transcript {number}", other)
        )
    request.delivery.check(inputs.files)
    return inputs, others


def score(
    inputs: Inputs,
    others: Sequence[Versions],
    request: Request,
    runner: Runner,
    progress: Progress | None,
) -> Iterator[Scored]:
    """Score each passage. A corpus's bad items are logged, put in `inputs.errors` and left out."""
    joined = [passages.join(passage) for passage in inputs.passages]
    items = []
    for passage, channels in zip(inputs.passages, joined, strict=True):
        for channel in channels:
            main = replace(channel, language=request.language or channel.language)
            items.append([main, *(other.of(passage, main) for other in others)])
    outcomes = runner.run(items, progress, request.journal if inputs.is_corpus else None)
    if inputs.summary:  # only now, so that the refusal of a model or a cluster stands alone
        log.info("%s", inputs.summary)
    for error in inputs.errors:
        log.error("%s", error)
    for passage, channels in zip(inputs.passages, joined, strict=True):
        results = list(itertools.islice(outcomes, len(channels)))
        if errors := [each for each in results if isinstance(each, InputError)]:
            if not inputs.is_corpus:
                raise errors[0]
            log.error("%s: %s", passage.whole.id, errors[0])
            inputs.errors.append(errors[0])
            continue
        yield passage, [each for each in results if not isinstance(each, InputError)]


def _with_languages(corpus: list[Passage]) -> list[Passage]:
    """Name the language of each short clip that alone would be taken for another than the rest."""

    def words(passage: Passage) -> list[str]:
        lines = passage.parts or [passage.whole]
        return [word.text for line in lines for word in line.words or ()]

    spread = corpus[:: len(corpus) // SAMPLE_CLIPS + 1]
    common = languages.identify([word for each in spread for word in words(each)[:SAMPLE_WORDS]])

    def named(passage: Passage) -> Passage:
        own = [] if passage.whole.language else words(passage)
        if 0 < len(own) < SHORT_CLIP and languages.identify(own, common) == common:
            return replace(passage, whole=replace(passage.whole, language=common))
        return passage

    return corpus if common in (None, "en") else [*map(named, corpus)]


def _shard(everything: list[Passage], shard: slice, calibrator: Calibrator | None) -> list[Passage]:
    """A shard's passages: whole recordings, if the calibrator adapts to all the words of each."""
    if not calibrator or not calibrator.has(RECORDING):
        return everything[shard]
    keys = [recording_key(each.whole) for each in everything]
    chosen = set(list(dict.fromkeys(keys))[shard])
    return [each for each, key in zip(everything, keys, strict=True) if key in chosen]


def _calibrate(
    scored: Iterable[Scored],
    inputs: Inputs,
    others: Sequence[Versions],
    calibrator: Calibrator | None,
) -> Iterator[Utterance]:
    """Give each passage's own lines their confidences, and warn where those may mislead."""
    codes, scorers = set(), dict[str, None]()
    mismatches = [warnings.Mismatches(other.name) for other in others]
    for passage, channels in scored:
        wholes = [_with_hypotheses(versions, mismatches, calibrator) for versions in channels]
        name = passage.whole.id if inputs.is_corpus else str(passage.whole.audio)
        # A corpus's clip must hold all of its speech, to be good data.
        if not inputs.is_corpus or passage.parts:
            wholes = [coverage.trimmed(whole, name) for whole in wholes]
        lines = passages.split(passage, wholes, inputs.is_corpus)
        coverage.warn_of_order(lines, name)
        calibrated = [calibrate(line, calibrator) for line in lines]
        warnings.warn_of_words(calibrated, name)
        codes |= {each.language for each in calibrated if each.language}
        scorers |= dict.fromkeys(scorers_of(calibrated))
        yield from calibrated
    for each in mismatches:
        each.report()
    if scorers:
        log.info("Scored by %s", ", ".join(scorers))
    warnings.warn_of_calibration(calibrator, codes)


def _with_hypotheses(
    versions: Sequence[Utterance],
    mismatches: Sequence[warnings.Mismatches],
    calibrator: Calibrator | None,
) -> Utterance:
    """The main transcript, with what those others say that are of the same audio."""
    main, *others = versions
    others = [calibrate_all([each], calibrator)[0] for each in others]
    usable = [each for each, count in zip(others, mismatches, strict=True) if count.accepts(each)]
    return add_hypotheses(main, usable) if usable else main
