"""The page's editing state and exports, in Node.js with no browser."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from review.samples import SCRIPTS, node, written

from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.review import content
from asrconf.transcript import Change, Correction, Gap, Utterance, Word

CASES = Path(__file__).parents[1] / "io/cases"
AWKWARD = Path(__file__).parents[1] / "io/formats/cases"
KINDS = ("annotation", "engines", "subtitles", "text")
VOICES = """WEBVTT

00:00:01.000 --> 00:00:02.000
<v Host>We <i>sow
the beans</i>, caf&eacute;&nbsp;style.</v>

NOTE check this

00:00:12.000 --> 00:00:13.000 align:start
<v.loud Second Guest>我们种豆子。 Do we?
"""


@pytest.mark.parametrize("path", sorted(SCRIPTS.glob("*.test.js")), ids=lambda path: path.name)
def test_the_editing_state(path):
    node(path)


@pytest.fixture(scope="module")
def transcripts(tmp_path_factory):
    """A transcript of each format that users bring."""
    paths = [path for kind in KINDS for path in sorted((CASES / kind).iterdir())]
    paths += sorted(AWKWARD.glob("subtitles/*")) + sorted(AWKWARD.glob("text/*"))
    paths.append(CASES / "tables/whisper-cpp-speakers.csv")
    paths.append(voices := tmp_path_factory.mktemp("cases") / "voices.vtt")
    voices.write_text(VOICES, encoding="utf-8")
    formats.write(agents := voices.with_name("agents.ttml"), formats.read(voices))
    paths.append(agents)
    return {path.name: formats.read(path) for path in paths}


def reviewed(transcripts, decisions, title=""):
    pages = [content.describe(each, [], [None] * len(each)) for each in transcripts]
    script = SCRIPTS / "random-review.js"
    return json.loads(node(script, str(decisions), title, stdin=json.dumps(pages)))


def with_doubts(utterance):
    """The utterance with flags, gaps at both ends, and a word that `fix` replaced by one."""
    words = [replace(w, flagged=True, alternatives=("other",)) for w in utterance.words or ()]
    if len(words) < 3:
        return utterance
    start, end = utterance.start or 0, utterance.end or 0
    gaps = (Gap(max(start - 3, 0), start, "so then", 0), Gap(end, end + 9, "and so on", len(words)))
    change = Change(1, 1, (words[1], words.pop(2)), 0.9)
    words[1] = Word("fixed", words[1].start, words[1].end)
    return replace(utterance, words=tuple(words), gaps=gaps, changes=(change,))


def test_with_no_decisions_the_exports_are_the_transcript(transcripts, tmp_path):
    exports = reviewed(transcripts.values(), 0)
    for (name, utterances), files in zip(transcripts.items(), exports, strict=True):
        for suffix in files.keys() - {"jsonl"}:
            assert files[suffix] == written(utterances, tmp_path / f"a.{suffix}"), name
        if "srt" not in files:
            with pytest.raises(InputError, match="needs times"):
                written(utterances, tmp_path / "a.srt")


@pytest.mark.parametrize("decisions", [0, 3, 12, 40])
def test_converting_the_native_export_gives_the_other_exports(transcripts, tmp_path, decisions):
    doubted = [[*map(with_doubts, utterances)] for utterances in transcripts.values()]
    for name, files in zip(transcripts, reviewed(doubted, decisions), strict=True):
        (tmp_path / "a.jsonl").write_text(files.pop("jsonl"), encoding="utf-8")
        corrected = formats.read(tmp_path / "a.jsonl")
        for suffix, text in files.items():
            assert text == written(corrected, tmp_path / f"b.{suffix}"), name
            assert "<u>" not in text
        for line in corrected:
            fixed = [line.words[change.before].text for change in line.changes]
            assert all("fixed" in text for text in fixed), name


def test_new_names_reach_every_format_that_had_the_old_ones(transcripts, tmp_path):
    suffixes = (".txt", ".vtt", ".ass", ".ssa", ".ttml", ".TextGrid", ".csv")
    named = {k: v for k, v in transcripts.items() if k.endswith(suffixes) and v[0].speaker}
    for name, files in zip(named, reviewed(named.values(), 0, "Dr "), strict=True):
        (tmp_path / "a.jsonl").write_text(files["jsonl"], encoding="utf-8")
        format = "csv-listing" if name.endswith(".csv") else None
        formats.write(tmp_path / name, formats.read(tmp_path / "a.jsonl"), format)
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert all(f"Dr {each.speaker}" in text for each in named[name]), name


@pytest.mark.parametrize("decisions", [0, 1, 2, 3])
def test_an_export_keeps_the_proposals_that_nobody_decided_on(tmp_path, decisions):
    spellings = "so then the leather will turn very gold in the north tonight".split()
    words = tuple(Word(w, n, n + 1, 0.9, scores={"a:b": 1.0}) for n, w in enumerate(spellings))
    proposals = (
        Correction(3, 4, "weather", 3, 1, {}, 0.9),
        Correction(7, 8, "cold", 7, 1, {}, 0.9),
    )
    line = Utterance("a", words, calibrated=True, corrections=proposals)
    kept = set()
    for files in reviewed([[line]] * 20, decisions):
        (tmp_path / "a.jsonl").write_text(files["jsonl"], encoding="utf-8")
        exported = formats.read(tmp_path / "a.jsonl")
        pairs = [(u.words[each.before], each.text) for u in exported for each in u.corrections]
        assert all(word.confidence == 0.9 for word, _ in pairs)
        kept |= {(word.text, text) for word, text in pairs}
    assert kept == {("leather", "weather"), ("gold", "cold")}
