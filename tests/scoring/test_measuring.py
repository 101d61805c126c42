import numpy as np
import pytest

import asrconf
from asrconf.models.base import Encoded
from asrconf.models.parakeet.ctc import ParakeetCTC
from asrconf.scoring.measuring import _is_hallucination
from asrconf.transcript import Word


@pytest.mark.parametrize(("posterior", "is_invented"), [(-4.0, False), (-20.0, True)])
def test_words_that_parakeet_blurs_are_not_invented(posterior, is_invented):
    model = object.__new__(ParakeetCTC)
    model.name = "m"
    words = [Word(each, scores={"m:posterior": posterior}) for each in "call has been".split()]
    assert _is_hallucination({model: None}, words, {0, 1, 2}) == is_invented


@pytest.mark.parametrize(("seconds", "invented"), [(3, None), (6, "unheard")])
def test_a_word_in_a_long_clip_with_no_speech_is_invented(hears, sample, seconds, invented):
    hears.encode_batch = lambda clips: [blanks(hears, clip) for clip in clips]
    audio = sample.samples[: seconds * 16_000]
    (result,) = asrconf.Flagger().flag(audio, "Thanks", sample_rate=16_000, language="en")
    assert result.words[0].invented == invented


def blanks(model, clip):
    logits = np.zeros((len(clip) // 1280, model.blank + 1), np.float32)
    logits[:, model.blank] = 13
    return Encoded(logits, len(clip) / 16_000, frames=np.arange(len(logits)) * 4)
