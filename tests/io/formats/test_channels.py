"""Each word keeps its channel, so that its speaker is not scored against the mix."""

import numpy as np
import pytest
import soundfile

from asrconf.io.corpora import kaldi


@pytest.mark.parametrize(("field", "channel"), [("", None), (" 0", "1"), (" 1", "2")])
def test_a_kaldi_segment_is_read_and_written_with_its_channel(tmp_path, field, channel):
    soundfile.write(tmp_path / "r.wav", np.zeros((16000, 2)), 16000)
    segments = f"a r 0.000 1.000{field}\n"
    for name, line in {"wav.scp": "r r.wav\n", "text": "a hi\n", "segments": segments}.items():
        (tmp_path / name).write_text(line)
    (found,) = kaldi.read_folder(tmp_path)
    assert found.channel == channel
    kaldi.write_folder(tmp_path / "out", [found])
    assert (tmp_path / "out/segments").read_text() == segments


def test_a_lhotse_supervision_may_list_its_one_channel(read):
    recording = {"id": "r", "sources": [{"type": "file", "channels": [0, 1], "source": "r.wav"}]}
    said = {"id": "s", "recording_id": "r", "start": 0, "duration": 1, "channel": [1], "text": "hi"}
    cut = {"id": "c", "start": 0, "duration": 1, "supervisions": [said], "recording": recording}
    assert read(cut | {"type": "MultiCut"})[0].channel == "2"


@pytest.mark.parametrize("index", [0, 1])
def test_azure_may_have_phrases_on_one_channel_only(read, index):
    phrase = {"channel": index, "offsetInTicks": 0, "nBest": [{"display": "Hi."}]}
    assert read({"recognizedPhrases": [phrase]})[0].channel == str(index + 1)


def test_google_gives_each_word_of_two_diarised_channels_once(read):
    def result(channel, word, start, **more):
        entry = {"word": word, "startTime": f"{start}s", "endTime": f"{start + 1}s", **more}
        return {"alternatives": [{"words": [entry]}], "channelTag": channel}

    said = [(1, "Ready?", 0), (2, "Yes.", 2)]
    results = [result(*x) for x in said] + [result(*x, speakerTag=x[0]) for x in said]
    found = [(u.text, u.channel, u.speaker) for u in read({"results": results})]
    assert found == [("Ready?", "1", "1"), ("Yes.", "2", "2")]
