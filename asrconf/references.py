"""Reading a scored file beside its reference."""

from pathlib import Path

from asrconf import formats
from asrconf.corpora import kaldi
from asrconf.errors import InputError
from asrconf.evaluation.labels import Labelled, label, recording_name
from asrconf.inputs import read_corpus
from asrconf.transcript import LINE_BREAK, Utterance, words_of


def read_labelled(scored: Path, reference: Path) -> Labelled:
    hypotheses = formats.read(scored)
    if not hypotheses:
        raise InputError(f"{scored}: holds no utterances")
    references = _read_references(reference, hypotheses)
    labelled = label(hypotheses, references)
    if not labelled.utterances:
        example = f"its first is {references[0].id!r}" if references else "it is empty"
        raise InputError(
            f"{reference}: has none of the ids of {scored}, such as {hypotheses[0].id!r}; {example}"
        )
    return labelled


def _read_references(path: Path, hypotheses: list[Utterance]) -> list[Utterance]:
    if path.is_dir() and not (path / "text").is_file():
        files = sorted(path.rglob("*.txt"))
        return [
            _joined(file.relative_to(path).with_suffix("").as_posix(), formats.read(file))
            for file in files
        ]
    if path.is_dir():
        return _read_kaldi_text(path / "text")
    if path.suffix == ".tsv" or formats.reader_for(path) is formats.native:
        return read_corpus(path)
    lines = formats.read(path)
    recordings = {recording_name(hypothesis) for hypothesis in hypotheses}
    names = recordings | {hypothesis.id for hypothesis in hypotheses}
    keyed = [line.words[0].text in names for line in lines if line.words]
    # One recording's text could open a line with the recording's name by chance.
    if len(recordings) > 1 or path.name == "text" or (keyed and all(keyed)):
        return _read_kaldi_text(path)
    return [_joined(recordings.pop(), lines)]


def _read_kaldi_text(path: Path) -> list[Utterance]:
    return [Utterance(name, words_of(line)) for name, (_, line) in kaldi.read_table(path).items()]


def _joined(name: str, lines: list[Utterance]) -> Utterance:
    return Utterance(
        name, tuple(word for line in lines for word in (*(line.words or ()), LINE_BREAK))
    )
