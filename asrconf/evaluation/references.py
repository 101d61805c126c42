"""Reading a scored file beside its reference."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrconf.errors import InputError
from asrconf.evaluation.labels import STRICT, Labelled, LabelRule, label
from asrconf.io import bitext, formats, pairing
from asrconf.io.formats import native
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.text import plain
from asrconf.io.inputs import Transcript, read_keyed
from asrconf.transcript import LINE_BREAK, Utterance, recording_name


def read_labelled(
    scored: Path | Sequence[Utterance], reference: Transcript, rule: LabelRule = STRICT
) -> Labelled:
    """Label a file's words, or those of utterances in memory."""
    hypotheses = formats.read(scored) if isinstance(scored, Path) else list(scored)
    origin = scored if isinstance(scored, Path) else Path("the result")
    if not hypotheses:
        raise InputError(f"{origin}: holds no utterances")
    if not isinstance(reference, Path):
        references = _in_memory(reference, hypotheses)
    elif hypotheses[0].source is not None and reference.suffix != ".jsonl":
        references = bitext.with_words(hypotheses, origin, reference)
    else:
        references = _read_references(reference, hypotheses)
    labelled = label(*_pair(hypotheses, references), rule)
    if not labelled.utterances:
        example = f"its first is {references[0].id!r}" if references else "it is empty"
        name = reference if isinstance(reference, Path) else "the reference"
        raise InputError(
            f"{name}: has none of the ids of {origin}, such as {hypotheses[0].id!r}; {example}"
        )
    return labelled


def is_review(path: Path) -> bool:
    """Whether the review page exported this file."""
    return path.suffix == ".jsonl" and any("review" in each.extras for each in formats.read(path))


def read_review(path: Path, scored: Path | None = None, rule: LabelRule = STRICT) -> Labelled:
    """The words as they were before a review, or as in `scored`, with its verdicts."""
    corrected = formats.read(path)
    reviews = {u.id: Fields(u.extras, f"{path}, {u.id}").object("review") for u in corrected}
    originals = [
        replace(u, words=native.read_words(reviews[u.id], "words"), changes=()) for u in corrected
    ]
    labelled = read_labelled(scored, path, rule) if scored else label(originals, corrected, rule)
    # To take every word that nobody checked as right would teach a calibrator to be too sure.
    # Such words keep their probabilities, by being drawn wrong that often.
    earlier, chance = {u.id: u.words or () for u in originals if u.calibrated}, random.Random(0)
    for utterance, wrong in zip(labelled.utterances, labelled.wrong, strict=True):
        if len(words := earlier.get(utterance.id, ())) == len(wrong) > 0:
            checked = reviews[utterance.id].get("checked", list) or ()
            # Nobody has checked a change by `fix` that was neither accepted nor reverted.
            fixed = reviews[utterance.id].get("fixed", list) or ()
            for index, word in enumerate(words):
                is_open = wrong[index] is False or (wrong[index] and index in fixed)
                if index not in checked and is_open and word.confidence is not None:
                    wrong[index] = chance.random() > word.confidence
                    labelled.drawn_wrong += bool(wrong[index])
    return labelled


def _in_memory(
    reference: str | Sequence[Utterance], hypotheses: list[Utterance]
) -> list[Utterance]:
    """Utterances as they are, or as one if they are the lines of the only recording."""
    lines = plain.parse(reference) if isinstance(reference, str) else list(reference)
    recordings = {recording_name(hypothesis) for hypothesis in hypotheses}
    are_lines = len({each.recording for each in lines}) == 1 and not any(u.audio for u in lines)
    if len(recordings) == 1 and (isinstance(reference, str) or (are_lines and lines[0].recording)):
        return [_joined(recordings.pop(), lines)]
    if isinstance(reference, str):
        raise InputError("the result is of several recordings, so its reference cannot be a string")
    return lines


def _read_references(path: Path, hypotheses: list[Utterance]) -> list[Utterance]:
    if path.is_dir() and not (path / "text").is_file():
        files = sorted(path.rglob("*.txt"))
        return [
            _joined(file.relative_to(path).with_suffix("").as_posix(), formats.read(file))
            for file in files
        ]
    if path.is_dir() or path.name == "text":
        return read_keyed(path / "text" if path.is_dir() else path)
    lines = formats.read(path)
    if any(line.audio for line in lines):
        return lines
    recordings = {recording_name(hypothesis) for hypothesis in hypotheses}
    if formats.is_plain(path):
        names = recordings | {hypothesis.id for hypothesis in hypotheses}
        keyed = [line.words[0].text in names for line in lines if line.words]
        # One recording's text could open a line with the recording's name by chance.
        if len(recordings) > 1 or (keyed and all(keyed)):
            return read_keyed(path)
        return [_joined(recordings.pop(), lines)]
    # Subtitles and engines' files are of one recording, whatever they are called.
    if len(recordings) == 1 and all(
        line.recording == path.stem and not line.channel for line in lines
    ):
        return [_joined(recordings.pop(), lines)]
    return lines


def _pair(
    hypotheses: list[Utterance], references: list[Utterance]
) -> tuple[list[Utterance], list[Utterance]]:
    """Regroup hypotheses by time to suit a reference on named channels, as in an STM file."""
    segments = [each for each in references if each.channel and not each.audio]
    if not (shared := pairing.into_segments(segments, hypotheses)):
        return hypotheses, references
    like = Utterance("", calibrated=hypotheses[0].calibrated, language=hypotheses[0].language)
    kept = [each for each in references if not each.extras.get("ignored")]
    recut = [replace(like, id=u.id, words=tuple(shared[u.id])) for u in kept if u.id in shared]
    covered = {recording_name(each).lower() for each in segments if each.id in shared}
    return recut + [u for u in hypotheses if recording_name(u).lower() not in covered], kept


def _joined(name: str, lines: list[Utterance]) -> Utterance:
    return Utterance(
        name, tuple(word for line in lines for word in (*(line.words or ()), LINE_BREAK))
    )
