import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from helpers import read_lines, write_audio, write_lines

from asrconf import cli
from asrconf.research.steps import Steps

WRONG = "The whether will turn gold in the north tonight."


@pytest.fixture
def commands(run, monkeypatch):
    """Runs the steps in this process, which is quicker, and lists them."""
    called = []

    def step(self, command):
        called.append(command[4])
        monkeypatch.setattr("sys.argv", command[3:])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code

    monkeypatch.setattr(Steps, "_execute", step)
    return called


@pytest.fixture
def arguments(sample, tiny, tmp_path):
    (tmp_path / "test").mkdir()
    for name in "ab":
        shutil.copy(sample.audio, tmp_path / f"test/{name}.ogg")
        (tmp_path / f"test/{name}.txt").write_text(sample.text.replace(". ", ".\n"))
    (tmp_path / "engine.txt").write_text(f"a {WRONG}\nb {WRONG}\n")
    (tmp_path / "mine").symlink_to(tiny["parakeet-ctc"])
    given = ["--model", "mine/", "--transcript", "engine.txt", "--language", "en"]
    return ["cross-score", "test", *given, "--resamples", 10, "-o", "out"]


def cells():
    return json.loads(Path("out/matrix.json").read_text())["cells"]


def engine_cell():
    return next(c for c in cells() if (c["generator"], c["measure"]) == ("engine", "posterior"))


def test_a_failed_model_and_missing_ids_are_named_and_the_rest_is_written(run, arguments):
    Path("broken").mkdir()
    Path("engine.txt").write_text(f"a {WRONG}\n")
    result = run(*arguments, "--model", "broken", "--transcript", "absent.ctm")
    assert result.status == 3
    assert "engine.txt: no words for b" in result.err
    assert "broken: failed to transcribe" in result.err and "absent.ctm: no such" in result.err
    assert "the learned measures are left out" in result.err
    assert {cell["scorer"] for cell in cells()} - {"engine"} == {"mine"}
    cell = engine_cell()
    # Two words are wrong, and the second sentence and the second clip are dropped.
    assert (cell["subset"], cell["wrong"], cell["words"]) == ("test", 2, 9)
    assert cell["wer"] == pytest.approx((2 + 16 + 25) / 50)


def test_only_what_changed_is_done_again(run, arguments, commands, sample):
    result = run(*arguments, "--train", "test")
    assert result.status == 0 and "test: holds test clips" in result.err
    assert commands == ["transcribe", "fit", "score"]
    assert {"dec-auto-posterior", "enc-distance"} < {cell["measure"] for cell in cells()}
    assert engine_cell()["wrong"] == 4
    commands.clear()
    Path("engine.txt").write_text(f"a {WRONG}\nb The weather\n")
    assert run(*arguments, "--train", "test").status == 0
    assert commands == ["score"]
    assert engine_cell()["wrong"] == 2
    commands.clear()
    write_audio(Path("test/a.ogg"), sample.samples[::-1], "libopus")
    assert run(*arguments).status == 0
    assert commands == ["transcribe", "score"]


def test_the_manuals_measure_gets_a_table_and_one_that_fails_costs_no_other(
    run, arguments, commands, monkeypatch
):
    manual = (Path(__file__).parents[2] / "docs/research.md").read_text("utf-8")
    (example,) = re.findall(r"(?s)```python\n(.*?)```", manual)
    Path("ideas.py").write_text(f"{example}\ndef broken(trace):\n    return []\n")
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "ideas", raising=False)
    result = run(*arguments, "--measure=ideas:lead_over_entropy", "--measure=ideas:broken")
    assert result.status == 3 and "the measure broken failed on this clip" in result.err
    found = {cell["measure"]: cell for cell in cells() if cell["generator"] == "engine"}
    own = found["lead-over-entropy"]
    assert own["gain_in_ap"] == pytest.approx(own["ap"] - found["posterior"]["ap"])
    assert own["gain_in_ap_low"] is not None and own["gain_over"] == "mine"
    assert "## test: lead-over-entropy" in Path("out/matrix.md").read_text()
    assert "lead-over-entropy" in Path("out/curves.svg").read_text()


def test_any_score_added_to_a_file_is_tabulated(run, arguments, commands):
    assert run(*arguments, "--stop-after", "score").status == 0
    assert not Path("out/matrix.json").exists()
    clips = read_lines(Path("out/scored/mine/engine.jsonl"))
    for word in (word for clip in clips for word in clip["words"]):
        word["scores"]["oracle"] = float(word["text"] not in ("whether", "gold"))
    write_lines(Path("engine.jsonl"), clips)
    given = ["engine.jsonl", "--reference", "out/subsets/test.jsonl", "--resamples", 10]
    assert run("matrix", *given, "-o", "out").status == 0
    (cell,) = (cell for cell in cells() if cell["measure"] == "oracle")
    assert (cell["scorer"], cell["ap"], cell["gain_over"]) == ("given", 1, "mine")


def test_a_folder_of_transcripts_is_a_column(run, arguments, commands):
    Path("engine").mkdir()
    Path("engine/a.srt").write_text(f"1\n00:00:00,000 --> 00:00:03,000\n{WRONG}\n")
    arguments[arguments.index("engine.txt")] = "engine"
    result = run(*arguments)
    assert result.status == 0 and "engine: no words for b" in result.err
    assert (engine_cell()["wrong"], engine_cell()["words"]) == (2, 9)


def test_a_nemo_manifest_gives_its_predictions_and_takes_its_folders_name(
    run, arguments, commands, sample
):
    Path("engine").mkdir()
    records = [
        {"audio_filepath": f"../test/{name}.ogg", "text": sample.text, "pred_text": WRONG}
        for name in "ab"
    ]
    manifest = write_lines(Path("engine/manifest.json"), records)
    arguments[arguments.index("engine.txt")] = manifest
    assert run(*arguments).status == 0
    assert (engine_cell()["wrong"], engine_cell()["words"]) == (4, 18)


def test_commands_run_only_if_allowed(run, refused, arguments, commands, sample):
    Path("kaldi").mkdir()
    Path("kaldi/wav.scp").write_text("a cat test/a.ogg |\nb cat test/b.ogg |\n")
    Path("kaldi/text").write_text(f"a {sample.text}\nb {sample.text}\n")
    arguments[1] = "kaldi"
    assert "--allow-commands" in refused(*arguments)
    assert run(*arguments, "--allow-commands").status == 0
    assert engine_cell()["wrong"] == 4


def test_transcripts_among_the_references_are_refused(run, arguments):
    result = run(*arguments, "--transcript", "test")
    assert result.status == 1 and "could be taken for references" in result.err


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        (["--transcript", "mine.ctm"], "mine.ctm: would be called mine"),
        (["--ladder", "mine,yours"], "--ladder: yours is none of mine"),
        (["--resample", "speakers"], "a names no speaker"),
        (["--train", "test/a.ogg"], "has no reference transcripts"),
    ],
)
def test_bad_options_are_refused_before_any_work(refused, arguments, more, complaint):
    assert complaint in refused(*arguments, *more)
    assert not Path("out").exists()


def test_an_input_in_the_output_folder_is_not_overwritten(run, arguments):
    Path("out/transcripts").mkdir(parents=True)
    given = write_lines(Path("out/transcripts/old.jsonl"), [{"id": n, "text": "so"} for n in "ab"])
    before = given.read_bytes()
    result = run(*arguments, "--transcript", given)
    assert result.status == 1 and "old.jsonl: is also an input" in result.err
    assert given.read_bytes() == before
