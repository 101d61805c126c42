import gzip
import json
from dataclasses import replace

import pytest
from helpers import words, write_lines
from hypothesis import given, settings
from hypothesis import strategies as st

from asrconf.errors import InputError
from asrconf.io import files, formats, textfile
from asrconf.transcript import Gap, Utterance, Word

TEXT = "Café au lait, s’il vous plaît.\nMerci.\n"


def read(tmp_path, content, name="talk.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return formats.read(path)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(tmp_path, encoding, end):
    utterances = read(tmp_path, TEXT.replace("\n", end).encode(encoding))
    assert [(u.id, u.text) for u in utterances] == [
        *zip(["talk-1", "talk-2"], TEXT.splitlines(), strict=True)
    ]


@pytest.mark.parametrize("line", ["[music] Hello", "{\\an8}Hello", "[1] Hello", "{laughs} Hi"])
def test_text_that_opens_like_json(tmp_path, line):
    assert read(tmp_path, line.encode())[0].text == line


def test_whisper_words_keep_what_they_have(tmp_path):
    entries = [
        {"word": " An", "start": 0, "end": 1, "probability": 0.9},
        {"word": " 1", "start": 1, "end": 2, "probability": 0.8},
        {"word": ",000", "start": 2, "end": 3, "probability": 0.4},
        {"word": " 2014", "probability": float("nan")},
    ]
    segments = [{"words": entries}, {"text": " No words.", "words": None}]
    assert words(read(tmp_path, {"segments": segments})) == [
        Word("An", 0, 1, 0.9),
        Word("1", 1, 2, 0.8),
        Word(",000", 2, 3, 0.4),
        Word("2014"),
        Word("No"),
        Word("words."),
    ]


def test_edited_text_wins_over_stale_words(tmp_path):
    entries = [{"word": word, "probability": 0.5} for word in (" the", " whether", " is")]
    found = words(read(tmp_path, {"segments": [{"text": "The weather is", "words": entries}]}))
    assert [(w.text, w.confidence) for w in found] == [("The", 0.5), ("weather", None), ("is", 0.5)]


def test_odd_values_warn(tmp_path, caplog):
    entry = {"word": "a", "start": 2, "end": 1, "probability": 95}
    assert words(read(tmp_path, {"segments": [{"words": [entry]}]})) == [Word("a", 2, 1)]
    assert "segment 1, word 1: ends at 1" in caplog.text
    assert "not a probability" in caplog.text


def test_real_whisper_files(shared):
    path = shared / "formats/whisper/audio.json"
    utterances = formats.read(path)
    assert len(found := words(utterances)) == 4129
    assert (
        " ".join(u.text for u in utterances).split() == json.loads(path.read_text())["text"].split()
    )
    assert all(None not in (word.start, word.confidence) for word in found)
    scored, bare = (
        shared / f"formats/faster-whisper/gossos{end}.json" for end in ("", "-no-words")
    )
    assert all(word.confidence for word in words(formats.read(scored)))
    assert {word.confidence for word in words(formats.read(bare))} == {None}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"segments": [\n{"text": "a"', r"talk.txt:\d:\d+: not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"%PDF-1.7\n\0", "is a PDF"),
        (b"\xd0\xcf\x11\xe0\0", "is an old or a locked Word or Excel file"),
        (b"850STL25.01\0", "is an EBU STL subtitle file"),
        (b'<?xml version="1.0"?>\n<Trans><Turn>Hi</Turn></Trans>', "is a Transcriber file"),
        (b'<?xml version="1.0"?>\n<talk>Hi</talk>', "whose root is <talk>"),
        (b"1\n0:01,0 --> 0:02,0\nHi\n\n2\n0:0x --> 0:04\n", "talk.txt:6: cannot read the times"),
        (b"a 1 0 1 x\na 1 1 1 y\na 1 2\n", "talk.txt:3: expected a recording"),
        (b'```json\n{"text": "Hi"}\n```', "remove that line"),
        (b"text,path\nHi, there,a.wav", "talk.txt:2: has 3 cells, and the header 2"),
        (gzip.compress(b"word\n" * 99)[:-9], "cannot be read"),
        ({"outcome": []}, "no known transcript format; it holds 'outcome'"),
        ({"segments": [{"text": "a", "start": "soon"}]}, "segment 1: 'start' is no number"),
        ({"version": 2, "id": "a"}, "upgrade asrconf"),
        (b'{"id": "a"}\n{"id": "a"}', "'a' appears twice"),
    ],
)
def test_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_size_limit(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(textfile, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read(tmp_path, pack(b"word\n" * 30))


KEYS = st.sampled_from(
    """segments words word text id start probability scores version audio results items channels
    alternatives result transcription tokens audio_filepath supervisions sources gaps""".split()
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


PIECES = [
    "0:01.5",
    " --> ",
    "\n",
    " ",
    "a",
    "1",
    ",",
    '"',
    "text",
    "path",
    "{ ",
    " / ",
    " }",
    "(a1)",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode)


@settings(max_examples=300)
@given(st.dictionaries(KEYS, VALUES) | st.binary() | TEXTS)
def test_any_file_is_read_or_refused_in_one_line(tmp_path, content):
    try:
        assert all(isinstance(u.text, str) for u in read(tmp_path, content))
    except InputError as error:
        assert "talk.txt" in str(error)
        assert "\n" not in str(error)


@given(st.text(), st.none() | st.floats(0, 1), st.floats(allow_nan=False, allow_infinity=False))
def test_native_round_trip(tmp_path, spelling, confidence, score):
    word = Word(spelling, 0.5, 1.25, confidence, True, {"m:posterior": score}, (spelling,), "loop")
    utterance = Utterance("a", (word,), "/no/a.wav", 0.0, 2.0, confidence, True, "s", "en")
    more = {"gaps": (Gap(1.5, 2, spelling, 1),), "channel": "B", "extras": {"a": [spelling]}}
    more["extras"]["long"] = 10**30 + 1
    utterances = [replace(utterance, **more), replace(utterance, id="b", words=None)]
    formats.write(tmp_path / "a.jsonl", utterances)
    assert formats.read(tmp_path / "a.jsonl") == utterances


def test_version_1_opens(tmp_path):
    word = {"text": "whether,", "start": 1.1, "end": 1.5, "confidence": 0.12, "flagged": True}
    word |= {"scores": {"m:posterior": -3.1}, "alternatives": ["weather"], "unknown": 1}
    record = {"version": 1, "id": "a1", "audio": "talk.mp3", "start": 0.0, "end": 4.2}
    path = write_lines(tmp_path / "a.jsonl", [record | {"confidence": 0.12, "words": [word]}])
    expected = Word("whether,", 1.1, 1.5, 0.12, True, {"m:posterior": -3.1}, ("weather",))
    assert formats.read(path) == [Utterance("a1", (expected,), "talk.mp3", 0, 4.2, 0.12)]


def test_failed_write_keeps_the_earlier_file(tmp_path):
    def chunks():
        yield "new"
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_text("old")
    with pytest.raises(InputError, match="No space left"):
        files.write_whole(tmp_path / "a", chunks())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]
