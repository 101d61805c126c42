"""A researcher's test data and transcripts, as the listings that the matrix's stages take."""

import itertools
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.io import formats, passages
from asrconf.io.folders import TRANSCRIPT_SUFFIXES
from asrconf.io.inputs import read_input
from asrconf.io.passages import Passage
from asrconf.io.reading import ReadOptions
from asrconf.research.matrix.cells import short_name
from asrconf.transcript import Utterance

log = logging.getLogger(__name__)


@dataclass
class Listings:
    """Reads corpora, and keeps the files that must not be overwritten and what went wrong."""

    language: str | None = None
    allow_commands: bool = False
    files: list[Path] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def references(self, corpus: Path) -> list[Utterance]:
        utterances = self._read(corpus)
        known = [each for each in utterances if each.words is not None]
        if not known:
            raise InputError(f"{corpus}: has no reference transcripts")
        if lacking := [each.id for each in utterances if each.words is None]:
            log.warning("%s: left out for want of a reference: %s", corpus, some(lacking))
        formats.refuse_duplicates(known, corpus)
        return known

    def check_apart(self, transcripts: Sequence[Path]) -> None:
        """Refuse a folder of transcripts in which the references read so far were looked for."""
        texts = (file for file in self.files if file.suffix.lower() in TRANSCRIPT_SUFFIXES)
        searched = {folder for file in texts for folder in Path(os.path.abspath(file)).parents}
        for path in transcripts:
            if Path(os.path.abspath(path)) in searched:
                raise InputError(
                    f"{path}: its files could be taken for references; keep the two apart"
                )

    def hypotheses(
        self, path: Path, subsets: Mapping[Path, Sequence[Utterance]]
    ) -> list[Utterance]:
        """A transcript's words. A clip that it lacks is empty, and a whole subset a failure."""
        found: list[Utterance] = []
        for corpus, references in subsets.items():
            try:
                given = {each.id: each for each in self._read(corpus, path)}
            except InputError as error:
                self._fail(error, path)
                continue
            own = [given.get(each.id, replace(each, words=None)) for each in references]
            if lacking := [each.id for each in own if each.words is None]:
                log.warning("%s: no words for %s", path, some(lacking))
            if [each.text for each in own] == [each.text for each in references]:
                log.warning("%s: has the very words of the references in %s", path, corpus)
            if len(lacking) < len(own):
                found += [replace(each, words=each.words or ()) for each in own]
            else:
                self.failures.append(str(path))
        return found

    def _read(self, corpus: Path, transcript: Path | None = None) -> list[Utterance]:
        inputs = read_input(corpus, transcript, self.allow_commands, ReadOptions(is_engines=True))
        self.files += inputs.files
        for error in inputs.errors:
            self._fail(error, transcript or corpus)
        utterances = []
        for passage in _rejoined(inputs.passages):
            channels = passages.join(passage)
            for each in channels:
                name = f"{each.id}-{each.channel}" if len(channels) > 1 else each.id
                utterances.append(replace(each, id=name, language=self.language or each.language))
        return utterances

    def _fail(self, error: InputError, path: Path) -> None:
        log.error("%s", error)
        self.failures.append(str(path))


def _rejoined(cut: Sequence[Passage]) -> Iterator[Passage]:
    """Make one again of a recording that was cut by language, since it has one reference."""
    for _, group in itertools.groupby(cut, lambda each: (each.whole.id, each.whole.audio)):
        first, *rest = group
        if rest and first.parts:
            parts = tuple(part for each in (first, *rest) for part in each.parts or ())
            yield Passage(replace(first.whole, end=None), parts)
        else:
            yield from (first, *rest)


def warn_of_overlap(train: Sequence[Utterance], tests: Sequence[Utterance], path: Path) -> None:
    """Warn of test clips that the learned measures would be fitted on."""

    def clip(each: Utterance) -> tuple[str, float]:
        return os.path.realpath(each.audio or each.id), each.start or 0.0

    fitted_on = set(map(clip, train))
    if shared := [each.id for each in tests if clip(each) in fitted_on]:
        log.warning("%s: holds test clips, which flatters the measures: %s", path, some(shared))


def names_of(models: Sequence[str], files: Sequence[Path]) -> list[str]:
    """The names that models and files have in the tables, which must all differ."""
    names = [*map(short_name, models)]
    names += [_name_of(Path(os.path.abspath(each))) for each in files]
    given: dict[str, str] = {}
    for name, each in zip(names, [*models, *map(str, files)], strict=True):
        if name in given:
            raise InputError(f"{each}: would be called {name}, as {given[name]} is; rename one")
        given[name] = each
    return names


def _name_of(path: Path) -> str:
    # Under a manifest's name, its listing would be written as one, which keeps no scores.
    name = path.name if path.is_dir() else path.stem
    if name.lower() == "manifest":
        return path.parent.name or "listing"
    return Path(name).stem if name.lower().endswith(".manifest") else name
