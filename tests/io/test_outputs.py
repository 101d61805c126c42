"""Outputs never cost a user an input, an earlier result or a field."""

import gzip
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import read_lines, require, write_audio, write_lines

from asrconf.errors import InputError
from asrconf.io import files, formats
from asrconf.io.audio import RATE
from asrconf.pipeline import outputs
from asrconf.transcript import ENGINE_CONFIDENCE, Utterance, Word, words_of

CASES = Path(__file__).parent / "cases"
# Waits, half way through a file, for a signal.
WRITER = """
import sys, time
from asrconf import cli
from asrconf.io import formats

def write(utterances):
    yield "half"
    print(flush=True)
    time.sleep(60)

formats.WRITERS["text"] = formats.Writer(write, (".txt",))
cli.main()
"""


def clip(name, audio="a.wav", **more):
    return Utterance(name, words_of("hi"), audio, **more)


@pytest.fixture
def second(tmp_path):
    """A second of audio, in the folder where commands run."""
    return str(write_audio(tmp_path / "a.wav", np.zeros(RATE)))


def test_convert_says_what_it_read(run):
    result = run("convert", CASES / "subtitles/zoom.vtt", "a.srt")
    assert result.err == "asrconf: zoom.vtt: WebVTT, 4 cues, 2 speakers\n"
    assert "\nFirst Guest Speaker: Shall we" in Path("a.srt").read_text()


def test_files_that_an_input_refers_to_are_not_replaced(refused, tmp_path):
    recording = {"id": "r", "sources": [{"source": "r.wav"}]}
    write_lines(tmp_path / "recordings.jsonl", [recording])
    write_lines(tmp_path / "supervisions.jsonl", [{"id": "s", "recording_id": "r", "text": "hi"}])
    assert "is also an input" in refused("convert", "supervisions.jsonl", "recordings.jsonl")
    assert read_lines(tmp_path / "recordings.jsonl") == [recording]
    (tmp_path / "a.txt").write_text("hi")
    write_lines(tmp_path / "m.json", [{"audio_filepath": "a.wav", "text_filepath": "a.txt"}])
    assert "is also an input" in refused("convert", "m.json", "a.txt")


def test_every_output_is_tried(tmp_path):
    paths = [tmp_path / name for name in ("new/a.srt", "b.jsonl")]
    with pytest.raises(InputError, match="a.srt: needs times"):
        outputs.write_all(paths, [clip("a")])
    assert os.listdir(tmp_path) == ["b.jsonl"]


def test_permissions_stay(tmp_path):
    (tmp_path / "a.txt").touch(0o600)
    (tmp_path / "data").mkdir(0o700)
    outputs.write_all([tmp_path / "a.txt", tmp_path / "data"], [clip("a")])
    assert [(tmp_path / name).stat().st_mode & 0o777 for name in ("a.txt", "data")] == [
        0o600,
        0o700,
    ]


@pytest.mark.parametrize("output", ["kept", "kept.jsonl"])
def test_a_filter_that_keeps_nothing_leaves_the_earlier_result(run, refused, tmp_path, output):
    formats.write(tmp_path / "a.jsonl", [clip("a", confidence=0.5)])
    run("convert", "a.jsonl", output)
    assert "lower --min-confidence" in refused(
        "convert", "a.jsonl", output, "--min-confidence", "1"
    )
    assert "hi" in next(filter(Path.is_file, [Path(output), Path(output, "text")])).read_text()


@pytest.mark.parametrize("kill", [signal.SIGHUP, signal.SIGKILL])
def test_a_kill_leaves_nothing_by_the_next_run(tmp_path, kill):
    source, output = CASES / "text/teams.txt", tmp_path / "a.txt"
    command = [sys.executable, "-c", WRITER, "convert", source, output]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # even under nohup
    ) as process:
        process.stdout.readline()
        files.check_outputs([output], [])
        assert len(os.listdir(tmp_path)) == 1  # a running writer's file is left alone
        process.send_signal(kill)
    if kill == signal.SIGKILL:
        files.check_outputs([output], [])
    assert os.listdir(tmp_path) == []


def test_a_full_temporary_folder_is_named(tmp_path):
    audio = str(write_audio(tmp_path / "a.wav", np.zeros(80 * RATE), "pcm_s16le"))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        with pytest.raises(InputError, match=f"^{tempfile.gettempdir()}: .*set TMPDIR"):
            outputs.write(tmp_path / "a.html", [clip("a", audio)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_kaldi_ids_sort_as_their_speakers_and_segments_have_ends(tmp_path, second):
    lines = [clip("a", second, start=0, end=0.5, speaker="z"), clip("b", second, start=0.5)]
    outputs.write(tmp_path / "data", [lines[0], replace(lines[1], speaker="y")])
    assert (tmp_path / "data/utt2spk").read_text() == "y-b y\nz-a z\n"
    assert (tmp_path / "data/segments").read_text() == "y-b a 0.500 1.000\nz-a a 0.000 0.500\n"


@pytest.mark.parametrize("format", ["kaldi", "nemo", "lhotse", "huggingface"])
def test_untimed_lines_of_one_recording_are_no_corpus(tmp_path, second, format):
    with pytest.raises(InputError, match="needs times for the lines"):
        outputs.write(tmp_path / "out", [clip("a", second), clip("b", second)], format=format)


def test_nist_names_that_would_clash_are_refused(tmp_path):
    twins = [clip(name, f"{name[0]}/1.wav", start=0, end=1) for name in ("x y", "x_y")]
    with pytest.raises(InputError, match="would both be x_y"):
        formats.write(tmp_path / "a.trn", twins)
    with pytest.raises(InputError, match="would both be called 1"):
        formats.write(tmp_path / "a.ctm", [twins[0], replace(twins[1], audio="y/1.wav")])


def test_sclite_takes_a_chosen_channel_and_finds_speakers(run, tmp_path):
    require(shutil.which("sctk"), "needs Debian's sctk")
    (tmp_path / "talk.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nSow beans.\n")
    (tmp_path / "talk.stm").write_text("talk A host 0 3 sow beans\n")
    run("convert", "talk.srt", "talk.ctm", "--channel", "A")
    run("convert", "talk.srt", "talk.trn")
    for files_given, speaker in [
        ("-r talk.stm stm -h talk.ctm ctm", "host"),
        ("-r talk.trn trn -h talk.trn trn -i spu_id", "talk"),
    ]:
        command = f"sctk sclite {files_given} -o sum stdout".split()
        result = subprocess.run(command, capture_output=True, text=True, check=True)
        assert result.stderr == ""
        assert any(speaker in line and "100.0" in line for line in result.stdout.splitlines())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.stm", ';; LABEL "F" "Female" ""\nr A s 0.000 1.000 <O,F> (uh) th- %hm { a / @ }\n'),
        ("a.trn", "(uh) th- (4t0c0201)\n"),
        ("a.vtt", "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\ncaf&eacute;&nbsp;au lait\n\n"),
    ],
)
def test_a_file_comes_back_as_it_was(run, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    run("convert", name, "b.jsonl")
    run("convert", "b.jsonl", f"c{name}")
    assert (tmp_path / f"c{name}").read_text() == content


def test_a_flag_nests_inside_other_tags(tmp_path):
    line = Utterance("a", (Word("<i>gold</i>,", flagged=True),), start=0, end=1)
    formats.write(tmp_path / "a.srt", [line])
    assert "\n<i><u>gold</u></i>,\n" in (tmp_path / "a.srt").read_text()


def test_nemo_gets_a_duration_and_a_language(run, tmp_path, second):
    (tmp_path / "a.tsv").write_text("path\tsentence\tlocale\na.wav\thi\ten\n")
    run("convert", "a.tsv", "a.manifest.json")
    (line,) = read_lines(tmp_path / "a.manifest.json")
    assert (line["duration"], line["lang"]) == (1, "en")


def test_lhotse_cuts_come_back_as_they_were(run):
    run("convert", source := CASES / "manifests/lhotse-cuts.jsonl", "a.jsonl")
    run("convert", "a.jsonl", "cuts.jsonl.gz", "--to", "lhotse")
    assert [json.loads(gzip.decompress(Path("cuts.jsonl.gz").read_bytes()))] == read_lines(source)


def test_a_listings_own_fields_reach_each_kind_of_listing(run, tmp_path, second):
    (tmp_path / "a.csv").write_text("path,sentence,accent\na.wav,hi,northern\n")
    run("convert", "a.csv", "sub/metadata.jsonl", "--to", "huggingface")
    (line,) = read_lines(tmp_path / "sub/metadata.jsonl")
    assert (line["sentence"], line["accent"]) == ("hi", "northern")
    assert line["file_name"] == "metadata.audio/000001.wav"  # datasets refuses "../a.wav"
    run("convert", "sub/metadata.jsonl", "b.csv")
    run("convert", "b.csv", "c.jsonl")
    assert read_lines(tmp_path / "c.jsonl")[0]["accent"] == "northern"


def test_own_fields_do_not_disguise_the_native_file(tmp_path):
    theirs = {"recording_id": "r", "segments": 3, "words": "many", "long": 10**30 + 1}
    formats.write(tmp_path / "a.jsonl", lines := [clip(n, extras={"fields": theirs}) for n in "ab"])
    assert formats.read(tmp_path / "a.jsonl") == lines


def test_to_picks_among_the_outputs_by_suffix(tmp_path, second):
    outputs.write_all([tmp_path / "a.jsonl", tmp_path / "a.txt"], [clip("a", second)], to="lhotse")
    assert read_lines(tmp_path / "a.jsonl")[0]["type"] == "MonoCut"
    assert (tmp_path / "a.txt").read_text() == "hi\n"
    with pytest.raises(InputError, match="--to lhotse: no output"):
        outputs.check([tmp_path / "a.srt", tmp_path / "a.txt"], [], "lhotse")


@pytest.mark.parametrize("name", ["long", "short"])
def test_a_textgrid_keeps_its_speakers_times_and_other_tiers(tmp_path, name):
    from praatio import textgrid

    source = CASES / f"annotation/{name}.TextGrid"
    formats.write(path := tmp_path / source.name, formats.read(source))
    assert formats.read(path) == formats.read(source)
    before, after = (textgrid.openTextgrid(each, False) for each in (source, path))
    for tier in before.tiers:
        spans = [entry[:2] for entry in tier.entries]
        assert [entry[:2] for entry in after.getTier(tier.name).entries] == spans


def test_words_that_are_not_spoken_are_marked(tmp_path):
    formats.write(tmp_path / "a.jsonl", [Utterance("a", words_of("[soft music] hi - there"))])
    marks = [word.get("spoken") for word in read_lines(tmp_path / "a.jsonl")[0]["words"]]
    assert marks == [False, False, None, False, None]


@pytest.mark.parametrize("name", ["a.ctm", "a.csv", "a.json"])
@pytest.mark.parametrize("calibrated", [True, False, None])
def test_our_confidence_is_not_taken_for_an_engines(tmp_path, name, calibrated):
    word = Word("whether", 0, 1, 0.17, scores={ENGINE_CONFIDENCE: 0.9})
    formats.write(tmp_path / name, [Utterance("a", (word,), calibrated=calibrated, channel="B")])
    (back,) = formats.read(tmp_path / name)
    assert back.calibrated is calibrated
    assert back.words[0].scores == ({} if name == "a.ctm" else word.scores)
    assert back.channel == (None if name == "a.json" else "B")
