"""A source file and its translation, a sentence a line, and their word alignments."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrconf.errors import InputError
from asrconf.io.files import read_lines
from asrconf.io.formats import pharaoh
from asrconf.text import languages
from asrconf.transcript import Utterance, words_of


def read(source: Path, translation: Path | None) -> list[Utterance]:
    """An utterance a line, empty ones too, named by its number."""
    sources = [words_of(line) for _, line in read_lines(source)]
    if not any(sources):
        raise InputError(f"{source}: holds no words")
    utterances = [Utterance(str(number), source=words) for number, words in enumerate(sources, 1)]
    return with_words(utterances, source, translation) if translation else utterances


def with_words(utterances: Sequence[Utterance], origin: Path, path: Path) -> list[Utterance]:
    """The utterances, which came from `origin`, with the lines of a file as their words."""
    lines, sources = (
        [words_of(line) for _, line in read_lines(path)],
        [u.source for u in utterances],
    )
    # Editors add and drop blank lines at the end of a file.
    filled = [max(n for n, each in enumerate([1, *side]) if each) for side in (sources, lines)]
    if len(lines) != len(sources) and filled[0] != filled[1]:
        raise InputError(
            f"{path}: has {len(lines):,} lines, but {origin} has {len(sources):,}; "
            "they must match line by line"
        )
    return [replace(each, words=words) for each, words in zip(utterances, lines, strict=False)]


def detect_language(utterances: Sequence[Utterance]) -> str | None:
    """Detect one language for the whole translation, since a short line could be of several."""
    words = [word.text for each in utterances[:200] for word in each.words or ()]
    return languages.identify(words) if len(words) >= languages.FEWEST_TELLING else None


def add_links(
    utterances: list[Utterance], files: Sequence[Path], reversed_files: Sequence[Path]
) -> list[Utterance]:
    """Add the word alignments in Pharaoh files, each named after its file."""
    named = [(path, False) for path in files] + [(path, True) for path in reversed_files]
    taken = set()
    for path, reverse in named:
        if any(each.source is None or each.words is None for each in utterances):
            raise InputError(f"{path}: an alignment needs both the source and its translation")
        name = path.name.removesuffix(".txt").replace(":", "_")
        if name in taken:
            raise InputError(f"{path}: another alignment has the same name; rename one")
        taken.add(name)
        lines = [line for _, line in read_lines(path)]
        if len(lines) < len(utterances) or any(map(str.strip, lines[len(utterances) :])):
            raise InputError(f"{path}: has {len(lines):,} lines for {len(utterances):,} sentences")
        linked = []
        for number, (each, line) in enumerate(zip(utterances, lines, strict=False), 1):
            sizes = len(each.source or ()), len(each.words or ())
            links = pharaoh.parse(line, sizes, f"{path}:{number}", reverse)
            linked.append(replace(each, links={**each.links, name: links}))
        utterances = linked
    return utterances
