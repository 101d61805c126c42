"""ESPnet's models as its zoo ships them, against ESPnet's own inference on random weights."""

import argparse
import contextlib
import os
import re
import shutil
import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec

import numpy as np
import pytest
import torch
import yaml

from asrconf import models
from asrconf.errors import InputError
from asrconf.io.audio import RATE
from asrconf.models import espnet_files, hub
from asrconf.models.espnet import network
from asrconf.models.espnet.vocabulary import Vocabulary
from asrconf.research.matrix.listings import names_of

CONFIG, WEIGHTS = "exp/asr_train/config.yaml", "exp/asr_train/valid.acc.ave_10best.pth"
SUBWORDS, STATISTICS = "data/en_token_list/bpe.model", "exp/asr_stats/train/feats_stats.npz"
ENCODERS = {
    "transformer": {"linear_units": 16},
    "conformer": {"linear_units": 16, "macaron_style": True, "use_cnn_module": True},
    "branchformer": {"cgmlp_linear_units": 16, "merge_method": "concat"},
    "e_branchformer": {"cgmlp_linear_units": 16, "linear_units": 16, "use_ffn": True},
}


@pytest.fixture(scope="module")
def espnet():
    """ESPnet's own task and inference."""
    # This converter of spelling to sounds downloads data as it is imported, and ASR never calls it.
    sys.modules.setdefault("g2p_en", module_from_spec(ModuleSpec("g2p_en", None)))
    from espnet2.bin.asr_inference import Speech2Text
    from espnet2.tasks.asr import ASRTask

    return argparse.Namespace(task=ASRTask, inference=Speech2Text)


@pytest.fixture
def pack(espnet, tmp_path):
    """Has ESPnet build a random model with all its default settings, and lays out its files."""

    def build(encoder="e_branchformer", normalize="global_mvn", tokens="bpe"):
        root = tmp_path / "zoo-model"
        for name in (CONFIG, SUBWORDS, STATISTICS):
            (root / name).parent.mkdir(parents=True)
        vocabulary = Vocabulary.learn(tokens, ["THE QUICK BROWN FOX JUMPS OVER LAZY DOGS"], 30)
        (root / SUBWORDS).write_bytes(vocabulary.subwords or b"")
        means = np.linspace(-12, -6, 23)
        np.savez(root / STATISTICS, count=1, sum=means, sum_square=means**2 + 9)
        config = vars(espnet.task.get_parser().parse_args([])) | {
            "token_type": tokens,
            "token_list": vocabulary.tokens,
            "bpemodel": SUBWORDS if tokens == "bpe" else None,
            "frontend_conf": {"fs": "16k", "n_mels": 23, "hop_length": 320},
            "specaug": "specaug",
            "specaug_conf": {"time_mask_width_range": [0, 5]},
            "normalize": normalize,
            "normalize_conf": {"stats_file": STATISTICS} if normalize == "global_mvn" else {},
            "encoder": encoder,
            "encoder_conf": {"output_size": 16, "num_blocks": 2, **ENCODERS[encoder]},
            "decoder": "transformer",
            "decoder_conf": {"linear_units": 16, "num_blocks": 2},
            "model_conf": {"ctc_weight": 0.3, "extract_feats_in_collect_stats": False},
        }
        (root / CONFIG).write_text(yaml.safe_dump(config))
        meta = {"files": {"asr_model_file": WEIGHTS}, "yaml_files": {"asr_train_config": CONFIG}}
        (root / "meta.yaml").write_text(yaml.safe_dump(meta))
        (root / "README.md").write_text("---\nlanguage: en\n---\n")
        torch.manual_seed(0)
        with contextlib.chdir(root):
            torch.save(espnet.task.build_model(argparse.Namespace(**config)).state_dict(), WEIGHTS)
        return root

    return build


def change(root, **settings):
    (root / CONFIG).write_text(
        yaml.safe_dump(yaml.safe_load((root / CONFIG).read_text()) | settings)
    )


@pytest.mark.parametrize(
    ("encoder", "normalize", "tokens"),
    [
        ("transformer", "utterance_mvn", "char"),
        ("conformer", "global_mvn", "bpe"),
        ("branchformer", None, "word"),
        ("e_branchformer", "global_mvn", "bpe"),
    ],
)
def test_it_hears_and_scores_as_espnet_does(
    espnet, pack, sample, monkeypatch, encoder, normalize, tokens
):
    root, samples = pack(encoder, normalize, tokens), sample.samples[: 2 * RATE]
    with contextlib.chdir(root):
        theirs = espnet.inference(CONFIG, WEIGHTS, ctc_weight=0.3, beam_size=network.BEAM)
        ids = theirs.converter.tokens2ids(theirs.tokenizer.text2tokens("THE LAZY FOX"))
    (root / STATISTICS).unlink()  # the checkpoint holds them too
    ours = models.load(str(root), "cpu")
    encoded = ours.encode(samples)

    speech = torch.from_numpy(samples)[None], torch.tensor([len(samples)])
    with torch.no_grad():
        states, frames = theirs.asr_model.encode(*speech)
    np.testing.assert_allclose(encoded.states, states[0], atol=1e-4)

    monkeypatch.setattr(network, "SMALL_VOCABULARY", 0)  # ESPnet prunes whatever the size
    text, _, _, best = theirs(samples)[0]
    found, _ = network.search(ours.network, ours.tensor(encoded.states), 0.3)
    assert found and found == [token for token in best.yseq.tolist() if token != ours.network.eos]
    heard = [word.text for word in ours.generate([encoded])[0]]
    assert "".join(heard) == re.sub(r"<unk>|\u2047|\s", "", text).lower()

    fed = torch.tensor([[ours.network.sos, *ids]])
    with torch.no_grad():
        logits, _ = theirs.asr_model.decoder(states, frames, fed, torch.tensor([len(ids) + 1]))
    trace = ours.force(encoded, ["The", "lazy", "fox."])
    assert trace.ids[:-1].tolist() == ids
    np.testing.assert_allclose(trace.log_probs, logits[0].log_softmax(1), atol=1e-4)


def test_a_root_an_experiment_and_a_checkpoint_are_one_model(pack):
    root = pack()
    shutil.copy(root / WEIGHTS, early := root / "exp/asr_train/3epoch.pth")
    for path in (root, root / "exp/asr_train", root / WEIGHTS):
        assert models.load(str(path)).weight_files == [root / WEIGHTS]
    assert models.load(str(early)).weight_files == [early]
    assert models.load(str(root)).languages == {"en"}
    (root / "meta.yaml").unlink()
    assert models.load(str(root)).weight_files == [root / WEIGHTS]
    shutil.copytree(root / "exp/asr_train", root / "exp/asr_other")
    with pytest.raises(InputError, match="holds 2 ESPnet experiments; give one, such as"):
        models.load(str(root))


def test_paths_of_another_machine_and_an_old_ctc_loss_are_no_obstacle(pack):
    change(root := pack(), bpemodel=f"/gone/cache/{SUBWORDS}", ctc_conf={"ctc_type": "warpctc"})
    assert models.load(str(root)).vocabulary.spell([["fox"]]) != [[]]


def test_a_model_that_levels_its_audio_hears_any_volume_alike(pack, sample):
    change(root := pack(), speech_volume_normalize=1.0)
    model, samples = models.load(str(root), "cpu"), sample.samples[:RATE]
    loud, quiet = (model.encode(samples * gain).states for gain in (1, 1 / 16))
    np.testing.assert_allclose(loud, quiet, atol=1e-4)


def test_an_older_conformer_loads_in_silence(pack, caplog):
    models.load(str(pack("conformer")))
    assert not caplog.records


def test_a_mark_in_small_letters_leaves_a_vocabulary_in_capitals():
    tokens = ["<blank>", "[noise]", "HELLO", "THERE", "<sos/eos>"]
    assert Vocabulary("word", tokens).spell([["there"]]) == [[3]]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"frontend": "s3prl"}, "frontend is 's3prl', and asrconf supports only default"),
        ({"encoder": "contextual_block_conformer"}, "encoder is 'contextual_block_conformer'"),
        ({"decoder": "transducer"}, "decoder is 'transducer'"),
        ({"token_type": "whisper_en", "bpemodel": "whisper_en"}, "token_type is 'whisper_en'"),
        ({"frontend_conf": {"fs": "8k"}}, "frontend_conf.fs is '8k'"),
        ({"model_conf": {"ctc_weight": 1.0}}, "CTC weight of 1"),
        ({"use_adapter": True}, "use_adapter is True"),
        ({"bpemodel": "data/other.model"}, "name data/other.model, which is missing"),
        ({"token_list": ["<blank>", "A", "<sos/eos>"]}, "bpe.model: is of another model"),
        ({"encoder_conf": {"output_size": 8, "num_blocks": 2}}, "is of another depth or kind"),
    ],
)
def test_what_is_not_supported_is_refused_by_its_name(pack, settings, cause):
    change(root := pack("transformer"), **settings)
    with pytest.raises(InputError, match=cause):
        models.load(str(root))


def test_a_model_for_another_task_is_named(tmp_path):
    (tmp_path / "meta.yaml").write_text("files: {s2t_model_file: a.pth}\nyaml_files: {}")
    with pytest.raises(InputError, match="names s2t_model_file; asrconf takes only"):
        models.load(str(tmp_path))


def test_a_checkpoint_runs_no_code(pack, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    torch.save({"weight": MakesAFolder()}, (root := pack()) / WEIGHTS)
    with pytest.raises(InputError, match="not a checkpoint of plain weights"):
        models.load(str(root))
    assert not (tmp_path / "made").exists()


@pytest.fixture
def publish(monkeypatch, tmp_path):
    """Puts a folder on a stand-in for the hub, and gives the names that are then fetched."""
    stored, fetched = tmp_path / "hub/models--zoo--model", []
    (stored / "refs").mkdir(parents=True)
    (stored / "refs/main").write_text("c" * 40)
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(stored.parent))

    def serve(root):
        def download(name, file, revision):
            (path := stored / "snapshots" / ("c" * 40) / file).parent.mkdir(
                parents=True, exist_ok=True
            )
            fetched.append(file)
            return shutil.copy(root / file, path)

        files = [path.relative_to(root).as_posix() for path in root.rglob("*.*")]
        monkeypatch.setattr(hub, "_list_files", lambda name: files)
        monkeypatch.setattr(hub.hub, "hf_hub_download", download)
        return fetched

    return serve


def test_a_hub_name_fetches_what_scoring_needs_once(pack, publish):
    fetched = publish(pack())
    (weights,) = models.load("zoo/model").weight_files
    models.load("zoo/model")
    assert fetched == ["meta.yaml", CONFIG, "README.md", SUBWORDS, WEIGHTS]
    assert hub.identity("zoo/model") == hub.weights_checksum([weights])
    weights.unlink()
    assert models.load("zoo/model").weight_files == [weights]


def test_an_unsupported_model_is_refused_before_its_weights_are_fetched(pack, publish):
    change(root := pack(), frontend="s3prl")
    fetched = publish(root)
    with pytest.raises(InputError, match="frontend is 's3prl'"):
        models.load("zoo/model")
    assert fetched == [espnet_files.META, CONFIG]


def test_checkpoints_of_one_name_are_told_apart_in_the_matrix():
    names = names_of(["exp/asr_a/valid.acc.ave.pth", "exp/asr_b/valid.acc.ave.pth"], [])
    assert names == ["asr_a-valid.acc.ave", "asr_b-valid.acc.ave"]
