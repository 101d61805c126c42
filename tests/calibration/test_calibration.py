import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import flagged, words

from asrconf.calibration import presets, training
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.filtering import Costs
from asrconf.calibration.selection import FlagRule, is_sure, select_flags
from asrconf.calibration.wer import Tally
from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.transcript import Utterance, Word, words_of


def invent(folder, count):
    """Scores from two scorers, for words whose true probability of being right is known."""
    random = np.random.default_rng(0)
    scored, references, truth = [], [], []
    for number in range(count):
        sizes = random.normal(-1, 1, (10, 2))
        truth += [*(chances := 1 / (1 + np.exp(sizes.sum(1) + 1)))]
        scores = [{"a:posterior": -np.exp(a), "b:posterior": -np.exp(b)} for a, b in sizes]
        names = ["red", "green", "blue", "black", "white", "brown", "pink", "grey", "gold", "rose"]
        scored.append(
            Utterance(
                str(number), tuple(Word(n, scores=s) for n, s in zip(names, scores, strict=True))
            )
        )
        said = np.where(random.random(10) < chances, names, "other")
        references.append(Utterance(str(number), words_of(" ".join(said))))
    formats.write(folder / "scored.jsonl", scored)
    formats.write(folder / "reference.jsonl", references)
    return scored, np.array(truth)


@pytest.mark.parametrize(("count", "units"), [(200, 2), (1500, training.UNITS * training.NETWORKS)])
def test_calibrate_recovers_true_probabilities(run, tmp_path, count, units):
    scored, truth = invent(tmp_path, count)
    assert run("calibrate", "scored.jsonl", "reference.jsonl", "-o", "c.json").status == 0
    calibrator = Calibrator.load(tmp_path / "c.json")
    assert (calibrator.scorers, calibrator.stages[0].network.hidden.shape[1]) == (["a", "b"], units)
    found = [word.confidence for word in words(calibrate(each, calibrator) for each in scored)]
    assert np.abs(found - truth).mean() < 0.04
    # One scorer's word is enough for a confidence, and with neither there is none.
    odd = Utterance("x", (Word("мир", scores={"a:posterior": -20.0}), Word("—")))
    first, second = calibrate(odd, calibrator).words
    assert first.confidence < 0.3
    assert second.confidence is None


def test_too_little_data(refused, tmp_path):
    invent(tmp_path, 2)
    assert "needs 20 wrong" in refused(
        "calibrate", "scored.jsonl", "reference.jsonl", "-o", "c.json"
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 4}, "upgrade"), ({"fusions": [{}]}, "lacks 'scores'"), ({"fusions": 1}, "not a")],
)
def test_damaged_calibrator(tmp_path, change, cause):
    stored = json.loads((presets.FOLDER / "whisper-base.json").read_text())
    (tmp_path / "c.json").write_text(json.dumps(stored | change))
    with pytest.raises(InputError, match=cause):
        Calibrator.load(tmp_path / "c.json")


def test_version_1_keeps_its_meaning(tmp_path):
    """A stored calibrator depends on the features' order and scales, so they may not drift."""
    fusion = {"scores": ["m:posterior"], "mean": [0] * 9, "scale": [1] * 9, "output": [1, -1]}
    fusion["hidden"] = [[0.1 * row] for row in range(1, 11)]
    stored = {"version": 1, "scorers": ["m"], "fitted_on": {}, "fusions": [fusion]}
    (tmp_path / "c.json").write_text(json.dumps(stored))
    pair = [Word("zqzq", scores={"m:posterior": 1e-3 - np.exp(size)}) for size in (-1, -3)]
    features = [-1, -2, -3, -2, np.log(5), 0, 1, 1, 0, 1]
    expected = 1 / (1 + np.exp(1 - np.dot(features, np.arange(1, 11) / 10)))
    found = calibrate(Utterance("a", tuple(pair)), Calibrator.load(tmp_path / "c.json"))
    assert found.words[0].confidence == pytest.approx(expected, abs=1e-5)


def test_a_costly_doubt_is_flagged_at_weaker_evidence_than_an_article():
    line = words_of("Sales at the Leeds plant increased by 7.3% and we did not expect it")
    doubtful = [replace(word, confidence=0.58) for word in line]
    doubtful[5] = replace(line[5], confidence=0.85, alternatives=("decreased",))
    doubtful[4] = replace(line[4], confidence=0.85)
    utterance = Utterance("a", tuple(doubtful), calibrated=True)
    expected = ["Sales", "Leeds", "increased", "7.3%", "not", "expect"]
    assert [word.text for word in words(select_flags([utterance])) if word.flagged] == expected
    assert flagged(select_flags([utterance], FlagRule(threshold=0.4))) == []
    assert flagged(select_flags([replace(utterance, calibrated=False)])) == []


def test_an_unchecked_word_is_never_flagged_or_counted_or_kept():
    line = (Word("one", confidence=0.1, unchecked="cross-talk"), Word("two", confidence=0.99))
    utterance = Utterance("a", line, calibrated=True)
    for rule in (FlagRule(), FlagRule(threshold=0.5), FlagRule(budget=0.5)):
        assert "one" not in flagged(select_flags([utterance], rule))
    tally = Tally.of([utterance])
    assert (tally.words, tally.unchecked, tally.wer) == (1, 1, pytest.approx(0.01))
    assert not is_sure(utterance, 0.0)
    assert not Costs.of([utterance]).within(0.5).any()


def test_threshold_budget_and_expected_errors():
    values = {"a": 0.1, "b": 0.6, "c": 0.4, "d": 0.9, "—": None}
    one = Utterance("1", tuple(Word(text, confidence=value) for text, value in values.items()))
    both = [one, replace(one, words=(Word("e", confidence=0.2),))]
    assert flagged(select_flags(both)) == ["a", "e"]
    assert (
        flagged(select_flags(both, FlagRule(threshold=0.15)))
        == flagged(select_flags(both, FlagRule(budget=0.01)))
        == ["a"]
    )
    assert flagged(select_flags(both, FlagRule(budget=0))) == []
    summary = Tally.of(select_flags(both, FlagRule(budget=0.4)))
    assert (summary.words, summary.flagged) == (5, 2)
    assert (summary.expected_wrong, summary.expected_flagged_wrong) == pytest.approx((2.8, 1.7))
