"""A calibrator's later steps, on a scorer that hears what it is told to."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import flagged, nearly, read_lines, words, write_lines

import asrconf
from asrconf.calibration import meaning, presets
from asrconf.calibration.calibrator import Calibrator, calibrate
from asrconf.calibration.recordings import calibrate_all
from asrconf.errors import InputError
from asrconf.transcript import Gap, Utterance, Word, words_of

SHIPPED = presets.FOLDER / "parakeet-ctc.json"
TIDY = "So we are going to open the second plant in the spring of next year."
SAID = "so uh we we are gonna open the sec second plant in the um spring of next year"


def first_step_only():
    whole = Calibrator.load(SHIPPED)
    return replace(whole, stages=[stage for stage in whole.stages if stage.step == "scores"])


def gaps(result):
    return [gap.heard for each in result for gap in each.gaps]


def test_tidying_is_no_error_and_taints_no_neighbour(hears):
    hears.sentence = SAID
    result = asrconf.flag("talk.ogg", TIDY)
    assert (flagged(result), gaps(result)) == ([], [])
    regrets = [v for word in words(result) for name, v in word.scores.items() if "regret" in name]
    # A filler may leave its letters in the blanks, as this scorer spells it with several.
    assert sum(regret < -0.1 for regret in regrets) <= 4
    assert asrconf.fix(result)[0].text == TIDY


def test_verbatim_asks_for_what_was_tidied_away(hears):
    hears.sentence = "so we we are ready to open the second plant in the um spring of next year"
    line = TIDY.replace("going", "ready")
    result = asrconf.flag("talk.ogg", line, verbatim=True)
    assert gaps(result) == ["we", "um"]


def test_a_filler_that_was_written_down_is_not_flagged(hears):
    hears.sentence = "so we open the plant in spring"
    assert flagged(asrconf.flag("talk.ogg", "So, uh, we open the plant in spring.")) == []


def test_a_dropped_negation_is_a_likely_gap_and_is_shown_first(hears, run):
    hears.sentence = "sales decreased in march and we have no plans to open the cold store"
    Path("a.txt").write_text("Sales increased in March and we have plans to open the gold store.")
    out = run("flag", "talk.ogg", "a.txt", "-o", "a.jsonl").out
    (gap,) = read_lines(Path("a.jsonl"))[0]["gaps"]
    assert (gap["heard"], gap["before"], gap["probability"] > 0.5) == ("no", 7, True)
    first, _, rest = out.partition("\n\n")
    assert '"increased", perhaps "decreased"' in first
    assert '"no" seems to be left out' in first
    assert "gold" not in first
    assert "[gold" in rest


def test_which_doubts_are_costly():
    line = words_of("Then Ann sold 15 cars, and I can buy twenty.")
    line = (*line[:7], Word("can", alternatives=("can't",)), *line[8:])
    utterance = Utterance("a", line, gaps=(Gap(0, 1, "not"), Gap(0, 1, "the")))
    kinds = [None, "name", None, "number", None, None, None, "negation", None, "number"]
    assert meaning.costly(utterance) == (kinds, ["negation", None])


@pytest.fixture
def scored(hears, sample):
    """A line with a doubtful word, a right line and a bad one, all of one recording."""
    hears.sentence = sample.text.replace("cold", "cold?")
    lines = [sample.text.replace("cold", "gold"), sample.text]
    lines.append("The leather mill burns old in a fourth flight. Expect fifty pinches of dough.")
    return [asrconf.flag("talk.ogg", line)[0] for line in lines]


def test_the_prior_follows_the_rest_of_the_recording_and_no_other(scored):
    doubtful, right, bad = scored
    calibrator = Calibrator.load(SHIPPED)

    def confidence(*others):
        return calibrate_all([doubtful, *others], calibrator)[0].words[4].confidence

    assert confidence(*[right] * 9) > confidence() > confidence(*[bad] * 9)
    assert confidence(replace(bad, audio="other.ogg")) == confidence()


def test_a_calibrator_with_no_later_stages_does_not_adapt(scored):
    old = first_step_only()
    assert calibrate_all(scored, old) == [calibrate(each, old) for each in scored]


def test_a_person_is_expected_to_make_fewer_errors(hears, sample):
    anyone, person = (asrconf.flag("talk.ogg", sample.text, by_person=by) for by in (False, True))
    assert person.estimated_wer < anyone.estimated_wer


def test_shards_and_stored_scores_agree_with_a_whole_run(hears, run, sample):
    Path("other.ogg").write_bytes(Path("talk.ogg").read_bytes())
    lines = [sample.text, "The leather mill burns old.", sample.text, sample.text]
    audio = ["talk.ogg", "talk.ogg", "other.ogg", "talk.ogg"]
    records = [{"id": str(n), "audio": audio[n], "text": line} for n, line in enumerate(lines)]
    write_lines(Path("in.jsonl"), records)
    for name, shard in {"all": "1/1", "a": "1/2", "b": "2/2"}.items():
        assert run("flag", "in.jsonl", "--shard", shard, "-o", f"{name}.jsonl").status == 0
    whole = read_lines(Path("all.jsonl"))
    shards = read_lines(Path("a.jsonl")) + read_lines(Path("b.jsonl"))
    assert sorted(shards, key=lambda record: record["id"]) == nearly(whole)
    assert whole[0]["expected_errors"] > whole[2]["expected_errors"]
    assert run("convert", "all.jsonl", "again.jsonl", "--calibrator", SHIPPED).status == 0
    assert read_lines(Path("again.jsonl")) == nearly(whole)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"usual_evidence": [0.1]}, "two numbers"),
        ({"features": ["confidence"]}, "do not fit"),
        ({"features": ["confidence", "mood", "recording-doubt"]}, "no feature 'mood'|do not fit"),
        ({"step": "guess"}, "'guess' has no feature"),
    ],
)
def test_a_calibrator_is_saved_whole_and_a_damaged_one_refused(tmp_path, damage, cause):
    Calibrator.load(SHIPPED).save(tmp_path / "a.json")
    stored = json.loads((tmp_path / "a.json").read_text())
    assert stored == json.loads(SHIPPED.read_text())
    next(stage for stage in stored["stages"] if stage["step"] == "recording").update(damage)
    (tmp_path / "a.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match=f"not a calibrator .*({cause})"):
        Calibrator.load(tmp_path / "a.json")


def test_calibrate_fits_gaps_and_corrections_that_follow_the_labels(hears, run):
    """Here the scorer is right about "cold" and "no", and wrong about "plans" and "very"."""
    hears.sentence = "it is very cold and we have no plans for the day"
    chance, records, references = np.random.default_rng(0), [], []
    for number in range(60):
        kept = ["gold" if chance.random() < 0.5 else "cold", "no" * (chance.random() < 0.5)]
        line = "it is {} and we have {} plants for the day"
        records.append({"id": str(number), "audio": "talk.ogg", "text": line.format(*kept)})
        references.append({"id": str(number), "text": line.format("cold", "no")})
    write_lines(Path("in.jsonl"), records)
    write_lines(Path("reference.jsonl"), references)
    assert run("score", "in.jsonl", "-o", "scored.jsonl").status == 0
    assert run("calibrate", "scored.jsonl", "reference.jsonl", "-o", "mine.json").status == 0
    line = "it is gold and we have plants for the day"
    result = asrconf.flag("talk.ogg", line, calibrator="mine.json")
    assert gaps(result) == ["no"]
    assert asrconf.fix(result)[0].text == "it is cold and we have plants for the day"


@pytest.mark.parametrize("option", ["--by-person", "--verbatim"])
def test_an_option_that_does_nothing_without_a_parakeet_is_warned_of(hears, run, option):
    Path("a.txt").write_text(TIDY)
    assert "did nothing" not in run("flag", "talk.ogg", "a.txt", option).err
    first_step_only().save(Path("plain.json"))
    result = run("flag", "talk.ogg", "a.txt", option, "--calibrator", "plain.json")
    assert result.status == 0 and "did nothing for talk" in result.err
