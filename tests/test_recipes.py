import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

RECIPES = Path(__file__).parents[1] / "recipes"


def bash(*arguments, cwd):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", *arguments],
        cwd=cwd,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )


def test_a_step_reruns_only_when_its_settings_or_inputs_change(tmp_path):
    script = f"""
        . '{RECIPES}/common.sh'
        echo 'echo "$1"; touch out' >work
        echo 1 >in; step sh work first in -o out; step sh work first in -o out
        step sh work setting in -o out
        echo 2 >in; step sh work setting in -o out
        rm out; step sh work setting in -o out
    """
    assert bash("-c", script, cwd=tmp_path).stdout.split() == ["first", *["setting"] * 3]


@pytest.mark.recipe
def test_commonvoice_quick(shared, tmp_path):
    data = shared / "data/commonvoice/en"
    result = bash(
        RECIPES / "commonvoice/run.sh", "--data", data, "--quick", "--out", "a b", cwd=tmp_path
    )
    assert result.returncode == 0, result.stderr
    assert "| `whisper-base`, text only |" in (tmp_path / "a b/RESULTS.md").read_text()


@pytest.mark.recipe
def test_an4_quick(shared, tmp_path):
    command = [RECIPES / "an4/run.sh", "--data", shared / "data/an4", "--quick", "--out", "a b"]
    result = bash(*command, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    cells = json.loads((tmp_path / "a b/matrix.json").read_text())["cells"]
    depths = {f"layers-{depth}" for depth in (4, 8, 12, 24)}
    assert {cell["scorer"] for cell in cells} == depths | {"fused"}
    assert {cell["subset"] for cell in cells} == {"held-out", "test"}
    assert {"dec-auto-posterior", "enc-sentence-distance"} < {cell["measure"] for cell in cells}
    decoders = [sys.executable, RECIPES / "an4/decoders.py", tmp_path / "a b"]
    table = subprocess.check_output(decoders, text=True)
    assert "| layers-24 |" in table and table in (tmp_path / "a b/RESULTS.md").read_text()
    again = bash(*command, "--stop-stage", "5", cwd=tmp_path)
    assert all(line.startswith("== Stage") for line in again.stderr.splitlines())


@pytest.mark.recipe
def test_an4_folds_and_trial_quick(shared, tmp_path):
    options = ["--data", shared / "data/an4", "--quick", "--out", "a b", "--folds", "2"]
    options += ["--depths", "2"]
    result = bash(RECIPES / "an4/run.sh", *options, "--snr", "20", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    pooled = tmp_path / "a b/folds-2"
    matrix = json.loads((pooled / "matrix.json").read_text())
    assert {cell["scorer"] for cell in matrix["cells"]} == {"layers-2"}
    assert len(matrix["provenance"]["models"]) == 2
    results = (pooled / "RESULTS.md").read_text()
    assert "signal-to-noise ratio of 20 dB" in results and "| train | 2 |" in results
    rates = re.findall(r"\| [12] \| \d+ \| \d+ \| ([\d.]+) / ([\d.]+) \|", results)
    assert "| layers-2 | 0." in results
    for subset, (one, other) in zip(("clean", "telephone"), zip(*rates, strict=True), strict=True):
        wer = next(100 * cell["wer"] for cell in matrix["cells"] if cell["subset"] == subset)
        assert min(float(one), float(other)) <= round(wer, 1) <= max(float(one), float(other))
    result = bash(
        RECIPES / "an4/trial.sh", *options, "--depth", "2", "--variants", "wide", cwd=tmp_path
    )
    assert result.returncode == 0, result.stderr
    trial = (pooled / "trial.md").read_text()
    assert f"| telephone | The usual scorer and autoencoder | {rates[0][1]} |" in trial
    assert trial.count("| Decoder and encoder 32 wide |") == 2


@pytest.mark.recipe
def test_mlqe_pe_quick(shared, tmp_path):
    data = ["--data", shared / "data/mlqe-pe", "--tatoeba", *shared.glob("data/tatoeba/*.gz")]
    result = bash(RECIPES / "mlqe-pe/run.sh", *data, "--quick", "--out", "a b", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    cells = json.loads((tmp_path / "a b/matrix.json").read_text())["cells"]
    assert {cell["level"] for cell in cells} == {"sentences", "source words", "target words"}
    aligners = {cell["measure"].partition("@")[2] for cell in cells}
    assert {"attention", "eflomal-forward", "eflomal-reverse", "internal-256"} < aligners


@pytest.mark.recipe
def test_a_recipe_goes_on_with_no_training_split_and_a_failed_model(shared, tiny, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "mine").symlink_to(tiny["parakeet-ctc"])
    options = ["--ladder", "none", "--models", "broken mine", "--language", "en", "--quick"]
    data = shared / "data/earnings22"
    result = bash(RECIPES / "custom/run.sh", "--data", data, *options, "--out", "a b", cwd=tmp_path)
    assert result.returncode == 3, result.stderr
    results = (tmp_path / "a b/RESULTS.md").read_text()
    assert "the learned measures are left out" in results and "in part: broken." in results
    cells = json.loads((tmp_path / "a b/matrix.json").read_text())["cells"]
    assert {cell["generator"] for cell in cells} == {"mine"}
    assert "dec-auto" not in {cell["measure"] for cell in cells}
