"""A researcher's test data and transcripts, as the listings that the matrix's stages take."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.io import formats, passages
from asrconf.io.inputs import read_input
from asrconf.transcript import Utterance

log = logging.getLogger(__name__)


@dataclass
class Listings:
    """Reads corpora, and keeps the files that must not be overwritten and what went wrong."""

    language: str | None = None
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

    def hypotheses(
        self, path: Path, subsets: Mapping[Path, Sequence[Utterance]]
    ) -> list[Utterance]:
        """A transcript's words for the subsets that it is about. What it lacks there is empty."""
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
            if len(lacking) < len(own):
                found += [replace(each, words=each.words or ()) for each in own]
            else:
                self.failures.append(str(path))
        return found

    def _read(self, corpus: Path, transcript: Path | None = None) -> list[Utterance]:
        inputs = read_input(corpus, transcript)
        self.files += inputs.files
        for error in inputs.errors:
            self._fail(error, transcript or corpus)
        utterances = []
        for passage in inputs.passages:
            channels = passages.join(passage)
            for each in channels:
                name = f"{each.id}-{each.channel}" if len(channels) > 1 else each.id
                utterances.append(replace(each, id=name, language=self.language or each.language))
        return utterances

    def _fail(self, error: InputError, path: Path) -> None:
        log.error("%s", error)
        self.failures.append(str(path))


def names_of(models: Sequence[str], files: Sequence[Path]) -> list[str]:
    """The names that models and files have in the tables, which must all differ."""
    paths = [Path(os.path.abspath(each)) for each in files]
    names = [Path(model).name for model in models]
    names += [path.name if path.is_dir() else path.stem for path in paths]
    given: dict[str, str] = {}
    for name, each in zip(names, [*models, *map(str, files)], strict=True):
        if name in given:
            raise InputError(f"{each}: would be called {name}, as {given[name]} is; rename one")
        given[name] = each
    return names
