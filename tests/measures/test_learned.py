import shutil
from unittest.mock import Mock

import numpy as np
import pytest
import tiny_models
import torch
from helpers import read_lines, write_lines

from asrconf import models
from asrconf.io.audio import RATE
from asrconf.measures import MEASURES, autoencoder, neighbours
from asrconf.measures.pooling import frames_to_rows
from asrconf.models.base import Sentence
from asrconf.models.espnet import network as espnet_network
from asrconf.research.fitting import fit as fitting
from asrconf.research.fitting.autoencoder import Training, fit
from asrconf.research.fitting.states import States
from asrconf.research.matrix.cells import MEASURES as IN_THE_MATRIX


def stored(rows, limit=None):
    states = States(limit)
    for block in rows.split(100):
        states.add(block.numpy())
    return states


@pytest.fixture(params=tiny_models.ALL)
def trace(request, tiny, sample):
    model = models.load(tiny[request.param], "cpu")
    source = Sentence(("lazy", "dogs"), "de") if model.translates else sample.samples[: 2 * RATE]
    return model.force(model.encode(source), ["the", "weather", "will"])


def test_an_identity_autoencoder_gives_back_the_posterior(trace):
    same = np.positive
    for measure in (autoencoder.dec_auto_posterior, autoencoder.enc_auto_posterior):
        torch.testing.assert_close(measure(same, trace), MEASURES["posterior"](trace))
        assert not np.allclose(measure(np.negative, trace), measure(same, trace))
    assert not autoencoder.dec_auto(same, trace).any()
    assert not autoencoder.enc_auto(same, trace).frames.any()


@pytest.mark.parametrize("trace", tiny_models.SPEECH, indirect=True)
def test_a_frame_reaches_the_word_that_spans_it(trace):
    trace.spans = [(0, 0.5), (0.5, 1.5), (1.5, 2)]
    values = np.zeros(len(trace.source))
    values[len(values) // 2] = -1
    assert frames_to_rows(trace, values).nonzero()[0].tolist() == trace.rows[1]


def test_autoencoder_rebuilds_its_own_data_and_not_other():
    torch.manual_seed(0)
    rows = 20 + 3 * torch.randn(2200, 4) @ torch.randn(4, 16)
    network = fit(stored(rows, limit=2000), 0.25)
    assert network.narrow.out_features == 4
    auto = autoencoder.Autoencoder({key: w.numpy() for key, w in network.state_dict().items()})
    seen, strange = rows[2000:], 20 + 6 * torch.randn(200, 16)
    errors = [np.linalg.norm(auto(x) - x, axis=1).mean() for x in (seen.numpy(), strange.numpy())]
    assert errors[0] < 0.1 * errors[1]


def test_an_autoencoder_from_random_weights_needs_its_epochs():
    torch.manual_seed(0)
    rows = torch.randn(1000, 2) @ torch.randn(2, 16)

    def error(training):
        return float((fit(stored(rows), 0.5, training)(rows) - rows).square().mean())

    usual, short, long = map(error, [Training(), Training(True), Training(True, epochs=300)])
    assert max(usual, long) < 0.2 * short
    assert error(Training(True)) == short


def test_an_epoch_takes_every_state_once():
    batches = stored(torch.arange(1001.0)[:, None]).shuffled(256, np.random.default_rng(0))
    seen = torch.cat([*batches]).flatten().tolist()
    assert seen != sorted(seen) == list(range(1001))


@pytest.mark.parametrize(("text", "searches"), [("the weather", 0), ("the 150", 1)])
def test_fitting_searches_only_to_choose_a_reading(
    run, tiny, sample, tmp_path, monkeypatch, text, searches
):
    clip = {"id": "a", "audio": str(sample.audio), "end": 2, "text": text, "language": "en"}
    write_lines(tmp_path / "train.jsonl", [clip])
    command = ["fit", "train.jsonl", "--scorer", tiny["espnet"], "--random-start", "--epochs", 2]
    monkeypatch.setattr(espnet_network, "search", search := Mock(wraps=espnet_network.search))
    assert (run(*command, "-o", "spared").status, search.call_count) == (0, searches)
    monkeypatch.setattr(fitting, "_has_several_readings", lambda reference: True)
    assert (run(*command, "-o", "searched").status, search.call_count) == (0, searches + 1)
    spared, searched = (tmp_path / name / "decoder.safetensors" for name in ("spared", "searched"))
    assert spared.read_bytes() == searched.read_bytes()


def test_annoy_agrees_with_exact_search(tmp_path):
    torch.manual_seed(0)
    rows, queries = torch.randn(3000, 8).half().float(), torch.randn(100, 8)
    neighbours.build(rows.tolist(), 8, tmp_path / "a.ann")
    found = neighbours.Index(tmp_path / "a.ann", 8).distances(queries)
    assert np.isclose(found, torch.cdist(queries, rows).amin(1), atol=1e-4).mean() > 0.95


@pytest.mark.parametrize(
    ("family", "other"),
    [
        ("whisper", "ctc"),
        ("ctc", "hubert"),
        ("espnet", "ctc"),
        ("parakeet-ctc", "ctc"),
        ("parakeet-tdt", "ctc"),
    ],
)
def test_fit_then_score(run, refused, tiny, sample, tmp_path, family, other):
    good = {
        "id": "a",
        "audio": str(sample.audio),
        "end": 2,
        "text": "the weather",
        "language": "en",
    }
    write_lines(
        tmp_path / "train.jsonl",
        [good, good | {"id": "b", "text": ""}, good | {"id": "c", "audio": "gone"}],
    )
    write_lines(tmp_path / "test.jsonl", [good])
    result = run("fit", "train.jsonl", "--scorer", tiny[family], "-o", "fitted")
    assert result.status == 3
    assert "b: has an empty transcript" in result.err
    assert "c: gone: no such audio" in result.err
    score = ["score", "test.jsonl", "--fitted", "fitted", "-o", "s.jsonl", "--scorer"]
    assert run(*score, tiny[family]).status == 0
    scores = read_lines(tmp_path / "s.jsonl")[0]["words"][1]["scores"]
    assert {f"{tiny[family]}:{measure}" for measure in IN_THE_MATRIX} < scores.keys()
    # This very clip is in the index.
    assert scores[f"{tiny[family]}:enc-distance"] == pytest.approx(0, abs=0.01)
    assert "fitted for other weights" in refused(*score, tiny[other])
    shutil.copy("fitted/sentence.ann", "fitted/encoder.ann")
    assert "encoder.ann: is missing or damaged" in refused(*score, tiny[family])
