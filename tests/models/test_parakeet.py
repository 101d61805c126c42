"""The Parakeet families, on tiny random models."""

import errno
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
import transformers

from asrconf import models
from asrconf.errors import InputError
from asrconf.io.audio import RATE
from asrconf.measures import FURTHER_MEASURES
from asrconf.measures.pooling import pool
from asrconf.models import store
from asrconf.models.mel import mel_power
from asrconf.models.parakeet import features, graph, runtime
from asrconf.models.parakeet.onnx_writer import GraphWriter
from asrconf.models.parakeet.transducer import best_path, join

KINDS = {"parakeet-ctc": transformers.ParakeetForCTC, "parakeet-tdt": transformers.ParakeetForTDT}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASRCONF_CACHE", str(tmp_path / "cache"))
    return store.folder() / "graphs"


def their_features(samples, bins):
    extractor = transformers.ParakeetFeatureExtractor(feature_size=bins)
    given = extractor(samples, sampling_rate=RATE, return_tensors="pt")
    return given.input_features[:, : int(given.attention_mask.sum())]


@pytest.mark.parametrize("family", KINDS)
@pytest.mark.parametrize("length", [900, 12_345, 30 * RATE])
def test_the_graph_equals_the_transformers_encoder(tiny, sample, family, length):
    ours, samples = (
        models.load(tiny[family], "cpu", True),
        np.tile(sample.samples[RATE:], 4)[:length],
    )
    bins = ours.config["encoder_config"]["num_mel_bins"]
    mel, expected = (
        features.normalised_log(mel_power(samples, bins)),
        their_features(samples, bins),
    )
    np.testing.assert_allclose(mel, expected[0], atol=5e-3)
    with torch.no_grad():
        states = KINDS[family].from_pretrained(tiny[family]).encoder(torch.from_numpy(mel)[None])[0]
    np.testing.assert_allclose(ours.encoder(mel), states[0], atol=2e-3)


@pytest.mark.parametrize("family", KINDS)
def test_int8_states_follow_float32(tiny, sample, family):
    exact, rounded = (
        models.load(tiny[family], "cpu", full).encode(sample.samples).states
        for full in (True, False)
    )
    assert 0 < np.linalg.norm(exact - rounded) < 0.1 * np.linalg.norm(exact)


def test_int8_products_cannot_overflow_without_vnni(tmp_path):
    """Such processors add two products of a byte and a weight in 16 bits."""
    with (tmp_path / "a.data").open("wb") as data:
        writer = GraphWriter(data)
        encoder = graph._Encoder(writer, {"hidden_size": 64, "num_attention_heads": 1}, {}, True)
        result = encoder._linear("features", np.ones((64, 64), "f"), np.zeros(64, "f"))
    writer.save(tmp_path / "a.onnx", "features", [1, 1, 8, 64], result)
    assert runtime.Encoder(tmp_path / "a.onnx", "cpu")(np.ones((8, 64), "f")) == pytest.approx(64)
    assert 2 * 255 * graph.WEIGHT_LEVELS < 2**15


def test_bfloat16_weights_load(tiny, sample, tmp_path):
    shutil.copy(f"{tiny['parakeet-ctc']}/tokenizer.json", tmp_path)
    KINDS["parakeet-ctc"].from_pretrained(tiny["parakeet-ctc"]).bfloat16().save_pretrained(tmp_path)
    one, other = (
        models.load(str(folder), "cpu", True).encode(sample.samples).states
        for folder in (tiny["parakeet-ctc"], tmp_path)
    )
    assert np.linalg.norm(one - other) < 0.1 * np.linalg.norm(one)


def test_the_transducer_equals_transformers_lattice(tiny, sample):
    ours, tokens = models.load(tiny["parakeet-tdt"], "cpu", True).transducer, [5, 9, 9, 2]
    theirs = KINDS["parakeet-tdt"].from_pretrained(tiny["parakeet-tdt"])
    with torch.no_grad():
        fed = torch.tensor([[ours.blank, *tokens]])
        result = theirs(their_features(sample.samples[:RATE], 128), decoder_input_ids=fed)
    clip = ours.project(result.last_hidden_state[0].numpy())
    states = join(clip[:, None], ours.predict([tokens, [1]])[0]).reshape(-1, clip.shape[1])
    expected = result.logits[0, ..., : ours.size].log_softmax(-1).flatten(0, 1)
    np.testing.assert_allclose(ours.head(states), expected, atol=1e-4)


def test_greedy_search_equals_transformers(tiny, sample):
    model, mel = (
        models.load(tiny["parakeet-tdt"], "cpu", True),
        their_features(sample.samples[: 3 * RATE], 128),
    )
    ours, theirs = model.transducer, KINDS["parakeet-tdt"].from_pretrained(tiny["parakeet-tdt"])
    settings = {"decoder_start_token_id": ours.blank, "eos_token_id": None, "max_new_tokens": 99}
    settings["suppress_tokens"] = list(range(ours.size, ours.size + len(ours.durations)))
    expected = theirs.generate(mel, **settings).sequences[0].tolist()
    (found,) = ours.search([ours.project(model.encoder(mel[0].numpy()))])
    assert len(found) > 5
    assert [each.token for each in found] == [token for token in expected if token != ours.blank]


@pytest.mark.parametrize("seed", range(20))
def test_the_transducers_alignment_is_the_best_of_all_paths(seed):
    durations, frames, tokens = [0, 1, 2], 4, seed % 4
    emit, wait = -np.random.default_rng(seed).exponential(size=(2, frames, tokens + 1, 3))

    def paths(frame, count):
        if frame >= frames:
            yield from [(0.0, [])] * (count == tokens)
            return
        moves = [(d, False) for d in durations[1:]] + [
            (d, True) for d in durations if count < tokens
        ]
        for duration, emits in moves:
            score = (emit if emits else wait)[frame, count, duration]
            for rest, steps in paths(frame + duration, count + emits):
                yield score + rest, [(frame, count, emits), *steps]

    assert best_path(emit, wait, durations) == max(paths(0, 0))[1]


@pytest.mark.parametrize("family", KINDS)
def test_further_measures_give_each_word_a_finite_value(tiny, sample, family):
    model = models.load(tiny[family], "cpu")
    encoded = model.encode(sample.samples[: 2 * RATE])
    (encoded.decoded,) = model.generate([encoded])
    trace = model.force(encoded, ["the", "москва", "weather"])
    for name in model.further_measures:
        first, unspelled, last = pool(trace, FURTHER_MEASURES[name](trace))
        assert unspelled is None
        assert np.isfinite([first, last]).all()


def test_regrets_add_up_to_what_the_forced_path_loses(tiny, sample):
    model = models.load(tiny["parakeet-ctc"], "cpu")
    trace = model.force(model.encode(sample.samples[: 2 * RATE]), ["the", "weather"])
    log_probs, path, _ = trace.memo
    own, before, after = (
        pool(trace, FURTHER_MEASURES[f"regret{end}"](trace)) for end in ("", "-before", "-after")
    )
    lost = (log_probs[np.arange(len(path)), path] - log_probs.max(1)).sum()
    assert after[0] == before[1]
    assert before[0] + sum(own) + sum(after) == pytest.approx(lost, rel=1e-4)


def test_silence_is_skipped_but_not_quiet_speech_and_times_hold(tiny, sample):
    speech = sample.samples[RATE : 2 * RATE]
    samples = np.concatenate([speech, np.zeros(4 * RATE, "f"), speech / 30])
    samples += np.random.default_rng(0).normal(0, 1e-4, len(samples)).astype("f")
    model = models.load(tiny["parakeet-ctc"], "cpu")
    encoded = model.encode(samples)
    assert {*range(12), *range(63, 75)} < {*encoded.frames} < {*range(17), *range(58, 76)}
    spans = model.force(encoded, ["the"] * (len(encoded.frames) // 2)).spans
    assert spans[0][0] < 1 < 5 < spans[-1][0]


def test_a_damaged_graph_is_built_again(tiny, sample, cache):
    expected = models.load(tiny["parakeet-ctc"]).encode(sample.samples).states
    (data,) = cache.glob("*/encoder.data")
    data.write_bytes(bytes(data.stat().st_size))
    assert np.array_equal(models.load(tiny["parakeet-ctc"]).encode(sample.samples).states, expected)


def test_a_copy_shares_the_graph(tiny, cache, tmp_path, monkeypatch):
    models.load(tiny["parakeet-ctc"])
    monkeypatch.setattr(graph, "write", None)
    assert models.load(str(shutil.copytree(tiny["parakeet-ctc"], tmp_path / "copy"))).quantised


def test_a_full_disk_leaves_no_graph(tiny, cache, monkeypatch):
    def fail(*given):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(GraphWriter, "save", fail)
    with pytest.raises(InputError, match=r"\(No space left on device\); free .* ASRCONF_CACHE"):
        models.load(tiny["parakeet-ctc"])
    assert [path for path in cache.iterdir() if path.suffix != ".lock"] == []


def test_cut_off_weights_are_refused(tiny, tmp_path):
    weights = shutil.copytree(tiny["parakeet-ctc"], tmp_path / "a") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1000])
    with pytest.raises(InputError, match="cannot be loaded.*fetch them again"):
        models.load(str(weights.parent))


def test_two_processes_build_one_graph_and_import_no_torch(tiny, sample, cache):
    command = [sys.executable, "-X", "importtime", "-m", "asrconf", "flag", sample.audio]
    command += [sample.audio.with_suffix(".txt"), "--scorer", tiny["parakeet-tdt"]]
    # Both are read at once, or one could block on its full pipe while it holds the lock.
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(
            lambda _: subprocess.run(command, capture_output=True, text=True), range(2)
        )
    assert (one.returncode, other.returncode) == (0, 0)
    assert one.stdout == other.stdout
    assert (one.stderr + other.stderr).count("Converting") == 1
    assert not re.search(r"\| +torch\n", one.stderr + other.stderr)


@pytest.fixture
def gpu_machine(monkeypatch):
    """A simulated machine with two GPUs, whose CUDA libraries came from pip."""
    machine = SimpleNamespace(providers=[runtime.CUDA], has_libraries=True, is_loaded=False)

    def preload():
        machine.is_loaded = machine.has_libraries

    def session(graph, options, providers):
        assert Path(graph).is_file()
        (_, settings), _ = providers
        works = machine.is_loaded and settings["device_id"] < 2
        return SimpleNamespace(get_providers=lambda: [runtime.CUDA] * works + [runtime.CPU])

    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(runtime.onnxruntime, "get_available_providers", lambda: machine.providers)
    monkeypatch.setattr(runtime.onnxruntime, "preload_dlls", preload)
    monkeypatch.setattr(runtime.onnxruntime, "InferenceSession", session)
    monkeypatch.setattr(runtime, "uses_gpu", runtime.uses_gpu.__wrapped__)
    return machine


@pytest.mark.parametrize(
    ("device", "changes", "is_on_gpu", "warning"),
    [
        ("auto", {}, True, ""),
        ("cuda:1", {}, True, ""),
        ("cpu", {}, False, ""),
        ("cuda:2", {}, False, "CUDA did not start"),
        ("auto", {"has_libraries": False}, False, "CUDA did not start"),
        ("cuda", {"providers": []}, False, "install onnxruntime-gpu"),
    ],
)
def test_the_gpu_is_used_or_else_int8(
    tiny, gpu_machine, caplog, device, changes, is_on_gpu, warning
):
    vars(gpu_machine).update(changes)
    assert models.load(tiny["parakeet-ctc"], device).quantised != is_on_gpu
    assert warning in caplog.text if warning else "CPU" not in caplog.text
