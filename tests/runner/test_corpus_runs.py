"""Resuming, shards and clusters give what one unbroken process gives."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time

import distributed
import pytest
from helpers import nearly, read_lines, write_lines

import asrconf
from asrconf.runner import journal
from asrconf.scoring.speech_plan import SpeechPlan


@pytest.fixture
def flag(tmp_path, sample, tiny):
    """The arguments that flag a corpus of short clips."""
    shutil.copy(sample.audio, tmp_path / "talk.ogg")
    clip = {"audio": "talk.ogg", "text": "the weather will turn", "language": "en"}
    spans = [{"id": str(n), "start": n / 10, "end": n / 10 + 1.5} for n in range(72)]
    write_lines(tmp_path / "in.jsonl", [clip | span for span in spans])
    return ["flag", "in.jsonl", "--scorer", tiny["ctc"]]


@pytest.fixture
def scored(monkeypatch):
    """The ids scored so far. The run is killed at the 31st."""
    ids, result = [], SpeechPlan.scored

    def watch(plan, version):
        ids.append(plan.hypotheses[0].id)
        if len(ids) == 31:
            raise SystemExit(143)
        return result(plan, version)

    monkeypatch.setattr(SpeechPlan, "scored", watch)
    return ids


def test_a_killed_run_goes_on(run, flag, scored, tmp_path):
    assert run(*flag, "-o", "a.jsonl").status == 143
    assert not (tmp_path / "a.jsonl").exists()
    assert (tmp_path / ".a.jsonl.progress").stat().st_mode & 0o777 == 0o600
    with (tmp_path / ".a.jsonl.progress").open("a") as file:
        file.write("half a line")
    assert "30 of 72 items are done" in run(*flag, "-o", "a.jsonl").err
    assert scored[31:] == [str(number) for number in range(30, 72)]
    run(*flag, "-o", "b.jsonl")
    assert read_lines(tmp_path / "a.jsonl") == nearly(read_lines(tmp_path / "b.jsonl"))
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("change", ["setting", "audio", "text"])
def test_a_changed_run_starts_afresh(run, flag, scored, tmp_path, change):
    run(*flag, "-o", "a.jsonl")
    if change == "audio":
        os.utime(tmp_path / "talk.ogg", (0, 0))
    if change == "text":
        listing = tmp_path / "in.jsonl"
        listing.write_text(listing.read_text().replace("weather", "whether"))
    run(*flag, "-o", "a.jsonl", *["--float32"] * (change == "setting"))
    assert len(scored) == 31 + 72


def test_a_full_disk_under_the_progress_file_costs_no_output(run, flag, tmp_path, monkeypatch):
    def open_on_a_full_disk(*given, **named):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(journal, "open", open_on_a_full_disk, raising=False)
    result = run(*flag, "-o", "a.jsonl", "-o", "b.txt")
    assert result.err.count(".a.jsonl.progress: cannot be written (No space left") == 1
    assert (result.status, len((tmp_path / "b.txt").read_text().splitlines())) == (0, 72)


def test_shards_add_up(run, flag, tmp_path):
    for name, shard in {"a": "1/1", "b": "2/3"}.items():
        run(*flag, "--shard", shard, "-o", f"{name}.jsonl")
    assert read_lines(tmp_path / "b.jsonl") == nearly(read_lines(tmp_path / "a.jsonl")[1::3])


def test_a_cluster_that_loses_a_worker(run, flag, tmp_path):
    run(*flag, "-o", "alone.jsonl")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = client.run(os.getpid)
        arguments = [*flag, "--cluster", cluster.scheduler_address, "-o", "a.jsonl"]
        command = subprocess.Popen([sys.executable, "-m", "asrconf", *arguments], cwd=tmp_path)
        try:
            while not (busy := [name for name, tasks in client.processing().items() if tasks]):
                assert command.poll() is None
                time.sleep(0.05)
            os.kill(workers[busy[0]], signal.SIGKILL)
            assert command.wait(200) == 0
        finally:
            command.kill()
    assert read_lines(tmp_path / "a.jsonl") == nearly(read_lines(tmp_path / "alone.jsonl"))


def test_an_address_that_is_none(refused, flag):
    assert "no Dask scheduler answers" in refused(*flag, "--cluster", "nonsense://127.0.0.1")


def test_python_resumes_and_reports_progress(flag, scored, tiny, tmp_path):
    flagger, shares = asrconf.Flagger(scorers=tiny["ctc"]), []
    listing, resume = tmp_path / "in.jsonl", tmp_path / "progress"
    with pytest.raises(SystemExit):
        flagger.flag(listing, resume=resume)
    assert len(flagger.flag(listing, resume=resume, progress=shares.append)) == 72
    assert len(scored) == 31 + 42
    assert (shares[0], shares[-1], sorted(shares)) == (0, 1, shares)
    assert not resume.exists()


def test_another_file_is_not_taken_for_progress(flag, tiny, tmp_path):
    listing = tmp_path / "in.jsonl"
    content = listing.read_text()
    with pytest.raises(asrconf.InputError, match="is not a progress file"):
        asrconf.flag(listing, scorers=tiny["ctc"], resume=listing)
    assert listing.read_text() == content
