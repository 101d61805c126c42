"""Programs written against a release keep working, and what it stored keeps opening."""

import inspect
import json
import operator
import shutil
from pathlib import Path

import pytest
from helpers import nearly, read_lines

import asrconf
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.io import formats

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/flags.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, tmp_path):
    """A release's files, copied to the folder in which commands run."""
    shutil.copytree(request.param, tmp_path, dirs_exist_ok=True)
    return request.param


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


def test_scores_and_confidences_keep_their_meaning(run, release):
    for new, old in flag_as_stored(run, release / "float32.jsonl", "--float32"):
        scores = {name: new["scores"][name] for name in old["scores"]}
        assert scores == pytest.approx(old["scores"], rel=0.01, abs=0.01), old["text"]
        assert new["confidence"] == pytest.approx(old["confidence"], abs=0.005)
        assert new["alternatives"] == old["alternatives"]


def test_int8_scores_still_suit_a_users_calibrator(run, release):
    for new, old in flag_as_stored(
        run, release / "result.jsonl", "--calibrator", "calibrator.json"
    ):
        # Processors of different kinds round to int8 differently.
        assert new["confidence"] == pytest.approx(old["confidence"], abs=0.1)
        assert (new["start"], new["end"]) == pytest.approx((old["start"], old["end"]), abs=0.1)


@pytest.mark.parametrize("name", ["result.jsonl", "an4.scored.jsonl"])
def test_a_result_opens_whole(run, release, name):
    assert run("convert", name, "new.jsonl").status == 0
    assert read_lines(Path("new.jsonl")) == read_lines(release / name)


def test_a_calibrator_opens_whole_and_gives_its_confidences(release, tmp_path):
    calibrator = Calibrator.load(release / "calibrator.json")
    utterances = [calibrate(each, calibrator) for each in formats.read(release / "result.jsonl")]
    confidences = [word.confidence for each in utterances for word in each.words]
    assert confidences == nearly(
        [word["confidence"] for word in stored_words(release / "result.jsonl")]
    )
    calibrator.save(tmp_path / "new.json")
    assert json.loads((tmp_path / "new.json").read_text()) == json.loads(
        (release / "calibrator.json").read_text()
    )


def test_a_trained_model_and_its_measures_give_their_scores(run, release, shared, tmp_path):
    shutil.copy(shared / "released" / release.name / "an4.ogg", tmp_path)
    result = run("score", "an4.jsonl", "--scorer", "model", "--fitted", "fitted", "-o", "new.jsonl")
    assert result.status == 0, result.err
    assert read_lines(Path("new.jsonl")) == nearly(read_lines(release / "an4.scored.jsonl"))


def test_public_names_keep_their_parameters(release):
    for name, released in json.loads((release / "python.json").read_text()).items():
        assert name.partition(".")[0] in asrconf.__all__
        if released is None:
            assert issubclass(getattr(asrconf, name), Exception)
            continue
        parameters = inspect.signature(operator.attrgetter(name)(asrconf)).parameters.values()
        now = [[each.name, each.kind.name, repr(each.default)] for each in parameters]
        positional = [each for each in released if each[1] != "KEYWORD_ONLY"]
        assert now[: len(positional)] == positional, name
        assert [each for each in released if each not in now] == [], name
        added = [each for each in parameters if each.name not in {old[0] for old in released}]
        assert all(each.default is not inspect.Parameter.empty for each in added), name
