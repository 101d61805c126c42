"""A researcher's own measures, from the command line and from Python."""

import sys
from pathlib import Path

import pytest
from helpers import read_lines, write_lines

from asrconf.errors import InputError
from asrconf.research.measuring import score

IDEAS = """
import numpy as np

def twice(trace):
    return 2 * trace.log_probs[np.arange(len(trace.ids)), trace.ids]

def vandal(trace):
    trace.log_probs[:] = trace.states[:] = trace.source[:] = 0
    return np.zeros(len(trace.ids))

def raises(trace):
    return twice(trace) + 1 / (len(trace.words) - 2)

def too_short(trace):
    return twice(trace)[len(trace.words) == 2 :]

def not_a_number(trace):
    return twice(trace) * (np.nan if len(trace.words) == 2 else 1)

def margin(trace):
    return twice(trace)
"""


@pytest.fixture
def command(tiny, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "ideas", raising=False)
    Path("ideas.py").write_text(IDEAS)
    Path("mine").symlink_to(tiny["parakeet-ctc"])
    clip = {"audio": str(sample.audio), "language": "en", "end": 3}
    lines = {"long": "the weather will turn", "short": "the weather"}
    write_lines(Path("a.jsonl"), [clip | {"id": k, "text": v} for k, v in lines.items()])
    return ["score", "a.jsonl", "--scorer", "mine", "-o", "scored.jsonl"]


def scores(clip):
    return [word["scores"] for word in read_lines(Path("scored.jsonl"))[clip]["words"]]


def test_a_measure_is_stored_and_cannot_change_the_other_scores(run, command):
    assert run(*command).status == 0
    plain = scores(0)
    assert run(*command, "--measure", "ideas:vandal", "--measure", "ideas.py:twice").status == 0
    for before, after in zip(plain, scores(0), strict=True):
        assert after.pop("mine:twice") == pytest.approx(2 * before["mine:posterior"], rel=1e-4)
        assert after == before | {"mine:vandal": 0}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("raises", "raised ZeroDivisionError"),
        ("too-short", "did not return one value for each of trace.ids"),
        ("not-a-number", "returned NaN"),
    ],
)
def test_a_measure_that_fails_is_named_with_its_clip(run, command, name, cause):
    result = run(*command, "--measure", f"ideas:{name.replace('-', '_')}", "--measure=ideas:twice")
    assert result.status == 3 and f"the measure {name} {cause}" in result.err
    assert f"short: the measure {name} failed" in result.err and "long:" not in result.err
    assert all(f"mine:{name}" in each for each in scores(0))
    assert all(f"mine:{name}" not in each and "mine:twice" in each for each in scores(1))


@pytest.mark.parametrize(
    ("measures", "cause"),
    [
        ("ideas", "expected MODULE:FUNCTION"),
        ("absent:twice", "cannot import absent (ModuleNotFoundError"),
        ("ideas:thrice", "ideas.py has no function thrice"),
        ("ideas:margin", "asrconf has its own measure called margin"),
        ("ideas:twice ideas.py:twice", "two measures are called twice"),
    ],
)
def test_a_measure_that_cannot_be_used(refused, command, measures, cause):
    assert cause in refused(*command, *(f"--measure={each}" for each in measures.split()))


def test_python_takes_the_function_itself(command):
    def word_number(trace):
        return trace.owners

    long, short = score("a.jsonl", "mine", [word_number])
    assert [word.scores["mine:word-number"] for word in short.words] == [0, 1]
    with pytest.raises(InputError, match="a measure needs a name"):
        score([long], "mine", [lambda trace: trace.owners])
