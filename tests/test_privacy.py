"""A run reports nothing, and leaves nothing behind that it was not asked for."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import require, write_audio
from huggingface_hub import constants

from asrconf.calibration.presets import CTC
from asrconf.io import files
from asrconf.io.audio import RATE
from asrconf.io.recordings import names_for_sharing
from asrconf.models import store
from asrconf.runner.job import Job
from asrconf.transcript import Utterance


def test_flagging_opens_no_socket_and_leaves_no_file(default_model, sample, tmp_path):
    """strace also sees what compiled libraries do."""
    require(shutil.which("strace"), "needs Debian's strace")
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    settings = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home}
    settings |= {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "ASRCONF_CACHE": store.folder()}
    command = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=socket", "--output", trace]
    command += [sys.executable, "-m", "asrconf", "flag", sample.audio]
    result = subprocess.run(
        [*command, sample.audio.with_suffix(".txt")], env=settings, capture_output=True, text=True
    )
    assert f"Scored by {CTC}" in result.stderr
    assert "exited with 0" in trace.read_text()
    assert "socket(" not in trace.read_text()
    assert list(home.iterdir()) == []


def test_a_dask_worker_has_no_telemetry(tiny, tmp_path):
    """A worker meets asrconf only by unpickling a job."""
    code = "import pickle, sys; pickle.load(sys.stdin.buffer).scorer"
    settings = {"HOME": tmp_path, "ASRCONF_CACHE": store.folder()}
    job = pickle.dumps(Job((tiny["parakeet-ctc"],)))
    subprocess.run([sys.executable, "-c", code], input=job, env=settings, check=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("output", ["a.html", "a.csv", "a.tsv"])
def test_a_file_for_sharing_does_not_name_the_users_folders(run, tmp_path, output):
    (tmp_path / "private-folder").mkdir()
    audio = write_audio(tmp_path / "private-folder/talk.wav", np.zeros(RATE))
    Path("listing.jsonl").write_text(json.dumps({"id": "a", "audio": str(audio), "text": "hi"}))
    assert run("convert", "listing.jsonl", output).status == 0
    content = Path(output).read_text()
    assert "talk.wav" in content and "private-folder" not in content


def test_recordings_of_one_name_keep_only_the_folders_that_tell_them_apart():
    expected = {"/u/x/a/1.wav": "a/1.wav", "/u/x/b/1.wav": "b/1.wav", "/u/2.wav": "2.wav"}
    expected |= {"../u/3.wav": "3.wav", "clips/4.wav": "clips/4.wav"}
    utterances = [Utterance("a", audio=audio) for audio in [*expected, "cat /u/5.wav |", None]]
    assert names_for_sharing(utterances * 2) == expected


def test_a_half_written_output_is_private_and_a_whole_one_is_ordinary(tmp_path):
    def chunks():
        yield "half"
        assert [path.stat().st_mode & 0o077 for path in tmp_path.iterdir()] == [0]

    files.write_whole(tmp_path / "a.txt", chunks())
    (tmp_path / "b.txt").touch()
    assert (tmp_path / "a.txt").stat().st_mode == (tmp_path / "b.txt").stat().st_mode
