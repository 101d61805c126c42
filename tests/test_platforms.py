"""What other systems do differently. Each difference is simulated."""

import builtins
import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import read_lines, write_audio

from asrconf import parallel
from asrconf.io.audio import RATE
from asrconf.io.inputs import read_input

PRINT_RUSSIAN = """
from asrconf import cli
cli.cli.command("say")(lambda: print("север"))
cli.main()
"""


def test_redirected_output_is_utf_8_under_a_windows_code_page():
    command = [sys.executable, "-c", PRINT_RUSSIAN, "say"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert printed.decode().strip() == "север"


def test_audio_on_another_drive_gets_an_absolute_path(run, tmp_path, monkeypatch):
    def relpath(*paths):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    audio = write_audio(tmp_path / "a.wav", np.zeros(RATE))
    (listing := Path("corpus/metadata.csv")).parent.mkdir()
    listing.write_text(f"file_name,text\n{audio},hi\n")
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", relpath)
        result = run("convert", listing, "a.jsonl", "--to", "huggingface")
        (passage,) = read_input(listing.parent).passages
    assert (result.status, passage.whole.audio) == (0, str(audio))
    assert read_lines(Path("a.jsonl"))[0]["file_name"] == audio.as_posix()


def test_an_output_that_is_open_in_word_costs_no_work(refused, monkeypatch):
    def replace(*paths):
        raise PermissionError(13, "Access is denied")

    for name, content in {"a.txt": "new\n", "b.txt": "open", "b (2).txt": "other"}.items():
        Path(name).write_text(content)
    monkeypatch.setattr(Path, "replace", replace)
    line = refused("convert", "a.txt", "b.txt")
    assert "b.txt: is open in another program" in line and line.endswith("b (3).txt")
    kept = [Path(name).read_text() for name in ("b.txt", "b (2).txt", "b (3).txt")]
    assert kept == ["open", "other", "new\n"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these quotas")
def test_a_containers_quota_limits_the_threads(monkeypatch):
    quota, real_open, exists = "/sys/fs/cgroup/cpu.max", open, os.path.exists

    def open_file(path, *given, **named):
        return io.StringIO("300000 100000") if path == quota else real_open(path, *given, **named)

    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(64)))
    monkeypatch.setattr(os.path, "exists", lambda path: path == quota or exists(path))
    monkeypatch.setattr(builtins, "open", open_file)
    assert parallel._cores() == 3
