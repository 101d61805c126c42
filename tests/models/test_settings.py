"""The settings that come with a model."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import safetensors.torch
import tokenizers
import torch

from asrconf import models
from asrconf.errors import InputError
from asrconf.models import card, hub
from asrconf.models.espnet.model import load_strictly
from asrconf.models.pytorch import gpu


@pytest.fixture
def copy(tiny, tmp_path):
    return lambda family, name="model": shutil.copytree(tiny[family], tmp_path / name)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("language: de", {"de"}),
        ("language:\n- no\n- sv-SE\n- multilingual", {"no", "sv"}),
        ("license: mit", None),
        ("language: [", None),
    ],
)
def test_a_ctc_models_languages_come_from_its_card_and_not_its_name(copy, header, expected):
    folder = copy("ctc", "de-100h")
    (folder / "README.md").write_text(f"---\n{header}\n---\n# A model\n")
    assert models.load(str(folder)).languages == card.languages(folder) == expected


def test_a_copy_of_wav2vec2_knows_only_english(copy, monkeypatch):
    folder = copy("ctc", "w2v")
    monkeypatch.setitem(hub.PINS, "facebook/wav2vec2-base-960h", hub.Pin("", hub.identity(folder)))
    assert models.load(str(folder)).languages == {"en"}


def test_a_model_with_adapters_knows_only_the_one_in_its_weights(copy):
    folder = copy("ctc")
    (folder / "README.md").write_text("---\nlanguage: [en, de]\n---\n")
    (folder / "tokenizer_config.json").write_text('{"target_lang": "eng"}')
    assert models.load(str(folder)).languages == {"en"}


def test_truncation_saved_in_a_tokenizer_drops_no_words(copy, sample):
    path = str(copy("whisper") / "tokenizer.json")
    tokenizer = tokenizers.Tokenizer.from_file(path)
    tokenizer.enable_truncation(8)
    tokenizer.save(path)
    model = models.load(os.path.dirname(path))
    assert all(model.force(model.encode(sample.samples), sample.text.split()).rows)


def test_a_whisper_folder_without_its_vocabulary_is_refused(copy):
    (folder := copy("whisper")).joinpath("tokenizer.json").unlink()
    with pytest.raises(InputError, match="model: "):
        models.load(str(folder))


@pytest.mark.parametrize("language", ["de", "<|de|>", "german"])
def test_a_fine_tunes_language_is_its_default(copy, sample, language):
    path = copy("whisper") / "generation_config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"language": language}))
    model = models.load(str(path.parent))
    assert model.detect_language(model.encode(sample.samples)) == {"de": 1.0}


def test_checkpoint_keys_are_compared_after_the_networks_own_renaming(tmp_path):
    def rename(module, weights, *rest):
        weights["bias"] = weights.pop("0.bias")

    network, stored = torch.nn.Linear(1, 1), {"weight": torch.ones(1, 1), "0.bias": torch.ones(1)}
    network.register_load_state_dict_pre_hook(rename)
    safetensors.torch.save_file(stored, tmp_path / "a.safetensors")
    load_strictly(network, tmp_path / "a.safetensors")
    assert network.bias.item() == 1


def test_float32_on_a_gpu_is_not_halved(tiny, sample, monkeypatch):
    model = models.load(tiny["ctc"], "cpu", float32=True)
    monkeypatch.setattr(model, "tensor", torch.as_tensor)
    monkeypatch.setattr(model, "device", torch.device("cuda"))
    monkeypatch.setattr(gpu, "in_half_precision", None)
    assert model.encode(sample.samples[:8000]).states.dtype == "float32"


def test_omp_threads_win_over_the_limit_that_dask_sets():
    code = "import asrconf.models.pytorch, torch; print(torch.get_num_threads())"
    settings = os.environ | {"OMP_NUM_THREADS": "2", "MKL_NUM_THREADS": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=settings).split() == [b"2"]
