"""The package works with none of its extras, and flagging loads nothing of `research`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# A module that is None in sys.modules cannot be imported.
WITHOUT_EXTRAS = """
import atexit, sys
sys.modules.update(dict.fromkeys(
    "annoy distributed eflomal espnet espnet2 faster_whisper librosa matplotlib sacrebleu".split()
))
atexit.register(lambda: print([name for name in sys.modules if "asrconf.research" in name]))
from asrconf.cli import main
main()
"""


def asrconf(*arguments):
    command = [sys.executable, "-c", WITHOUT_EXTRAS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_flagging_needs_no_extra_and_no_research(tiny, sample, tmp_path):
    scorers = ["--scorer", tiny["whisper"], "--scorer", tiny["ctc"]]
    transcript = sample.audio.with_suffix(".txt")
    result = asrconf("flag", sample.audio, transcript, *scorers, "-o", tmp_path / "a.html")
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines()[-1] == "[]"


def test_a_missing_extra_is_named_in_one_line(sample):
    result = asrconf("flag", sample.audio, "--cluster", "tcp://127.0.0.1:1")
    (line,) = result.stderr.splitlines()
    assert line.endswith(f'{sys.executable} -m pip install "asrconf[cluster]"')


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder) for path in paths}


@pytest.mark.light
def test_the_light_install(tiny, sample, tmp_path):
    folder = Path(os.environ["ASRCONF_LIGHT"])
    assert sum(path.lstat().st_size for path in folder.rglob("*")) < 750e6
    assert not list(folder.glob("lib/*/site-packages/torch*"))
    (installed,), source = folder.glob("lib/*/site-packages/asrconf"), Path(__file__).parents[1]
    assert files_in(installed) == files_in(source / "asrconf")

    def light(*arguments):
        command = [folder / "bin/asrconf", *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    flag = ["flag", sample.audio, sample.audio.with_suffix(".txt"), "--scorer"]
    outputs = ["-o", "a.jsonl", "-o", "a.html", "-o", "a.srt"]
    result = light(*flag, tiny["parakeet-ctc"], "--scorer", tiny["parakeet-tdt"], *outputs)
    assert result.returncode == 0, result.stderr
    assert "WER 0.0%" in light("evaluate", "a.jsonl", "a.srt").stdout
    *_, line = light(*flag, tiny["whisper"]).stderr.splitlines()
    assert line.endswith(' -m pip install "asrconf[torch]"')
