"""AN4's folds, and the recipe that runs them. Stand-ins do its steps, so that it runs quickly."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from asrconf.io.corpora import CORPORA

RECIPES = Path(__file__).parents[2] / "recipes"
# Writes its arguments to its outputs and to `calls`. It fails or hangs where they match a pattern.
STEP = """#!/usr/bin/env bash
echo "$*" >>calls
[[ "$*" != ${FAIL-} ]] || { echo "out of memory" >&2; exit 1; }
[[ "$*" != ${HANG-} ]] || { touch hanging; sleep 60; }
for argument; do
  if [[ $previous == -o && $1 == cross-score ]]; then
    for name in {transcripts,scored/layers-8,presets/{default,best}}/layers-8 \\
      subsets/{clean,telephone}; do
      mkdir -p "$argument/${name%/*}" && echo "$*" >"$argument/$name.jsonl"
    done
  elif [[ $previous == -o && $1 != matrix ]]; then
    mkdir -p "${argument%/*}"
    [[ $1 == noise_level.py ]] && echo '{"snr_db": 13}' >"$argument" || echo "$*" >"$argument"
  fi
  previous=$argument
done
"""
PYTHON = f"""#!/usr/bin/env bash
[[ $1 != */step.py ]] || exec "${{@:2}}"
[[ $1 != */an4/*.py ]] || exec asrconf "${{1##*/}}" "${{@:2}}"
exec '{sys.executable}' -S "$@"
"""


class Recipe:
    def __init__(self, folder):
        self.folder, self.pooled = folder, folder / "a b/folds-2"
        (folder / "bin").mkdir()
        for name, script in (("asrconf", STEP), ("python", PYTHON)):
            (folder / "bin" / name).write_text(script)
            (folder / "bin" / name).chmod(0o755)

    def start(self, *options, script="run.sh", **variables):
        shared = ["--data", "an4", "--out", "a b", "--depths", "8", "--folds", "2"]
        (self.folder / "calls").write_text("")
        path = f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
        return subprocess.Popen(
            ["bash", RECIPES / "an4" / script, *shared, *options],
            cwd=self.folder,
            env=os.environ | variables | {"PATH": path},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, *options, **settings):
        """Its exit status and its lines on standard error."""
        process = self.start(*options, **settings)
        lines = process.communicate()[1].splitlines()
        return process.returncode, lines

    def refusal(self, *options, **settings):
        status, lines = self.run(*options, **settings)
        (line,) = (line for line in lines if not line.startswith("== Stage"))
        assert status == 1
        return line

    def calls(self, command):
        lines = (self.folder / "calls").read_text().splitlines()
        return [line for line in lines if line.split()[0] == command]


@pytest.fixture
def recipe(tmp_path):
    return Recipe(tmp_path)


def test_each_utterance_is_tested_once_by_a_fold_that_never_heard_its_speaker(shared):
    def read(split):
        return CORPORA["an4"](shared / "data/an4", split)

    tested = Counter()
    for number in range(1, 5):
        train, test = (read(f"{side}-{number}-of-4") for side in ("train", "test"))
        assert {each.speaker for each in train}.isdisjoint(each.speaker for each in test)
        assert len(train + test) == 948 + 130 * (number == 1)
        tested.update(each.id for each in test)
    assert Counter(tested.values()) == {1: 948 + 130}
    assert read("test-1-of-4") == read("dev") + read("test")


@pytest.mark.parametrize(
    ("split", "cause"),
    [
        ("test-1-of-85", "its speakers make 2 to 60 folds, not 85"),
        ("test-1-of-1", "its speakers make 2 to 60 folds, not 1"),
        ("train-5-of-4", "there is no fold 5 of 4"),
    ],
)
def test_a_fold_that_cannot_be_made(refused, shared, split, cause):
    assert cause in refused("prepare", "an4", shared / "data/an4", split, "-o", "a.jsonl")


def test_folds_side_by_side_share_the_first_ones_noise_and_are_pooled(recipe):
    assert recipe.run("--jobs", "2")[0] == 0
    (search,) = set(recipe.calls("noise_level.py"))
    assert "fold-1/prepared/held-out.jsonl" in search
    assert ["--snr=13" in call for call in recipe.calls("telephone.py")] == [True, True]
    pooled = (recipe.pooled / "scored/layers-8/layers-8.jsonl").read_text().splitlines()
    assert [f"fold-{n}/models" in line for n, line in enumerate(pooled, 1)] == [True, True]
    (matrix,) = recipe.calls("matrix")
    assert all(
        f"--{each}" in matrix for each in ("resample speakers", "preset default", "preset best")
    )
    assert all("conf/small.yaml" in call for call in recipe.calls("train"))


def test_a_failed_fold_is_named_and_the_others_are_kept(recipe):
    status, lines = recipe.run(FAIL="cross-score *fold-1*")
    (line,) = (line for line in lines if "failed" in line)
    assert line.startswith("Fold 1 of 2 failed") and line.endswith("out of memory")
    assert (status, recipe.calls("matrix")) == (1, [])
    assert "fold 1 is not finished" in recipe.refusal("--stage", "6")
    assert recipe.run("--fold", "1")[0] == 0
    assert "--ctc-weight 0" in recipe.calls("transcribe")[0]
    assert recipe.run("--stage", "6")[0] == 0


def test_a_killed_fold_goes_on_and_never_runs_twice_at_once(recipe):
    process = recipe.start("--fold", "1", HANG="cross-score *")
    while not (recipe.folder / "hanging").exists():
        assert process.poll() is None
        time.sleep(0.05)
    try:
        assert "fold 1 is already running" in recipe.refusal("--fold", "1")
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    assert recipe.run("--fold", "1")[0] == 0


def test_folds_run_apart_are_pooled_only_if_they_agree(recipe):
    status, lines = recipe.run("--fold", "2")
    assert status == 1 and lines[-1].endswith("run --fold 1 first, or give --snr")
    assert recipe.run("--fold", "2", "--snr", "20")[0] == recipe.run("--fold", "1")[0] == 0
    assert "fold 2 has noise at 20 dB" in recipe.refusal("--stage", "6")
    assert recipe.run("--fold", "2")[0] == 0
    assert "other options" in recipe.refusal("--stage", "6", "--bottleneck", "0.25")
    assert recipe.run("--stage", "6")[0] == 0
    assert len(recipe.calls("report.py")) == 1


def test_a_late_start_does_not_pass_off_old_steps_as_new(recipe):
    assert recipe.run("--fold", "1")[0] == 0
    assert recipe.run("--fold", "1", "--stage", "5", "--bottleneck", "0.25")[0] == 0
    assert recipe.calls("train") and "--bottleneck 0.25" in recipe.calls("cross-score")[0]


def test_too_many_folds_are_refused_once_before_any_starts(recipe):
    assert recipe.refusal(FAIL="prepare * test-1-of-2 *") == "out of memory"


@pytest.mark.parametrize(
    ("script", "options", "cause"),
    [
        ("run.sh", "--folds four", "give the number of folds"),
        ("run.sh", "--fold 3", "--fold takes 1 to 2, not 3"),
        ("run.sh", "--snr loud", "--snr takes decibels"),
        ("run.sh", "--ladder pretrained", "--folds trains its own ladders"),
        ("trial.sh", "", "fold 1 is not finished"),
        ("trial.sh", "--variants tall", "--variants takes some of: random"),
        ("trial.sh", "--depth 5", "--depth is one of the ladder's: 8"),
    ],
)
def test_wrong_options(recipe, script, options, cause):
    assert cause in recipe.refusal(*options.split(), script=script)


def test_the_trial_changes_one_thing_at_a_time(recipe):
    assert recipe.run("--fold", "1")[0] == recipe.run(script="trial.sh")[0] == 0
    changes = [("--random-start" in call, "--epochs" in call) for call in recipe.calls("fit")]
    assert changes == [(1, 0), (0, 1), (1, 1), (0, 0), (0, 0)]
    deep, wide = recipe.calls("train")
    assert "deepen_decoder=true" in deep and "output_size" not in deep
    assert "output_size=512" in wide and "deepen_decoder" not in wide
    assert recipe.calls("trial.py")[0].count("--row") == 6
    assert recipe.run("--variants", "deep", script="trial.sh")[0] == 0
    assert recipe.calls("trial.py")[0].count("--row") == 2
