"""What each release stored keeps opening, and keeps its meaning."""

import json
import shutil
import statistics
from pathlib import Path

import pytest
from helpers import flagged, nearly, read_lines

import asrconf
from asrconf.calibration.calibrator import Calibrator

HERE = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/result.jsonl"))
MISTAKES = ["whether", "gold", "rice"]


@pytest.fixture
def folder(release, tmp_path):
    """A release's files, which are also copied to the folder in which commands run."""
    shutil.copytree(HERE / release, tmp_path, dirs_exist_ok=True)
    return HERE / release


def stored_words(path):
    return [word for record in read_lines(path) for word in record["words"]]


def flag_as_stored(run, stored, *options):
    """The sample's words, scored again by the scorers that a stored result names."""
    names = stored_words(stored)[0]["scores"]
    scorers = [name.removesuffix(":posterior") for name in names if name.endswith(":posterior")]
    named = [part for scorer in scorers for part in ("--scorer", scorer)]
    result = run("flag", "forecast.ogg", "forecast.txt", *named, *options, "-o", "new.jsonl")
    assert result.status == 0, result.err
    return zip(stored_words(Path("new.jsonl")), stored_words(stored), strict=True)


@pytest.mark.parametrize(
    ("release", "name"), [(path.parent.name, path.name) for path in sorted(HERE.glob("*/*.jsonl"))]
)
def test_a_result_opens_whole(run, folder, name):
    assert run("convert", name, "new.jsonl").status == 0
    for new, old in zip(read_lines(Path("new.jsonl")), read_lines(folder / name), strict=True):
        # The page writes empty lists that Python leaves out, and a listing may have bare text.
        kept = {key: value for key, value in old.items() if value != [] and key != "text"}
        assert {key: new[key] for key in kept} == kept


@pytest.mark.parametrize("release", RELEASES)
def test_a_calibrator_opens_whole_and_judges_stored_scores(run, folder):
    Calibrator.load(folder / "calibrator.json").save(Path("new.json"))
    assert (
        Calibrator.load(Path("new.json")).scorers
        == json.loads((folder / "calibrator.json").read_text())["scorers"]
    )
    threshold = ("--threshold", "0.4")
    for name in ("calibrator", "new"):
        run("convert", "result.jsonl", f"{name}.jsonl", "--calibrator", f"{name}.json", *threshold)
    assert flagged(asrconf.read("calibrator.jsonl")) == MISTAKES
    assert read_lines(Path("new.jsonl")) == read_lines(Path("calibrator.jsonl"))


@pytest.mark.parametrize(
    ("release", "name"), [("ec9f888", "result.jsonl"), ("edc1cbc", "calibrated.jsonl")]
)
def test_a_calibrator_gives_the_numbers_that_it_gave(run, folder, name):
    def numbers(path):
        return [
            [[word["confidence"] for word in record["words"]], record.get("expected_errors")]
            + [each.get("probability") for each in record.get("corrections", ())]
            for record in read_lines(Path(path))
        ]

    run("convert", "result.jsonl", "new.jsonl", "--calibrator", "calibrator.json")
    assert numbers("new.jsonl") == nearly(numbers(name))


@pytest.mark.parametrize("release", ["ec9f888"])
def test_scores_and_confidences_keep_their_meaning(run, folder):
    for new, old in flag_as_stored(run, folder / "float32.jsonl", "--float32"):
        scores = {name: new["scores"][name] for name in old["scores"]}
        assert scores == pytest.approx(old["scores"], rel=0.01, abs=0.01), old["text"]
        assert new["confidence"] == pytest.approx(old["confidence"], abs=0.005)
        assert new["alternatives"] == old["alternatives"]


@pytest.mark.parametrize("release", RELEASES)
def test_new_scores_still_suit_a_users_calibrator(run, folder, default_model):
    run("convert", "result.jsonl", "old.jsonl", "--calibrator", "calibrator.json")
    pairs = list(flag_as_stored(run, Path("old.jsonl"), "--calibrator", "calibrator.json"))
    # Processors of different kinds round to int8 differently.
    for key in ("confidence", "start", "end"):
        assert statistics.fmean(abs(new[key] - old[key]) for new, old in pairs) < 0.03, key


@pytest.mark.parametrize("release", ["edc1cbc"])
def test_stored_corrections_can_be_made_and_stored_changes_undone(run, folder):
    run("fix", "result.jsonl", "-o", "fixed.txt")
    assert "The weather will turn cold" in Path("fixed.txt").read_text()
    run("convert", "fixed.jsonl", "undone.txt", "--undo")
    assert Path("undone.txt").read_text() == Path("forecast.txt").read_text()


@pytest.mark.parametrize("release", ["ec9f888"])
def test_a_trained_model_and_its_measures_give_their_scores(run, folder, shared, tmp_path):
    shutil.copy(shared / "released" / folder.name / "an4.ogg", tmp_path)
    result = run("score", "an4.jsonl", "--scorer", "model", "--fitted", "fitted", "-o", "new.jsonl")
    assert result.status == 0, result.err
    assert read_lines(Path("new.jsonl")) == nearly(read_lines(folder / "an4.scored.jsonl"))
