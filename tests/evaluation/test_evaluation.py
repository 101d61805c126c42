import json
import subprocess
import sys

import numpy as np
import pytest
from helpers import write_lines
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn import metrics as sk

from asrconf.evaluation.labels import LabelRule, align, label
from asrconf.evaluation.metrics import Ranking, difference, estimate
from asrconf.evaluation.verdicts import count_gaps, is_right_correction
from asrconf.transcript import Correction, Gap, Utterance, words_of

WORDS = st.lists(st.tuples(st.integers(1, 19).map(lambda n: n / 20), st.booleans()), min_size=2)


@pytest.mark.parametrize(
    ("hypothesis", "reference", "wrong"),
    [
        ("The cat, sat", "the hat sat", [False, True, False]),
        ("a big cat", "a cat", [False, True, False]),
        ("a cat", "a big cat", [False, False]),
        ("36 — Mr. X", "thirty six mister x", [False, None, False, False]),
        ("thirty six", "36", [False, False]),
        ("37 cats", "thirty six cats", [True, False]),
        ("e-mail", "email", [False]),
        ("email", "e-mail", [False]),
        ("a b", "", [True, True]),
        ("", "a b", []),
        ("किताब", "कताब", [True]),
    ],
)
def test_labels(hypothesis, reference, wrong):
    assert align(hypothesis.split(), reference.split(), "en").wrong == wrong


@given(WORDS)
def test_metrics_agree_with_scikit_learn(words):
    confidence, wrong = map(np.array, zip(*words, strict=True))
    assume(0 < wrong.sum() < len(wrong))
    ours = Ranking(confidence, wrong, range(len(wrong))).metrics()
    assert ours["ap"] == pytest.approx(sk.average_precision_score(wrong, -confidence))
    assert ours["auroc"] == pytest.approx(sk.roc_auc_score(wrong, -confidence))
    prior = sk.log_loss(wrong, [wrong.mean()] * len(wrong))
    assert ours["nce"] == pytest.approx(1 - sk.log_loss(wrong, 1 - confidence) / prior)
    assert ours["f1_oracle"] == pytest.approx(
        max(sk.f1_score(wrong, confidence <= t) for t in set(confidence))
    )


@given(WORDS)
def test_a_weight_counts_as_that_many_words(words):
    ranking = Ranking(*zip(*words, strict=True), range(len(words)))
    weights = np.arange(len(words)) % 4
    copies = Ranking(
        ranking.confidence.repeat(weights), ranking.wrong.repeat(weights), range(weights.sum())
    )
    assert ranking.metrics(weights.astype(float)) == pytest.approx(copies.metrics())


def test_ties_do_not_favour_us():
    found = Ranking([0.1] + [0.5] * 19, [True] * 4 + [False] * 16, range(20)).metrics()
    assert (found["found_at_10"], found["ceiling_at_10"], found["found_at_20"]) == (0.25, 0.5, 0.25)


def test_ece():
    found = Ranking([0.25, 0.25, 0.95, 1.0], [True, False, False, False], range(4)).metrics()
    assert found["ece"] == pytest.approx(0.5 * 0.25 + 0.5 * 0.025)


def test_intervals_resample_utterances_and_pair_up():
    random = np.random.default_rng(0)
    confidence = random.random(40).repeat(10)
    wrong = (random.random(40) > confidence[::10]).repeat(10)
    by_word, grouped = (Ranking(confidence, wrong, np.arange(400) // size) for size in (1, 10))
    narrow, wide = estimate(by_word)["auroc"], estimate(grouped)["auroc"]
    assert wide.low < narrow.low < narrow.value < narrow.high < wide.high
    same = difference(grouped, Ranking(confidence**2, wrong, np.arange(400) // 10))["auroc"]
    assert (same.low, same.high) == pytest.approx((0, 0))


@pytest.fixture
def scored(tmp_path):
    def record(name, **words):
        listed = [{"text": text, "confidence": value} for text, value in words.items()]
        return {"version": 1, "id": name, "audio": f"{name}.wav", "words": listed}

    records = [record("a", the=0.9, hat=0.2), record("b", uh=0.3), record("c"), record("d", x=1)]
    (tmp_path / "text").write_text("a the cat\nb\nc gone\ne lost\n")
    return write_lines(tmp_path / "scored.jsonl", records)


def test_empty_and_unmatched_utterances_are_counted(run, scored):
    result = run("evaluate", scored, "text", "--json")
    figures = json.loads(result.out)
    assert [figures[key] for key in ("substitutions", "insertions", "deletions", "wer")] == [1] * 4
    assert [
        figures[f"{what}_{side}"]
        for what in ("empty", "no")
        for side in ("reference", "hypothesis")
    ] == [["b"], ["c"], ["d"], ["e"]]
    assert figures["scores"]["confidence"]["ap"]["value"] == 1
    assert len(result.err.splitlines()) == 4
    assert "AP            1.000" in run("evaluate", scored, "text").out


@pytest.mark.parametrize(("reference", "wrong"), [("One two\nthree for.", 1), ("", 4)])
def test_plain_reference_covers_a_whole_recording(run, tmp_path, reference, wrong):
    lines = {"talk-1": "one", "talk-2": "two three four"}
    records = [{"id": name, "audio": "talk.mp3", "text": line} for name, line in lines.items()]
    (tmp_path / "truth.txt").write_text(reference)
    result = run("evaluate", write_lines(tmp_path / "a.jsonl", records), "truth.txt", "--json")
    assert [json.loads(result.out)[key] for key in ("words", "wrong")] == [4, wrong]


def test_no_id_in_common(refused, scored, tmp_path):
    (tmp_path / "text").write_text("z the cat\n")
    assert "has none of the ids" in refused("evaluate", scored, "text")


@pytest.mark.parametrize("arguments", [["--help"], ["evaluate", "scored.jsonl", "text"]])
def test_torch_is_not_imported(scored, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "asrconf", *arguments]
    result = subprocess.run(command, cwd=scored.parent, capture_output=True, text=True, check=True)
    assert "asrconf.cli" in result.stderr
    assert "torch" not in result.stderr


@pytest.mark.parametrize(
    ("hypothesis", "reference", "wrong"),
    [
        ("um the colour", "the uh color", [None, False, False]),
        ("a steam roller ran", "a steamroller ran", [False] * 4),
        ("we realised four", "we realized for", [False, False, True]),
        ("a steam rover", "a steamroller", [False, True, True]),
    ],
)
def test_lenient_labels(hypothesis, reference, wrong):
    assert (
        align(hypothesis.split(), reference.split(), "en", LabelRule(lenient=True)).wrong == wrong
    )


def test_the_label_options_change_only_what_they_name(run, tmp_path):
    (tmp_path / "a.txt").write_text("um the colour is 15")
    (tmp_path / "b.txt").write_text("the color is fifty")
    counts = []
    for options in ([], ["--lenient"], ["--lenient", "--ignore-digits"]):
        figures = json.loads(run("evaluate", "a.txt", "b.txt", "--json", *options).out)
        counts.append((figures["words"], figures["wrong"]))
    assert counts == [(5, 3), (4, 1), (3, 0)]


def test_gaps_are_judged_by_the_words_that_were_dropped():
    reference = Utterance("a", words_of("uh we have no plans to open a very big store in May"))
    gaps = (Gap(0, 0, "no", 2), Gap(0, 0, "so", 9), Gap(0, 0, "uh", 0))
    hypothesis = Utterance("a", words_of("we have plans to open a store in May"), gaps=gaps)
    counts = count_gaps(label([hypothesis], [reference], LabelRule(lenient=True)))
    assert (counts.precision, counts.recall) == (2 / 3, 1 / 3)


@pytest.mark.parametrize(
    ("before", "length", "text", "verdict"),
    [(2, 1, "cold", True), (2, 1, "bold", False), (2, 1, "", False), (3, 0, "in", True)],
)
def test_a_correction_is_right_if_it_writes_what_was_said(before, length, text, verdict):
    alignment = align("it turns gold the north".split(), "it turns cold in the north".split(), "en")
    assert is_right_correction(alignment, 0, Correction(0, 0, text, before, length)) is verdict
