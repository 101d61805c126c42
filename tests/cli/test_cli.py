"""The commands' contracts, on tiny random models."""

import json
import shutil

import pytest
import torch
from helpers import nearly, read_lines, write_lines

from asrconf.models.whisper.model import Whisper
from asrconf.scoring import encode


@pytest.fixture
def talk(tmp_path, sample):
    (tmp_path / "talk.txt").write_text(sample.text)
    return shutil.copy(sample.audio, tmp_path / "talk.ogg")


def test_uncalibrated_scorer_ranks_and_says_so(run, talk, tiny, tmp_path, sample):
    result = run(
        "flag", talk, "talk.txt", "--scorer", tiny["ctc"], "--budget", "10%", "-o", "a.jsonl"
    )
    assert "uncalibrated" in result.err
    assert "Flagged 2 of 25 words. The numbers are uncalibrated" in result.out
    (record,) = read_lines(tmp_path / "a.jsonl")
    assert (record["version"], record["id"], record["calibrated"]) == (1, "talk", False)
    assert [word["text"] for word in record["words"]] == sample.text.split()


def test_engine_confidence_survives_flagging_twice(run, talk, tiny, tmp_path):
    entries = [{"word": " The", "probability": 0.7}, {"word": " weather"}]
    (tmp_path / "talk.json").write_text(json.dumps({"segments": [{"words": entries}]}))
    run("flag", talk, "talk.json", "--scorer", tiny["ctc"], "-o", "a.jsonl")
    run("flag", "a.jsonl", "--scorer", tiny["ctc"], "-o", "b.jsonl")
    (record,) = read_lines(tmp_path / "b.jsonl")
    assert [word["scores"].get("engine:confidence") for word in record["words"]] == [0.7, None]


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.ctm"])
def test_our_own_confidence_is_no_evidence_the_second_time(run, talk, tiny, tmp_path, name):
    run("flag", talk, "talk.txt", "--scorer", tiny["ctc"], "-o", name)
    run("flag", talk, name, "--scorer", tiny["ctc"], "-o", "b.jsonl")
    scores = [word["scores"] for each in read_lines(tmp_path / "b.jsonl") for word in each["words"]]
    assert len(scores) == 25
    assert not any("engine:confidence" in each for each in scores)


def test_a_meeting_keeps_its_names_and_times(run, talk, tiny, tmp_path):
    content = "Host   0:00\nThe weather will turn cold.\n\nGuest   0:03\nExpect snow.\n"
    (tmp_path / "talk.txt").write_text(content)
    names = ["a.txt", "a.docx", "a.TextGrid", "a.html", "a.ctm", "a.jsonl"]
    options = ["--audio-track", "1", "--channel", "A", *(f"-o{name}" for name in names)]
    result = run("flag", talk, "talk.txt", "--scorer", tiny["ctc"], *options)
    assert result.status == 0
    assert "asrconf: talk.txt: text with names or times, 2 lines, 2 speakers\n" in result.err
    assert (tmp_path / "a.txt").read_text() == content
    assert "\ntalk A " in (tmp_path / "a.ctm").read_text()
    first = read_lines(tmp_path / "a.jsonl")[0]
    assert (first["speaker"], first["start"], first["audio"]) == ("Host", 0, f"{talk}#track=1")
    assert "is also an input" in run("convert", "a.jsonl", talk, "--to", "text").err


def test_text_cannot_steer_the_terminal(run, talk, tiny, tmp_path):
    (tmp_path / "talk.txt").write_text("the \x1b]0;title\x07 [red]weather")
    out = run("flag", talk, "talk.txt", "--scorer", tiny["ctc"], "--budget", "0").out
    assert "\ufffd]0;title\ufffd" in out
    assert "[red]weather" in out


def test_a_bad_item_does_not_stop_a_corpus(run, talk, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(encode, "BATCH_SECONDS", 3)
    (tmp_path / "wav.scp").write_text("r talk.ogg\ngone gone.ogg\n")
    (tmp_path / "segments").write_text("a r 0 2\nb gone 0 1\nc r 90 91\nd r 3 -1\ne r 1 2\n")
    (tmp_path / "text").write_text("a the weather\nb lost\nc late\nd expect snow\ne\n")
    result = run("flag", ".", "--scorer", tiny["whisper"], "-o", "out/a.jsonl")
    assert result.status == 3
    assert "b: gone.ogg: no such audio file" in result.err
    assert "c: talk.ogg: the span 90 to 91 s" in result.err
    records = read_lines(tmp_path / "out/a.jsonl")
    assert [(record["id"], len(record["words"])) for record in records] == [
        ("a", 2),
        ("d", 2),
        ("e", 0),
    ]
    assert records[1]["words"][0]["start"] >= 3


def test_commands_run_only_when_allowed(run, refused, talk, tiny, tmp_path):
    (tmp_path / "wav.scp").write_text("a touch ran; cat talk.ogg |\n")
    (tmp_path / "text").write_text("a the weather\n")
    assert "--allow-commands" in refused("flag", ".", "--scorer", tiny["ctc"])
    assert not (tmp_path / "ran").exists()
    assert (
        run("flag", ".", "--scorer", tiny["ctc"], "--allow-commands", "-o", "a.jsonl").status == 0
    )
    (tmp_path / "ran").unlink()
    assert run("flag", "a.jsonl", "--scorer", tiny["ctc"]).status == 1
    assert not (tmp_path / "ran").exists()


def test_score_encodes_a_clip_once_for_all_transcripts(run, talk, tiny, tmp_path, monkeypatch):
    calls, original = [], Whisper.encoder_states
    monkeypatch.setattr(
        Whisper, "encoder_states", lambda *given: calls.append(1) or original(*given)
    )
    for name, line in {"a": "the weather", "b": "the feather"}.items():
        write_lines(
            tmp_path / f"{name}.jsonl",
            [{"id": "x", "audio": "talk.ogg", "text": line, "language": "en"}],
        )
    run(
        "score", "a.jsonl", "b.jsonl", "-o", "c.jsonl", "-o", "d.jsonl", "--scorer", tiny["whisper"]
    )
    assert len(calls) == 1
    run("score", "b.jsonl", "-o", "e.jsonl", "--scorer", tiny["whisper"])
    assert read_lines(tmp_path / "c.jsonl") != nearly(read_lines(tmp_path / "d.jsonl"))
    assert read_lines(tmp_path / "d.jsonl") == nearly(read_lines(tmp_path / "e.jsonl"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.mp3"], "gone.mp3: no such file"),
        (["talk.ogg", "gone.txt"], "gone.txt: no such file"),
        (["talk.ogg", "empty.txt"], "empty.txt: holds no words"),
        (["empty.wav", "talk.txt"], "empty.wav: the file is empty"),
        (["talk.txt", "talk.txt"], "talk.txt: not readable as audio"),
        (["talk.ogg", "talk.ogg"], "talk.ogg: not text"),
        (["talk.ogg", "-o", "a.pdf"], "a.pdf: unknown output format"),
        (["talk.ogg", "talk.txt", "-o", "link.jsonl"], "link.jsonl: is also an input"),
        (["talk.ogg", "-o", "talk.txt/a.jsonl"], "cannot write"),
        (["talk.ogg", "--budget", "10"], "between 0 and 1"),
        (["talk.ogg", "--budget", "1%", "--threshold", "0.5"], "not both"),
        (["talk.ogg", "--scorer", "no such model"], "no such model: no such folder"),
        (["talk.ogg", "--device", "gpu"], "unknown device 'gpu'"),
        (["talk.ogg", "--language", "klingon"], "no scorer knows the language 'klingon'"),
    ],
)
def test_refused(refused, talk, tmp_path, sample, arguments, cause):
    (tmp_path / "empty.txt").write_text(" \n")
    (tmp_path / "empty.wav").touch()
    (tmp_path / "link.jsonl").symlink_to("talk.txt")
    assert cause in refused("flag", *arguments)
    assert (tmp_path / "talk.txt").read_text() == sample.text


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine with no GPU")
@pytest.mark.parametrize("family", ["ctc", "parakeet-ctc"])
@pytest.mark.parametrize("device", ["cuda", "cuda:1"])
def test_cuda_without_a_gpu(refused, talk, tiny, family, device):
    line = refused("flag", talk, "--scorer", tiny[family], "--device", device)
    assert f"--device {device}: " in line and "--device cpu" in line
