import contextlib
import io
import logging
import os
import shutil
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest
from helpers import require

from asrconf import cli, models
from asrconf.calibration.presets import CTC
from asrconf.cli.flag import SAMPLE
from asrconf.errors import InputError
from asrconf.io.audio import Recording
from asrconf.models import hub

REAL_MODELS = [
    "openai/whisper-tiny",
    "openai/whisper-base",
    "facebook/wav2vec2-base-960h",
    "google-t5/t5-small",
]

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("ASRCONF_DATA", Path(__file__).parents[2] / "shared"))
    require((folder / "data").is_dir(), "needs real recordings: set ASRCONF_DATA")
    return folder


@pytest.fixture(scope="session")
def sample():
    """The demo's synthetic recording, and what is really said in it."""
    recording = Recording(SAMPLE / "forecast.ogg")
    return SimpleNamespace(
        audio=SAMPLE / "forecast.ogg",
        samples=recording.read(0, recording.seconds),
        seconds=recording.seconds,
        text="The weather will turn cold in the north tonight. "
        "Expect fifteen inches of snow on the hills, and ice on the roads by Friday morning.",
    )


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A folder with a random model for each family."""
    import tiny_models  # imports torch, which most tests can do without

    return {
        name: str(build(tmp_path_factory.mktemp(name))) for name, build in tiny_models.ALL.items()
    }


@pytest.fixture(scope="session", autouse=True)
def own_cache(pytestconfig):
    """Graphs stay in pytest's cache, so that each is built once and none reaches the user's."""
    with pytest.MonkeyPatch.context() as patch:
        folder = os.environ.get("ASRCONF_CACHE") or pytestconfig.cache.mkdir("asrconf")
        patch.setenv("ASRCONF_CACHE", str(folder))
        yield


@pytest.fixture(scope="session")
def default_model(own_cache):
    """Downloads and converts the default preset's real model. Only the hub's refusal skips."""
    try:
        hub.locate(CTC)
    except InputError as error:
        if "Hugging Face refused" not in str(error):
            raise
        warnings.warn(message := f"THE DEFAULT MODEL IS NOT TESTED: {error}", stacklevel=1)
        pytest.skip(message)
    models.load(CTC, "cpu")


@pytest.fixture(scope="session")
def downloaded():
    """A first download writes to standard error, which tests of commands compare."""
    for name in REAL_MODELS:
        with contextlib.suppress(InputError):  # offline, only the tests that need it fail
            hub.locate(name)


@pytest.fixture
def run(monkeypatch, capsys, tmp_path, downloaded):
    """Runs the command line in this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    log = logging.getLogger("asrconf")
    monkeypatch.setattr(log, "handlers", [])
    monkeypatch.setattr(log, "propagate", True)

    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setattr(sys, "argv", ["asrconf", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return call


@pytest.fixture
def hears(tiny, sample, monkeypatch, tmp_path):
    """The presets' scorer, replaced by one that hears its `sentence`. `talk.ogg` is at hand."""
    from dictated import Dictated

    model = Dictated(tiny["parakeet-ctc"], sample.text)
    monkeypatch.setattr(models, "load", lambda *arguments, **settings: model)
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample.audio, "talk.ogg")
    return model


@pytest.fixture
def refused(run):
    """Runs a command that must fail with one line, and gives the line."""

    def call(*arguments, **streams):
        result = run(*arguments, **streams)
        assert (result.status, result.out) == (1, "")
        (line,) = result.err.splitlines()
        return line

    return call
