"""The main job, with the real models."""

import json

import numpy as np
import pytest
from helpers import flagged, words, write_audio, write_lines

import asrconf
from asrconf.calibration import presets
from asrconf.io import formats
from asrconf.io.audio import RATE, Recording
from asrconf.io.corpora import CORPORA

WHISPER = "openai/whisper-base"
BEST = pytest.param("best", marks=pytest.mark.parakeet)


@pytest.fixture(scope="module")
def whisper_and_wav2vec2():
    return asrconf.Flagger(scorers=[WHISPER, "facebook/wav2vec2-base-960h"])


@pytest.fixture(scope="module", params=["default", BEST])
def flagger(request, default_model):
    return asrconf.Flagger(request.param)


@pytest.fixture(scope="module", params=[WHISPER, pytest.param(None, marks=pytest.mark.parakeet)])
def transcriber(request):
    """The default preset transcribes with Parakeet TDT, or else with Whisper."""
    return asrconf.Flagger(scorers=request.param or ())


def assert_in_order(found):
    edges = [edge for word in found for edge in (word.start, word.end)]
    assert edges == sorted(edges)


def test_a_right_transcript_in_any_style(flagger, sample):
    plain = sample.text.replace(",", "").replace(".", "")
    results = [
        flagger.flag(sample.audio, line) for line in (sample.text, plain.upper(), plain.lower())
    ]
    assert flagged(results[0]) == []
    assert results[1][0].text == plain.upper()
    assert len({tuple(word.confidence for word in words(result)) for result in results}) == 1


def test_what_is_not_speech_is_kept_and_not_scored(flagger, sample):
    line = "ANN: [music] " + sample.text.replace("fifteen", "15 🙂")
    result = flagger.flag(sample.audio, line)
    assert result[0].text == line
    assert [w.text for w in words(result) if w.confidence is None] == ["ANN:", "[music]", "🙂"]
    assert "15" not in flagged(result)
    assert_in_order(words(result))


def test_a_word_in_another_script_is_flagged_or_has_no_confidence(flagger, sample):
    (result,) = flagger.flag(sample.audio, sample.text.replace("north", "север"))
    assert result.words[7].flagged or result.words[7].confidence is None
    assert result.language == "en"


def test_alternatives(flagger, sample):
    result = flagger.flag(sample.audio, sample.text.replace("cold", "gold"))
    assert words(result)[4].alternatives[0] == "cold"


def test_no_transcript(transcriber, sample):
    (result,) = transcriber.flag(sample.audio)
    assert result.text.startswith("The weather will turn cold")
    assert all("engine:confidence" in word.scores and word.confidence for word in result.words)
    assert_in_order(result.words)


@pytest.mark.parametrize("level", [0, 1e-3])
def test_silence(flagger, transcriber, tmp_path, level):
    path = write_audio(tmp_path / "a.wav", np.random.default_rng(0).normal(0, level, 3 * RATE))
    assert words(transcriber.flag(path)) == []
    assert flagged(flagger.flag(path, "Thank you.")) == ["Thank", "you."]


def test_the_transcript_of_another_recording(flagger, sample, caplog):
    line = "She sold her old piano last spring and bought a small boat with the money."
    assert len(flagged(flagger.flag(sample.audio, line))) >= 12
    assert "do not seem to match" in caplog.text


def test_a_long_recording_with_repeats_and_a_long_silence(flagger, sample, tmp_path):
    pause = np.zeros(70 * RATE)
    path = write_audio(
        tmp_path / "a.wav", np.concatenate([*[sample.samples] * 4, pause, sample.samples])
    )
    lines = [sample.text] * 4 + [sample.text.replace("snow", "sand")]
    result = flagger.flag(path, "\n".join(lines))
    assert [utterance.text for utterance in result] == lines
    assert flagged(result) == ["sand"]
    assert_in_order(words(result))
    starts = [0, 1, 2, 3, 4] * np.array(sample.seconds) + [0, 0, 0, 0, 70]
    assert [utterance.words[0].start for utterance in result] == pytest.approx(
        starts + 0.4, abs=0.3
    )


def test_each_word_is_scored_on_its_channel(flagger, sample, tmp_path):
    half = int(3.4 * RATE)
    left, right = sample.samples[:half], sample.samples[half:]
    path = write_audio(tmp_path / "call.wav", [np.pad(left, (0, len(right) - half)), right])
    first, second = sample.text.split(". ")
    (tmp_path / "a.stm").write_text(f"call B bo 0 5 {second}\ncall A al 0 3.4 {first}\n")
    result = flagger.flag(path, tmp_path / "a.stm")
    assert ([each.speaker for each in result], flagged(result)) == (["bo", "al"], [])
    (tmp_path / "a.stm").write_text(f"call B al 0 3.4 {first}\n")
    # The other channel has "the" and "in" too.
    unspoken = {"weather", "will", "turn", "cold", "north", "tonight"}
    assert unspoken <= set(flagged(flagger.flag(path, tmp_path / "a.stm")))


def test_gaps_and_invented_text(flagger, sample):
    assert_finds_a_gap_and_a_loop(flagger, sample)


def test_whisper_alone_finds_gaps_and_invented_text(sample):
    assert_finds_a_gap_and_a_loop(asrconf.Flagger(scorers=WHISPER), sample)


def assert_finds_a_gap_and_a_loop(flagger, sample):
    line = sample.text.replace("of snow on the hills, ", "") + " Thank you." * 3
    (result,) = flagger.flag(sample.audio, line)
    (gap,) = result.gaps
    assert not result.words[gap.before].flagged
    assert (gap.heard.rstrip(",."), result.words[gap.before - 1].text) == (
        "of snow on the hills",
        "inches",
    )
    assert (gap.start, gap.end) == pytest.approx((4.6, 5.8), abs=0.4)
    assert [(w.invented, w.flagged) for w in result.words[-7:]] == [
        (None, False),
        *[("loop", True)] * 6,
    ]


def test_rough_cues_with_music_between_them(flagger, sample, tmp_path):
    beat = np.arange(60 * RATE) / RATE
    tune = 0.2 * np.sin(2 * np.pi * beat * 220 * (2 + beat * 2 // 1 % 5)) * (1 - beat * 2 % 1)
    path = write_audio(tmp_path / "a.wav", np.concatenate([sample.samples, tune, sample.samples]))
    cues = {3: sample.text, 30: "Thanks for watching.", 73: sample.text}
    (tmp_path / "a.srt").write_text(
        "".join(f"0:{t},0 --> 0:{t + 9},0\n{c}\n\n" for t, c in cues.items())
    )
    result = flagger.flag(path, tmp_path / "a.srt")
    assert [(each.start, each.gaps) for each in result] == [(3, ()), (30, ()), (73, ())]
    assert flagged(result) == ["Thanks", "for", "watching."]
    assert result[2].words[0].start == pytest.approx(60.4 + sample.seconds, abs=0.3)


def test_whisper_alone_gives_times_close_to_the_forced_path(whisper_and_wav2vec2, sample):
    result = asrconf.flag(sample.audio, sample.text, scorers=["openai/whisper-tiny"])
    middles = [
        [(w.start + w.end) / 2 for w in words(r)]
        for r in (result, whisper_and_wav2vec2.flag(sample.audio, sample.text))
    ]
    assert np.median(np.abs(np.subtract(*middles))) < 0.12


def test_a_scorer_that_lacks_the_language_is_left_out(whisper_and_wav2vec2, shared, caplog):
    folder = shared / "data/commonvoice/de"
    name, line, _ = (folder / "test.tsv").read_text().splitlines()[2].split("\t")
    (result,) = whisper_and_wav2vec2.flag(folder / "clips" / name, line)
    assert result.language == "de"
    assert "wav2vec2-base-960h is left out" in caplog.text
    assert np.mean([word.confidence for word in result.words]) > 0.6


def test_fitting_skips_the_speech_that_has_no_words(run, sample, tiny, tmp_path):
    write_audio(tmp_path / "a.wav", np.tile(sample.samples, 3))
    write_lines(tmp_path / "a.jsonl", [{"id": "a", "audio": "a.wav", "text": "the"}])
    assert run("fit", "a.jsonl", "--scorer", tiny["ctc"], "-o", "fitted").status == 0


def list_dev_clips(run, shared, count):
    folder = shared / "data/commonvoice/en"
    run("prepare", "commonvoice", folder, "dev", "--limit", count, "-o", "r.jsonl")


def test_stages_on_real_clips(run, shared):
    tiny = "openai/whisper-tiny"
    list_dev_clips(run, shared, 12)
    run("transcribe", "r.jsonl", "--model", tiny, "-o", "h.jsonl")
    assert run("flag", "h.jsonl", "--scorer", WHISPER, "-o", "s.jsonl").status == 0
    figures = json.loads(run("evaluate", "s.jsonl", "r.jsonl", "--json").out)
    assert figures["utterances"] == 12
    assert 0 < figures["wer"] < 0.4
    assert figures["scores"]["confidence"]["auroc"]["value"] > 0.8


def test_a_speaker_whom_whisper_skips_is_not_invented(run, shared, tmp_path):
    list_dev_clips(run, shared, 7)
    clips = formats.read(tmp_path / "r.jsonl")
    recordings = [Recording(clip.audio) for clip in clips]
    samples = np.concatenate([each.read(0, each.seconds) for each in recordings])
    audio, text = write_audio(tmp_path / "a.wav", samples), " ".join(clip.text for clip in clips)
    scored = words(asrconf.flag(audio, text, scorers=WHISPER))
    assert [word.text for word in scored] == text.split()
    assert [word.text for word in scored[: len(clips[0].words)] if word.invented] == []


@pytest.mark.parakeet
@pytest.mark.parametrize("has_transcript", [True, False])
@pytest.mark.parametrize(
    ("language", "scorer"), [("de", presets.TDT), ("ru", presets.TDT), ("ja", WHISPER)]
)
def test_each_language_reaches_its_scorer(run, shared, language, scorer, has_transcript, tmp_path):
    clip = CORPORA["commonvoice"](shared / "data/commonvoice" / language, "test")[1]
    (tmp_path / "a.txt").write_text(clip.text)
    result = run("flag", clip.audio, *["a.txt"] * has_transcript, "-o", "a.jsonl")
    assert f"Scored by {scorer}\n" in result.err
    (scored,) = formats.read(tmp_path / "a.jsonl")
    assert (scored.language, scored.calibrated) == (language, True)
    assert np.median([w.confidence for w in scored.words if w.confidence is not None]) > 0.6
    if not has_transcript:
        run("transcribe", clip.audio, "-o", "b.jsonl")
        assert formats.read(tmp_path / "b.jsonl")[0].text == scored.text
