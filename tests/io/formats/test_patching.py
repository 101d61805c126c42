"""A file that is written back has its corrections, and is otherwise the same to the byte."""

import random
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from asrconf import text
from asrconf.io import formats
from asrconf.io.formats.subtitles.cues import TAG
from asrconf.io.textfile import TextFile
from asrconf.transcript import Word

FOLDERS = Path(__file__).parent / "cases", Path(__file__).parents[1] / "cases"
PATHS = sorted(
    path
    for folder in FOLDERS
    for kind in ("subtitles", "text", "tables", "encodings")
    for path in folder.glob(f"{kind}/*")
    if path.suffix not in (".scc", ".rtf", ".html")
    and path.name not in ("clock-comma-unquoted.csv", "common-voice-line-break.tsv")
)
ARCHIVES = (".docx", ".xlsx")
ROUNDS = 6
every_file = pytest.mark.parametrize("original", PATHS, ids=lambda path: path.name)


def test_every_patched_format_has_a_sample():
    patched = {name for writer in formats.WRITERS.values() for name in writer.patches}
    assert {formats.examine(TextFile(path)).format for path in PATHS} == patched


def copies(original, folder):
    """The file as it is, and as other programs would save it."""
    contents = [original.read_bytes()]
    if original.suffix not in ARCHIVES:
        plain = TextFile(original).text()
        contents += [plain.replace("\n", "\r\n").encode("utf-8-sig")]
        contents += [plain.rstrip("\n").replace("\n", "\r").encode("utf-16")]
    for content in contents:
        (path := folder / original.name).write_bytes(content)
        yield path


def written(source, utterances):
    formats.write(path := source.with_stem("copy"), utterances)
    return path


def characters(path, encoding):
    """All that a text file holds, line ends and byte order mark included."""
    return path.read_bytes().decode({"utf-8-sig": "utf-8"}.get(encoding.lower(), encoding))


def spellings(utterances):
    lines = ([re.sub(TAG, "", word.text) for word in each.words] for each in utterances)
    return [[*filter(None, line)] for line in lines]


def corrected(utterances, chance, kinds):
    """The utterances with random corrections, and each new word with the text that it replaced."""
    found, undone, deleted = [], {}, []
    for each in utterances:
        words, was_changed = [], False
        for index, word in enumerate(each.words):
            before, core, after = text.peel(word.text)
            is_plain = core.isascii() and core.isalpha() and "*" not in after
            kind = chance.choice([*kinds, None, None]) if is_plain and not was_changed else None
            new = f"zq{len(undone)}x"
            if kind == "replace":
                words.append(replace(word, text=before + new + after))
                undone[new] = core
            elif kind == "insert" and not after:
                words += [word, Word(new)]
                undone[f" {new}"] = ""
            elif kind == "delete" and word.text == core and 0 < index < len(each.words) - 1:
                deleted.append(core)
            else:
                words.append(word)
            was_changed = kind is not None
        found.append(replace(each, words=tuple(words)))
    return found, undone, deleted


@every_file
def test_with_no_change_the_bytes_are_the_same(original, tmp_path):
    for source in copies(original, tmp_path):
        formats.write(native := tmp_path / "a.jsonl", formats.read(source))
        assert written(source, formats.read(native)).read_bytes() == source.read_bytes()


@every_file
def test_corrections_are_read_back_and_change_nothing_else(original, tmp_path):
    chance = random.Random(original.name)
    for source in copies(original, tmp_path):
        old = formats.read(source)
        for kinds in [["replace", "insert"], ["replace", "insert", "delete"]] * (ROUNDS // 2):
            new, undone, deleted = corrected(old, chance, kinds)
            again = formats.read(copy := written(source, new))
            assert spellings(again) == spellings(new)
            assert [(u.start, u.end, u.speaker) for u in again] == [
                (u.start, u.end, u.speaker) for u in old
            ]
            if source.suffix in ARCHIVES:
                assert len(changed_parts(source, copy)) <= 2
                continue
            was, now = (characters(path, TextFile(source).encoding) for path in (source, copy))
            for word, core in undone.items():
                now = now.replace(word, core)
            if deleted:
                was, now = (without(deleted, each) for each in (was, now))
            assert now == was


def without(words, content):
    """The content less these words, all spaces, and the tags that are then around nothing."""
    content = re.sub(rf"\b(?:{'|'.join(words)})\b|[ \xa0]|&nbsp;|\\h", "", content)
    return re.sub(r"<(u|span)[^<>]*></\1>", "", content)


def changed_parts(one, other):
    with zipfile.ZipFile(one) as old, zipfile.ZipFile(other) as new:
        assert new.namelist() == old.namelist()
        return [name for name in old.namelist() if new.read(name) != old.read(name)]


@every_file
def test_new_times_change_only_digits(original, tmp_path):
    for source in copies(original, tmp_path):
        old = formats.read(source)
        new = [
            u if u.start is None else replace(u, start=u.start + 2, end=u.end and u.end + 2)
            for u in old
        ]
        again = formats.read(copy := written(source, new))
        assert spellings(again) == spellings(old)
        for key in ("start", "end"):
            times = [[getattr(u, key) for u in each] for each in (again, new)]
            assert times[0] == pytest.approx(times[1], abs=0.021)
        if source.suffix not in ARCHIVES:
            was, now = (characters(path, TextFile(source).encoding) for path in (source, copy))
            assert re.sub(r"\d+", "0", now) == re.sub(r"\d+", "0", was)


@every_file
def test_a_renamed_speaker_has_the_new_name_everywhere(original, tmp_path):
    source = next(copies(original, tmp_path))
    old = formats.read(source)
    names = {
        name: f"Speaker {chr(80 + index)}"
        for index, name in enumerate(dict.fromkeys(u.speaker for u in old if u.speaker))
    }
    new = [replace(u, speaker=names.get(u.speaker)) for u in old]
    again = formats.read(written(source, new))
    assert [u.speaker for u in again] == [u.speaker for u in new]
    assert spellings(again) == spellings(old)


def restructured(utterances, chance):
    """The utterances after one is split, joined to the next, left out or given to somebody else."""
    found, index = [*utterances], chance.randrange(len(utterances))
    one, following = found[index], found[index + 1 : index + 2]
    kind = chance.choice(["split", "join", "leave out", "give"])
    if kind == "split" and len(one.words) > 3:
        middle = None if one.end is None else round((one.start + one.end) / 2)
        second = replace(one, id="new", words=one.words[2:], start=middle)
        found[index : index + 1] = [replace(one, words=one.words[:2], end=middle), second]
    elif kind == "join" and following:
        words = (*one.words, *(Word(re.sub(TAG, "", w.text)) for w in following[0].words))
        found[index : index + 2] = [replace(one, words=words, end=following[0].end)]
    elif kind == "leave out" and len(found) > 2:
        del found[index]
    elif kind == "give" and one.speaker:
        found[index] = replace(
            one, speaker=chance.choice([u.speaker or one.speaker for u in found])
        )
    return found


@every_file
def test_a_new_structure_is_read_back(original, tmp_path):
    chance, source = random.Random(original.name), next(copies(original, tmp_path))
    found = formats.examine(TextFile(source))
    for _ in range(3 * ROUNDS):
        new = restructured(found.utterances, chance)
        again = formats.read(written(source, new), found.format)
        said = [
            [(word, u.speaker) for u, line in zip(x, spellings(x), strict=True) for word in line]
            for x in (again, new)
        ]
        if original.name == "bilingual.srt":  # where a translation stays, whatever else goes
            assert len(re.findall("[。？]", source.with_stem("copy").read_text("utf-8"))) == 3
            if len(new) < len(found.utterances):
                continue
        assert said[0] == said[1]
