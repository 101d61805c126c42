import copy
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch
import yaml
from helpers import read_lines, write_lines

from asrconf import models
from asrconf.errors import InputError, extra
from asrconf.io.audio import RATE
from asrconf.measures import MEASURES
from asrconf.models.espnet import network as espnet_network
from asrconf.models.espnet.vocabulary import KINDS, Vocabulary
from asrconf.research.training import loop
from asrconf.research.training.config import read_config
from asrconf.research.training.kernels import use_cpu_kernels

CONFIGS = Path(__file__).parents[2] / "recipes/conf"
PHRASES = [
    (0.2, 1.6, "the weather will turn cold"),
    (1.6, 2.8, "in the north tonight"),
    (3.1, 4.6, "expect fifteen inches"),
    (4.6, 5.8, "of snow on the hills"),
]


@pytest.fixture
def training(tmp_path, sample):
    """Gives the arguments that train a tiny model on four phrases."""
    records = [
        {"id": f"u{start}", "audio": str(sample.audio), "start": start, "end": end, "text": line}
        for start, end, line in PHRASES
    ]
    write_lines(tmp_path / "train.jsonl", records)

    def arguments(folder, **changes):
        config = yaml.safe_load((CONFIGS / "quick.yaml").read_text())
        config |= {"depth": 2, "batch_seconds": 2, "specaug_conf": {"time_mask_width_range": 3}}
        (tmp_path / "conf.yaml").write_text(yaml.safe_dump(config | changes))
        return ["train", "train.jsonl", "--config", "conf.yaml", "-o", folder]

    return arguments


@pytest.mark.parametrize("kind", KINDS)
def test_vocabulary_round_trip(kind):
    vocabulary = Vocabulary.learn(kind, ["the cat sat", "that hat"], 20)
    first, unknown, last = vocabulary.spell([["the", "cat"], ["dog"], ["sat"]])
    assert unknown == []
    assert vocabulary.text(first + last).strip() == "the cat sat"


def test_the_cpu_kernels_give_espnets_own_gradients():
    config = read_config(CONFIGS / "small.yaml", depth=2)
    usual = espnet_network.build(config.network() | {"token_list": ["a", "b"]}, "").encoder
    quick = copy.deepcopy(usual)
    use_cpu_kernels(quick)
    features, lengths = torch.randn(2, 40, 35), torch.tensor([40, 25])
    for encoder in (usual, quick):
        encoder(features, lengths)[0][..., 0].sum().backward()
    for one, other in zip(usual.parameters(), quick.parameters(), strict=True):
        torch.testing.assert_close(other.grad, one.grad, atol=1e-3, rtol=1e-3)


def test_a_trained_model_recites_and_its_forced_score_is_the_beams(run, training, tmp_path, sample):
    plain = {"linear_units": 32, "dropout_rate": 0.0, "positional_dropout_rate": 0.0}
    changes = {
        "encoder_conf": plain | {"output_size": 32},
        "decoder_conf": plain | {"num_blocks": 1},
    }
    changes |= {"epochs": 200, "splice": 0, "specaug_conf": {}, "stochastic_depth": 0, "depth": 1}
    assert run(*training("m", batch_seconds=10, speed_change=0, **changes)).status == 0
    assert not (tmp_path / "m/work").exists()
    run("transcribe", "train.jsonl", "--model", "m", "--ctc-weight", 0, "-o", "h.jsonl")
    heard = [" ".join(w["text"] for w in r["words"]) for r in read_lines(tmp_path / "h.jsonl")]
    assert heard == [line for _, _, line in PHRASES]
    model = models.load("m")
    encoded = model.encode(sample.samples[int(0.2 * RATE) : int(1.6 * RATE)])
    ids, score = espnet_network.search(model.network, model.tensor(encoded.states), 0.3)
    trace = model.force(encoded, model.vocabulary.text(ids).split())
    assert float(MEASURES["posterior"](trace).sum()) == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize("tokens", ["char", "bpe"])
def test_a_killed_run_resumes_to_the_same_weights(run, training, tmp_path, monkeypatch, tokens):
    run(*training("whole", tokens=tokens))
    step = loop.Trainer._step

    def die(self, *given):
        if (self.progress.epoch, self.progress.step) == (3, 1):
            raise KeyboardInterrupt
        return step(self, *given)

    with monkeypatch.context() as patch:
        patch.setattr(loop.Trainer, "_step", die)
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        assert run(*training("broken", tokens=tokens)).status == 1
    assert "Resuming in epoch 4" in run(*training("broken", tokens=tokens)).err
    whole, resumed = (
        safetensors.torch.load_file(tmp_path / name / "model.safetensors")
        for name in ("whole", "broken")
    )
    torch.testing.assert_close(resumed, whole)


def test_two_processes(training, tmp_path):
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr",
        "127.0.0.1",
    ]
    command = [*launch, "--nproc-per-node", "2", "-m", "asrconf", *training("m"), "--device", "cpu"]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    result = subprocess.run(
        command, cwd=tmp_path, env=os.environ | loopback, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("Epoch 4 of 4") == 1
    assert len(models.load(str(tmp_path / "m")).network.encoder.encoders) == 2


def test_bad_clips_are_reported_and_other_settings_refused(
    run, refused, training, tmp_path, sample
):
    audio = str(sample.audio)
    bad = [
        {"id": "gone", "audio": "gone.wav", "text": "a"},
        {"id": "blank", "audio": audio, "text": ""},
        {"id": "short", "audio": audio, "start": 1, "end": 1.05, "text": "a"},
    ]
    write_lines(tmp_path / "train.jsonl", read_lines(tmp_path / "train.jsonl") + bad)
    result = run(*training("m", epochs=1))
    assert result.status == 0
    assert all(f"{record['id']} is left out" in result.err for record in bad)
    assert "another depth (2)" in refused(*training("m", epochs=1), "--depth", 3)
    assert run(*training("m", epochs=1), "--depth", 3, "--restart").status == 0


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"epocs": 3}, "unknown key 'epocs'"),
        ({"epochs": "many"}, "epochs should be of type int"),
        ({"splice": 2}, "splice should be from 0"),
        ({"encoder_conf": {"width": 3}}, "encoder_conf has no 'width'"),
    ],
)
def test_wrong_config(refused, training, changes, cause):
    assert f"conf.yaml: {cause}" in refused(*training("m", **changes))


@pytest.mark.parametrize(("name", "decoder_layers"), [("small", 2), ("full", 8)])
def test_shipped_configs_build(name, decoder_layers):
    settings = read_config(CONFIGS / f"{name}.yaml", depth=8).network()
    network = espnet_network.build(settings | {"token_list": ["a", "b"]}, name)
    assert (len(network.encoder.encoders), len(network.decoder.decoders)) == (8, decoder_layers)


def test_settings_on_the_command_line_replace_the_configs(refused, training):
    changes = ["deepen_decoder=true", "encoder_conf.output_size=512"]
    settings = read_config(CONFIGS / "small.yaml", changes, depth=8).network()
    encoder = settings["encoder_conf"]
    assert (encoder["output_size"], encoder["attention_heads"]) == (512, 4)
    assert settings["decoder_conf"]["num_blocks"] == 8
    for change, cause in {
        "epochs": "expected KEY=VALUE",
        "epochs.first=1": "expected KEY=VALUE",
        "epochs=[": "not plain YAML",
        "epocs=3": "unknown key 'epocs'",
    }.items():
        assert cause in refused(*training("m"), "--set", change)


def test_a_checkpoint_of_another_depth_is_refused(tiny, tmp_path):
    folder = shutil.copytree(Path(tiny["espnet"]).parents[1], tmp_path / "a") / "exp/asr_train"
    config = folder / "config.yaml"
    config.write_text(config.read_text().replace("num_blocks: 2", "num_blocks: 1"))
    with pytest.raises(InputError, match="valid.acc.ave.pth: is of another depth"):
        models.load(str(folder))


def test_a_missing_extra_says_how_to_install_it():
    with pytest.raises(InputError, match=r"asrconf\[research\]"), extra("research"):
        import not_installed_at_all  # noqa: F401
