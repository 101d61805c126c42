"""What holds for every reader: it knows its own files, and survives any damage to them."""

import contextlib
import io
import json
import random
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.io.textfile import TextFile
from asrconf.transcript import Word

CASES = Path(__file__).parents[1] / "cases"
FILES = {
    "docx": "text/teams.docx",
    "textgrid": "annotation/long.TextGrid",
    "elan": "annotation/talk.eaf",
    "chat": "annotation/talk.cha",
    "ttml": "subtitles/talk.ttml",
    "ass": "subtitles/talk.ass",
    "vtt": "subtitles/youtube-rolling.vtt",
    "srt": "subtitles/whisper-highlight.srt",
    "sbv": "subtitles/talk.sbv",
    "lrc": "subtitles/talk.lrc",
    "table": "tables/multi-line-cell-commas.csv",
    "ljspeech": "folders/ljspeech/metadata.csv",
    "audacity": "annotation/audacity-labels.txt",
    "turns": "text/teams-copied.txt",
    "text": "text/paragraphs.txt",
    "lhotse": "manifests/lhotse-cuts.jsonl",
    "label-studio": "annotation/label-studio.json",
    "huggingface": "folders/hf-jsonl/metadata.jsonl",
    "azure": "engines/azure-batch.json",
    "elevenlabs": "engines/elevenlabs.json",
    "assemblyai": "engines/assemblyai-words-only.json",
    "speechmatics": "engines/speechmatics.json",
    "ibm": "engines/ibm-watson.json",
    "google": "engines/google-v2-batch.json",
    "rev": "engines/rev-ai.json",
    "transformers": "engines/hf-chunks.json",
    "native": "manifests/own-fields.jsonl",
}
FILES |= {
    name: f"../formats/cases/{path}"
    for name, path in {
        "xlsx": "tables/turns.xlsx",
        "rtf": "text/timecodes.rtf",
        "json3": "subtitles/youtube.json3",
        "srv3": "subtitles/youtube.srv3",
        "html": "text/podcast.html",
        "scc": "subtitles/pop-on.scc",
    }.items()
}
ENTRY = '{"word": "hi", "start": 1, "end": 2}'
SAMPLES = {name: (CASES / path).read_bytes() for name, path in FILES.items()} | {
    name: content.encode()
    for name, content in {
        "whisper.cpp": '{"transcription": [{"offsets": {"from": 0, "to": 9}, "text": " hi", '
        '"tokens": [{"text": " hi", "p": 0.5}]}]}',
        "ctm": "r A 1.0 0.5 one 0.9\nr A 2.0 0.5 two 0.8\n",
        "stm": "r A s 1.0 2.0 <o> one { a / @ } (uh)\n",
        "trn": "one two (s_1)\nthree (s_2)\n",
        "nemo": '{"audio_filepath": "a.wav", "offset": 1, "duration": 2, "text": "hi"}',
        "deepgram": '{"results": {"channels": [{"alternatives": [{"words": [' + ENTRY + "]}]}]}}",
        "amazon": '{"results": {"items": [{"start_time": "1", '
        '"alternatives": [{"content": "a"}]}]}}',
        "trint": '{"words": [{"time": 1000, "duration": 300, "value": "hi"}]}',
        "vosk": f'{{"result": [{ENTRY}], "text": "hi"}}',
        "whisper": f'{{"segments": [{{"text": " hi", "words": [{ENTRY}]}}]}}',
    }.items()
}
ATTEMPTS = 100
PIECES = [*'\n\t ,:."<>[]{}|-0é\\', "-->", "1e999", "9" * 400, "-1", "nan", "²", "0:01", "\ud800"]
VALUES = [None, True, -1, 1e308, 10**400, "", "x", "\n", [], [None], [[]], [{}], {}, {"a": None}]


@pytest.mark.parametrize("format", formats.READERS)
def test_a_reader_knows_its_files_by_content(tmp_path, format):
    (path := tmp_path / "talk").write_bytes(SAMPLES[format])
    found, utterances = formats.load(TextFile(path))
    assert found == format
    assert utterances[0].words
    assert utterances == formats.read(path, format)


def repacked(content, change):
    """An archive with a change to its main part."""
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(new := io.BytesIO(), "w") as copy,
    ):
        for name in old.namelist():
            is_main = name.endswith(("document.xml", "sheet1.xml"))
            copy.writestr(name, change(old.read(name)) if is_main else old.read(name))
    return new.getvalue()


def with_strays(format, content):
    """Copies of a file, each with the word "zebra" in another place where speech could stand."""
    line = "Zebra crossing"
    if format == "docx":
        for style in ("", "<w:rPr><w:vanish/></w:rPr>"):
            more = f"<w:body><w:p><w:r>{style}<w:t>{line}</w:t></w:r></w:p>".encode()
            yield repacked(content, lambda xml, more=more: xml.replace(b"<w:body>", more))
    elif format == "xlsx":
        yield repacked(content, lambda xml: xml.replace(b">Host<", f">{line}<".encode()))
    elif format == "elan":
        value = f"<ALIGNABLE_ANNOTATION><ANNOTATION_VALUE>{line}</ANNOTATION_VALUE>"
        tier = f'<TIER TIER_ID="notes">{value}</ALIGNABLE_ANNOTATION></TIER><TIER '
        yield content.replace(b"<TIER ", tier.encode(), 1)
    elif format == "textgrid":
        more = re.sub(
            rb"size = (\d)", lambda size: b"size = %d" % (int(size[1]) + 1), content, count=1
        )
        yield more + f'\n"IntervalTier"\n"notes"\n0\n9\n1\n0\n1\n"{line}"\n'.encode()
    elif content.lstrip()[:1] in b"[{" and format not in ("ass", "lrc", "rtf"):
        yield content.replace(b"{", b'{"more": [{"text": "%s"}], ' % line.encode(), 1)
    else:
        lines = content.rstrip().splitlines(keepends=True)
        for row in range(1, max(len(lines), 2)):
            above, below = b"".join(lines[:row]).rstrip(b"\n"), b"".join(lines[row:])
            # There it would be a cue's name, or a part of a tag or of the head.
            is_name = format == "vtt" and b"-->" in lines[row]
            if not is_name and not (format == "ttml" and b"<body" in below):
                yield b"\n".join([above, line.encode(), below])


@pytest.mark.parametrize("format", formats.READERS)
def test_no_text_vanishes_unseen(tmp_path, format):
    (path := tmp_path / "talk").write_bytes(SAMPLES[format])
    before = formats.examine(TextFile(path), format).left_out
    unseen, copies = [], [*with_strays(format, SAMPLES[format])]
    for content in copies:
        path.write_bytes(content)
        try:
            found = formats.examine(TextFile(path), format)
        except InputError:
            continue
        kept = [
            (u.text, u.speaker, u.extras.get("fields"), u.extras.get("nemo"))
            for u in found.utterances
        ]
        kept += [u.extras.get("lhotse") for u in found.utterances]
        is_counted = found.left_out and found.left_out.count > (before.count if before else 0)
        unseen += [] if is_counted or "Zebra" in str(kept) else [content]
    assert copies
    assert not unseen


def damaged(content, chance):
    if content[:2] == b"PK" and chance.random() < 0.5:
        return repacked(content, lambda xml: damaged(xml, chance))
    if content[:2] == b"PK":
        place = chance.randrange(len(content))
        return content[:place] + chance.randbytes(1) + content[place + 1 :]
    if content[:1] in b"[{" and chance.random() < 0.7:
        try:
            return json.dumps(swapped(json.loads(content), chance)).encode()
        except ValueError:
            pass
    tokens = re.findall(r"\w+|\W", content.decode())
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(tokens) + 1)
        tokens[place : place + chance.choice([0, 1, 1, 9])] = chance.choices(
            PIECES, k=chance.randrange(2)
        )
    return "".join(tokens).encode(errors="replace")


def swapped(value, chance):
    """The JSON with one value, at any depth, of another kind."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(VALUES)
    key = chance.choice([*value] if isinstance(value, dict) else range(len(value)))
    value[key] = swapped(value[key], chance)
    return value


@pytest.mark.parametrize("format", formats.READERS)
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path, format):
    chance, path = random.Random(0), tmp_path / "talk"
    for attempt in range(ATTEMPTS):
        path.write_bytes(damaged(SAMPLES[format], chance))
        try:
            utterances = formats.read(path, format if attempt % 2 else None)
        except InputError as error:
            assert str(error).startswith(str(tmp_path))
            assert "\n" not in str(error)
        else:
            corrected = [replace(u, words=(*(u.words or ())[1:], Word("é"))) for u in utterances]
            if format in formats.WRITERS and formats.WRITERS[format].patches:
                with contextlib.suppress(InputError):  # of a cue with no times
                    formats.write(tmp_path / "copy", corrected, format)
            formats.write(tmp_path / "a.jsonl", utterances)
            assert len(formats.read(tmp_path / "a.jsonl")) == len(utterances)


@pytest.mark.parametrize("format", formats.READERS)
def test_another_formats_file_is_read_or_refused(tmp_path, format):
    for content in [b"", *SAMPLES.values()]:
        (tmp_path / "talk").write_bytes(content)
        try:
            assert all(each.id for each in formats.read(tmp_path / "talk", format))
        except InputError as error:
            assert str(error).startswith(str(tmp_path))
