"""Steps that are skipped while their arguments, files and audio stay the same."""

import threading
from pathlib import Path

import pytest
from helpers import write_lines

from asrconf.research.steps import Steps


@pytest.fixture
def is_redone(tmp_path, monkeypatch):
    """Runs a step that reads a listing and a model's folder, and says whether it really ran."""
    monkeypatch.chdir(tmp_path)
    Path("model").mkdir()
    for name in ("a.wav", "model/weights"):
        Path(name).write_text("first")
    write_lines(Path("list.jsonl"), [{"id": "a", "audio": "a.wav", "text": "so"}])

    def step(*more, status=0):
        Path("ran").unlink(missing_ok=True)
        script = "touch ran out; exit $(cat status)"
        Path("status").write_text(str(status))
        command = ["sh", "-c", script, "list.jsonl", "model", *more, "-o", "out"]
        assert Steps().run(command) == status
        return Path("ran").exists()

    return step


@pytest.mark.parametrize("changed", ["a.wav", "model/weights", "out.done"])
def test_a_step_is_redone_when_what_it_reads_changes(is_redone, changed):
    assert [is_redone(), is_redone()] == [True, False]
    Path(changed).write_text("other")
    assert [is_redone(), is_redone()] == [True, False]


def test_a_setting_or_a_lost_output_counts_and_the_place_does_not(is_redone):
    assert is_redone("--device", "cuda")
    assert not is_redone("--device", "cpu", "--cache", "elsewhere")
    assert is_redone("--bottleneck", "0.25")
    Path("out").unlink()
    assert is_redone("--bottleneck", "0.25")


def test_a_step_that_failed_in_part_is_tried_again(is_redone):
    assert [is_redone(status=3), is_redone(), is_redone()] == [True, True, False]


def test_jobs_run_side_by_side_and_keep_their_order():
    all_started = threading.Barrier(3, timeout=60)

    def work(name):
        all_started.wait()
        return name != "b"

    assert Steps(3).successes(work, ["a", "b", "c"]) == ["a", "c"]
