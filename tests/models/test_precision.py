import pytest
import torch

from asrconf import models
from asrconf.errors import InputError
from asrconf.models.pytorch import gpu, int8
from asrconf.runner.job import Job
from asrconf.transcript import Utterance, words_of

needs_int8 = pytest.mark.skipif(not int8.is_available(), reason="needs an x86 processor")


@needs_int8
def test_a_row_is_near_its_float_product_whatever_its_batch():
    torch.manual_seed(0)
    plain = torch.nn.Linear(256, 300).requires_grad_(False)
    rows = torch.stack(
        [torch.randn(256), 1e4 * torch.rand(256) + 5, -torch.rand(256), torch.zeros(256)]
    )
    layer = int8.Linear(plain.weight, plain.bias)
    assert ((layer(rows) - plain(rows)).norm(dim=1) < 0.02 * plain(rows).norm(dim=1)).all()
    torch.testing.assert_close(layer(rows[:1]), layer(rows)[:1])


@pytest.mark.skipif(not int8.is_available(fbgemm=True), reason="needs FBGEMM")
def test_both_libraries_give_the_same_product():
    torch.manual_seed(0)
    weight, rows = torch.randn(300, 256), torch.randn(70, 256)
    assert torch.equal(int8.Linear(weight, fbgemm=True)(rows), int8.Linear(weight)(rows))


@needs_int8
def test_int8_scores_follow_float32(sample):
    line = Utterance("a", words_of(sample.text.replace("cold", "gold")), str(sample.audio))
    chances = []
    for float32 in (True, False):
        job = Job(("openai/whisper-tiny",), "cpu", float32)
        assert job.scorer.models[0].quantised != float32
        (scored,) = next(job.run([[line]]))
        logs = [word.scores["openai/whisper-tiny:posterior"] for word in scored.words]
        chances.append(torch.tensor(logs).exp())
    assert (chances[0] - chances[1]).abs().mean() < 0.03


@needs_int8
def test_int8_scores_do_not_depend_on_their_batch(sample):
    spans = [(0, 3.4), (1, 9), (3.4, 6)]
    items = [
        [Utterance("a", words_of(sample.text)[: int(2 * span[1])], str(sample.audio), *span)]
        for span in spans
    ]
    job = Job(("openai/whisper-tiny",), "cpu")
    assert list(job.run(items)) == [next(job.run([item])) for item in items]


def test_a_padded_batch_gives_each_clip_its_own_states(tiny, sample):
    model = models.load(tiny["whisper"])
    clips = [sample.samples[:length] for length in (20_000, 900, 48_000)]
    for together, clip in zip(model.encoder_states(clips), clips, strict=True):
        torch.testing.assert_close(together.numpy(), model.encode(clip).states, atol=1e-3, rtol=0)


def test_a_clip_that_overflows_half_precision_is_encoded_in_full(tiny, sample):
    model, clips = models.load(tiny["whisper"]), [sample.samples[:8000]]
    model.network.encoder.layers[0].fc1.weight.mul_(1e7)
    (states,) = gpu.in_half_precision(model.encoder_states, clips, model.device)
    assert torch.equal(states, model.encoder_states(clips)[0])


def test_a_batch_is_halved_until_it_fits():
    def double(batch, room=2):
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return [2 * each for each in batch]

    assert gpu.within_memory(double, range(7)) == [0, 2, 4, 6, 8, 10, 12]
    with pytest.raises(InputError, match="--device cpu"):
        gpu.within_memory(lambda batch: double(batch, room=0), [1, 2])
