"""Training and scoring on CUDA. These skip on a machine with no GPU."""

from pathlib import Path

import pytest
import torch
from helpers import read_lines, write_lines

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
QUICK = Path(__file__).parents[2] / "recipes/conf/quick.yaml"


@pytest.fixture
def listing(sample, tmp_path):
    clip = {"id": "a", "audio": str(sample.audio), "language": "en", "text": sample.text}
    return write_lines(tmp_path / "a.jsonl", [clip])


def posteriors(run, listing, model, *options):
    assert run("score", listing, "--scorer", model, *options, "-o", "s.jsonl").status == 0
    (scored,) = read_lines(Path("s.jsonl"))
    return [word.get("scores", {}).get(f"{model}:posterior", 0) for word in scored["words"]]


@pytest.mark.parametrize("family", ["espnet", "whisper", "ctc"])
def test_a_gpu_scores_as_the_cpu_does(run, tiny, listing, family):
    expected = posteriors(run, listing, tiny[family], "--device", "cpu", "--float32")
    assert any(expected)
    for precision in (["--float32"], []):
        found = posteriors(run, listing, tiny[family], "--device", "cuda", *precision)
        assert found == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("is_mixed", ["true", "false"])
def test_a_model_is_trained_and_fitted_on_a_gpu(run, listing, is_mixed):
    settings = ["--set", f"mixed_precision={is_mixed}", "--set", "epochs=30", "--depth", 1]
    result = run("train", listing, "--config", QUICK, *settings, "--device", "cuda", "-o", "m")
    assert result.status == 0
    losses = [float(line.split()[6][:-1]) for line in result.err.splitlines() if "loss" in line]
    assert losses[-1] < losses[0]
    assert run("fit", listing, "--scorer", "m", "--device", "cuda", "-o", "fitted").status == 0
    found = posteriors(run, listing, "m", "--device", "cuda", "--fitted", "fitted")
    assert found == pytest.approx(posteriors(run, listing, "m", "--device", "cpu"), abs=0.1)
