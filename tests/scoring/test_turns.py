import numpy as np
from scipy.io import wavfile

from asrconf.io.audio import RATE, Recording
from asrconf.scoring import channels, turns
from asrconf.transcript import Word

FIRST, SECOND, THIRD = (
    "so what brings you here today".split(),
    "my knee has hurt since the weekend".split(),
    "did you fall on it".split(),
)


def test_a_turn_that_is_written_late_is_found_where_it_was_spoken():
    ours, heard = [*FIRST, *THIRD, *SECOND], [*FIRST, *SECOND, *THIRD]
    order = turns.spoken_order(ours, heard, [0, len(FIRST), len(FIRST) + len(THIRD)])
    assert [ours[index] for index in order] == heard


def test_a_turn_that_was_never_spoken_stays_where_it_is():
    ours = [*FIRST, *THIRD, *SECOND]
    starts = [0, len(FIRST), len(FIRST) + len(THIRD)]
    assert turns.spoken_order(ours, [*FIRST, *SECOND], starts) == [*range(len(ours))]


def test_each_turn_goes_to_the_channel_that_holds_it():
    def timed(line, start):
        return [Word(word, start + n / 4, start + (n + 1) / 4) for n, word in enumerate(line)]

    heard = [[*timed(FIRST, 0), *timed(THIRD, 3)], timed(SECOND, 1)]
    theirs, starts = [[*FIRST, *THIRD], SECOND], [0, len(FIRST), len(FIRST) + len(SECOND)]
    ours = [*FIRST, *SECOND[:-1], "weakened", *THIRD]
    found = turns.channels_of(ours, theirs, turns.by_phrase(heard), starts, starts)
    assert found == [0] * len(FIRST) + [1] * len(SECOND) + [0] * len(THIRD)


def test_only_channels_that_differ_are_heard_apart(sample, tmp_path):
    def count(left, right):
        path = tmp_path / "call.wav"
        wavfile.write(path, RATE, np.column_stack([left, right]).astype(np.float32))
        recording = Recording(path)
        return len(channels.tracks(recording, (0, recording.seconds), None))

    speech, silence = sample.samples, np.zeros_like(sample.samples)
    assert count(speech, speech) == count(speech, 0.3 * speech) == count(speech, silence) == 1
    assert count(np.r_[speech, silence], 0.03 * np.r_[silence, speech]) == 2
