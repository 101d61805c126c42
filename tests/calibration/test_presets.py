"""Presets, and the calibrator that a choice of scorers gets."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import read_lines, write_lines

from asrconf.calibration import presets
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.models import hub
from asrconf.transcript import ENGINE_CONFIDENCE, ScoreName, Utterance

RELEASE = Path(__file__).parents[1] / "released/ec9f888"
PAIR = presets.SHIPPED["whisper-base+wav2vec2"]


def scorers_of(stage):
    names = (name for name in stage.scores if name != ENGINE_CONFIDENCE)
    return {model for name in names for model in ScoreName.parse(name).models}


@pytest.mark.parametrize("preset", presets.PRESETS)
def test_a_preset_has_a_stage_for_each_route(preset):
    routes, calibrator = presets.choose(preset, [], None)
    served = [scorers_of(stage) for stage in calibrator.stages if stage.step == "scores"]
    for language, is_generated in (("en", False), ("en", True), ("de", False), ("hi", False)):
        assert set(routes.scorers(language, is_generated)) in served
    assert {*routes.english, routes.multilingual, routes.fallback} < hub.PINS.keys()


@pytest.mark.parametrize("preset", presets.PRESETS)
def test_engine_confidence_counts_outside_english(preset):
    routes, calibrator = presets.choose(preset, [], None)
    first = next(each for each in calibrator.stages if scorers_of(each) == {routes.multilingual})
    assert ENGINE_CONFIDENCE in first.scores


@pytest.mark.parametrize("scorers", presets.SHIPPED.values())
def test_named_scorers_are_calibrated(scorers):
    names, calibrator = presets.choose(None, scorers[::-1], None)
    assert (names, tuple(calibrator.scorers)) == (scorers[::-1], scorers)


@pytest.mark.parametrize("preset", [None, *presets.PRESETS])
def test_a_users_calibrator_brings_its_scorers(preset):
    assert presets.choose(preset, [], RELEASE / "calibrator.json")[0] == PAIR


@pytest.mark.parametrize(
    "scorers", [PAIR[:1], (presets.WHISPER_SMALL, PAIR[1]), (*PAIR, presets.CTC)]
)
def test_a_calibrator_of_other_scorers_is_refused(scorers):
    with pytest.raises(InputError, match="fitted for openai/whisper-base .*, not for"):
        presets.choose(None, scorers, RELEASE / "calibrator.json")


@pytest.mark.parametrize("path", [None, RELEASE / "calibrator.json"])
def test_a_copy_of_a_model_is_calibrated_like_it(tmp_path, monkeypatch, path):
    """The copy's name sorts before wav2vec2's, which turns the pair's `split` around."""
    monkeypatch.chdir(tmp_path)
    Path("copy").mkdir()
    Path("copy/model.safetensors").write_text("weights")
    monkeypatch.setitem(hub.PINS, PAIR[0], hub.Pin("", hub.identity("copy")))

    def as_copy(word):
        scores = {}
        for name, value in word.scores.items():
            score = ScoreName.parse(name.replace(PAIR[0], "copy"))
            score = replace(score, model=" + ".join(sorted(score.models)))
            scores[str(score)] = -value if score.measure == "split" else value
        return replace(word, scores=scores)

    def confidences(scorers, words):
        found = calibrate(Utterance("a", tuple(words)), presets.choose(None, scorers, path)[1])
        return [word.confidence for word in found.words]

    words = formats.read(RELEASE / "result.jsonl")[0].words
    expected = pytest.approx(confidences(PAIR, words))
    assert confidences(["copy", PAIR[1]], map(as_copy, words)) == expected


@pytest.mark.parametrize(("options", "scorers"), [([], PAIR), (["--scorer", PAIR[0]], PAIR[:1])])
def test_calibrate_takes_the_scorers_that_a_file_names(run, tmp_path, options, scorers):
    first = read_lines(RELEASE / "result.jsonl")[0]
    write_lines(tmp_path / "a.jsonl", [first | {"id": str(n)} for n in range(12)])
    said = "The weather will turn cold in the north tonight"
    write_lines(
        tmp_path / "b.jsonl", [{"id": str(n), "audio": "a", "text": said} for n in range(12)]
    )
    assert run("calibrate", "a.jsonl", "b.jsonl", *options, "-o", "c.json").status == 0
    assert tuple(Calibrator.load(tmp_path / "c.json").scorers) == scorers


def test_fitted_measures_bring_their_scorers():
    for name, expected in {PAIR[1]: PAIR[1:], presets.CTC: (presets.CTC,), "m": ("m",)}.items():
        assert presets.scorers_for_fitted("default", [(name, hub.identity(name))]) == expected


def test_score_takes_fitted_measures_beside_a_preset(run, sample, tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    write_lines(tmp_path / "a.jsonl", [{"id": "a", "audio": str(sample.audio), "text": "one"}])
    run("score", "a.jsonl", "--preset", "best", "--fitted", "fitted", "-o", "b.jsonl")
    assert "model:dec-auto" in read_lines(tmp_path / "b.jsonl")[0]["words"][0]["scores"]


def test_matrix_refuses_a_calibrator_whose_pair_scores_are_missing(refused, tmp_path):
    records = read_lines(RELEASE / "result.jsonl")
    for word in (word for record in records for word in record["words"]):
        word["scores"] = {name: v for name, v in word["scores"].items() if " + " not in name}
    write_lines(tmp_path / "a.jsonl", records)
    given = ["a.jsonl", "--reference", RELEASE / "result.jsonl", "-o", "out"]
    assert "in one run" in refused("matrix", *given, "--calibrator", RELEASE / "calibrator.json")


def test_a_review_with_no_decisions_calibrates_nothing(refused, tmp_path):
    first = read_lines(RELEASE / "result.jsonl")[0]
    review = {"extras": {"review": {"words": first["words"], "checked": []}}}
    write_lines(tmp_path / "a.jsonl", [first | review | {"id": str(n)} for n in range(30)])
    assert "the review corrected 0" in refused("calibrate", "a.jsonl", "-o", "c.json")
