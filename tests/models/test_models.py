import itertools
import pickle
import shutil
from pathlib import Path

import jiwer
import numpy as np
import pytest
import tiny_models
import torch
import torch.nn.functional as F
import transformers

from asrconf import models
from asrconf.errors import InputError
from asrconf.io.audio import RATE
from asrconf.measures import MEASURES
from asrconf.measures.pooling import pool
from asrconf.models import cache
from asrconf.models.whisper import model as whisper

WORDS = ["the", "weather", "", "£13.60", "café"]


@pytest.fixture(scope="module", params=tiny_models.SPEECH)
def model(request, tiny):
    return models.load(tiny[request.param], "cpu")


def test_every_family_has_a_tiny_model(tiny):
    loaded = {type(models.load(folder)).__name__ for folder in tiny.values()}
    assert loaded == {family.rpartition(".")[2] for family in models.FAMILIES.values()}


def test_force_gives_each_word_rows_and_times(model, sample):
    trace = model.force(model.encode(sample.samples[: 3 * RATE]), WORDS)
    assert [bool(rows) for rows in trace.rows] == [bool(span) for span in trace.spans]
    assert [bool(rows) for rows in trace.rows] == [True, True, False, True, True]
    edges = [0, *itertools.chain(*filter(None, trace.spans)), 3 + 1e-9]
    assert edges == sorted(edges)
    assert len(trace.ids) == len(trace.owners) == len(trace.states)
    assert np.exp(trace.log_probs).sum(1).tolist() == pytest.approx([1] * len(trace.ids), abs=1e-4)


@pytest.mark.parametrize("name", MEASURES)
def test_measure_gives_a_finite_value_a_row(model, sample, name):
    trace = model.force(model.encode(sample.samples[: 3 * RATE]), WORDS)
    values = MEASURES[name](trace)
    assert values.shape == trace.ids.shape
    assert np.isfinite(values).all()
    assert pool(trace, values)[1:3] == [values[trace.rows[1]].min().item(), None]


def test_too_many_words_are_all_scored(model, sample):
    trace = model.force(model.encode(sample.samples[:RATE]), ["weather"] * 80)
    assert all(trace.rows)


def test_a_few_samples_are_enough(model):
    assert model.force(model.encode(np.ones(10, np.float32)), ["a"]).rows[0]


def test_transcript_does_not_depend_on_its_batch(model, sample):
    clips = [model.encode(sample.samples[: seconds * RATE]) for seconds in (1, 3, 2)]
    for encoded, together in zip(clips, model.generate(clips), strict=True):
        (alone,) = model.generate([encoded])
        assert [w.text for w in alone] == [w.text for w in together]
        assert [w.confidence for w in alone] == pytest.approx(
            [w.confidence for w in together], abs=1e-4
        )


def test_a_trace_does_not_depend_on_its_batch(model, sample):
    batch = [(model.encode(sample.samples[: n * RATE]), WORDS[:n]) for n in (4, 1, 2)]
    for given, together in zip(batch, model.force_batch(batch), strict=True):
        torch.testing.assert_close(
            together.log_probs, model.force(*given).log_probs, atol=1e-3, rtol=0
        )


def test_cache_spares_the_model(model, sample, tmp_path, monkeypatch):
    (first,) = cache.encode(model, [sample.samples[:RATE]], [tmp_path])
    cache.decode(model, [first])
    monkeypatch.setattr(model, "encode_batch", None)
    monkeypatch.setattr(model, "generate", None)
    (second,) = cache.encode(model, [sample.samples[:RATE]], [tmp_path])
    cache.decode(model, [second])
    assert np.array_equal(first.states, second.states)
    assert first.decoded == second.decoded


def test_whisper_equals_the_transformers_network(tiny, sample):
    ours = models.load(tiny["whisper"], "cpu")
    ours.full_window = True
    trace = ours.force(ours.encode(sample.samples), ["the", "weather"])
    extractor = transformers.WhisperFeatureExtractor()
    features = extractor(sample.samples, sampling_rate=RATE, return_tensors="pt").input_features
    ids = torch.tensor([[257, 258, 261, 262, *trace.ids[:-1]]])
    theirs = transformers.WhisperForConditionalGeneration.from_pretrained(tiny["whisper"])
    expected = theirs(features, decoder_input_ids=ids).logits[0, 3:, :257].log_softmax(1)
    torch.testing.assert_close(trace.log_probs, expected.detach().numpy(), atol=2e-3, rtol=0)


def test_short_window_hears_what_the_full_one_does(sample):
    model = models.load("openai/whisper-tiny", "cpu")
    short = model.encode(sample.samples)
    model.full_window = True
    full = model.encode(sample.samples)
    assert len(short.states) < len(full.states) / 2
    one, other = (
        " ".join(word.text.strip(",.").lower() for word in heard)
        for heard in model.generate([short, full])
    )
    assert jiwer.wer(other, one) < 0.1
    assert one.startswith("the weather will turn cold")
    assert one.endswith("friday morning")


def test_ctc_odds_are_a_ratio_of_likelihoods(tiny, sample):
    model = models.load(tiny["ctc"], "cpu")
    trace = model.force(model.encode(sample.samples[RATE : RATE + 3200]), ["cat"])
    assert trace.rows[0] == list(range(len(trace.ids)))
    end = " " if model.separator in trace.ids else ""

    def loss(word):
        ids = torch.tensor([model.alphabet[letter] for letter in word + end])
        return F.ctc_loss(
            torch.from_numpy(trace.log_probs), ids, [len(trace.ids)], [len(ids)], reduction="sum"
        ).item()

    assert model.log_odds(trace, 0, ["cot", "кот"]) == pytest.approx(
        [loss("cat") - loss("cot"), -np.inf], abs=1e-4
    )


def test_ctc_skips_a_word_it_cannot_spell(tiny, sample):
    model = models.load(tiny["ctc"], "cpu")
    trace = model.force(model.encode(sample.samples), ["in", "москва", "straße"])
    assert [bool(rows) for rows in trace.rows] == [True, False, True]


def test_a_loop_is_cut_but_a_repeated_word_is_not():
    assert whisper._repeats([9, *[1, 2, 3] * 8]) == 21
    assert whisper._repeats([9, *[1, 2] * 4]) == 0


class RunsCode:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


@pytest.mark.parametrize("family", ["whisper", "ctc"])
def test_a_pickle_runs_no_code(tiny, tmp_path, monkeypatch, family):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny[family], "model", ignore=shutil.ignore_patterns("*.safetensors"))
    Path("model/pytorch_model.bin").write_bytes(pickle.dumps(RunsCode(), protocol=2))
    with pytest.raises(InputError, match="model: the model cannot be loaded"):
        models.load("model")
    assert not Path("ran").exists()


def test_a_folder_of_something_else(tmp_path):
    (tmp_path / "config.json").write_text('{"architectures": ["BertModel"]}')
    with pytest.raises(InputError, match="BertModel; asrconf takes .*Whisper"):
        models.load(str(tmp_path))
