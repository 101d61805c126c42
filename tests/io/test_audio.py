import av
import numpy as np
import pytest
from helpers import write_audio

from asrconf.errors import InputError
from asrconf.io.audio import RATE, Recording

TONE = (0.5 * np.sin(2 * np.pi * 440 * np.arange(3 * RATE) / RATE)).astype(np.float32)


def assert_is_tone(recording):
    assert recording.seconds == pytest.approx(3, abs=0.15)
    second = recording.read(1, 2)
    assert np.abs(np.fft.rfft(second)).argmax() == 440
    assert second.std() == pytest.approx(TONE.std(), rel=0.1)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.wav", "pcm_s16le", 8000),
        ("a.wav", "pcm_s24le", 96000),
        ("a b.wav", "pcm_f32le", 44100),
        ("a.flac", "flac", 22050),
        ("a.opus", "libopus", 48000),
        ("a.mp3", "libmp3lame", 44100),
        ("a.m4a", "aac", 44100),
        ("a.mp4", "aac", 48000),
        ("a.mkv", "aac", 32000),
        ("a.webm", "libopus", 48000),
    ],
)
def test_formats(tmp_path, caplog, name, codec, rate):
    assert_is_tone(Recording(write_audio(tmp_path / name, TONE, codec, rate)))
    assert not caplog.text


def test_sphere(tmp_path):
    head = (
        "NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 16000\nsample_n_bytes -i 2\n"
        f"sample_byte_format -s2 01\nsample_count -i {len(TONE)}\nend_head\n"
    )
    path = tmp_path / "a.sph"
    path.write_bytes(head.encode().ljust(1024) + (TONE * 32767).astype("<i2").tobytes())
    assert_is_tone(Recording(path))


def test_opposed_channels_do_not_cancel(tmp_path):
    assert_is_tone(Recording(write_audio(tmp_path / "a.wav", [TONE, -TONE])))


def test_nan_is_silence(tmp_path, caplog):
    broken = TONE.copy()
    broken[100:110] = np.nan
    assert (
        Recording(write_audio(tmp_path / "a.wav", broken)).read(0, 1)[100:110].tolist() == [0] * 10
    )
    assert "NaN" in caplog.text


@pytest.mark.parametrize(
    ("name", "codec"), [("a.flac", "flac"), ("a.wav", "pcm_s16le"), ("a.mp3", "libmp3lame")]
)
def test_cut_off_file_gives_its_start(tmp_path, caplog, name, codec):
    path = write_audio(tmp_path / name, np.tile(TONE, 4), codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 4 < Recording(path).seconds < 7
    assert "cut off" in caplog.text


def test_a_length_that_ffmpeg_only_guessed_is_no_sign_of_damage(tmp_path, caplog):
    noise = np.random.default_rng(0).normal(0, 0.1, 9 * RATE)
    path = write_audio(tmp_path / "a.aac", np.pad(noise, (3 * RATE, 0)), "aac", 44100)
    with av.open(path) as container:
        assert container.duration / av.time_base > 20
    assert (Recording(path).seconds, caplog.text) == (pytest.approx(12, abs=0.1), "")


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such"), (b"", "empty"), (b"hello " * 99, "not readable")]
)
def test_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(InputError, match=f"a.wav: .*{cause}"):
        Recording(tmp_path / "a.wav")


def test_playlist_cannot_open_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_audio(tmp_path / "other.wav", TONE)
    (tmp_path / "a.wav").write_text("ffconcat version 1.0\nfile other.wav\n")
    with pytest.raises(InputError):
        Recording("a.wav")


def test_spans_are_clamped(tmp_path, caplog):
    recording = Recording(write_audio(tmp_path / "a.wav", TONE))
    assert recording.clamp(1, 3.01) == recording.clamp(1, None) == (1, 3)
    assert not caplog.text
    assert recording.clamp(1, 60) == (1, 3)
    assert "cut at the audio's end" in caplog.text
    with pytest.raises(InputError, match="50 to 60 s"):
        recording.clamp(50, 60)


def test_tags_that_are_not_utf_8(tmp_path):
    path = write_audio(tmp_path / "a.wav", np.zeros(RATE))
    content = path.read_bytes()
    assert b"Lavf" in content  # the encoder's tag
    path.write_bytes(content.replace(b"Lavf", b"caf\xe9"))
    assert Recording(path).seconds == 1


@pytest.mark.parametrize(("name", "codec"), [("a.mp3", "libmp3lame"), ("a.m4a", "aac")])
def test_damage_becomes_silence_and_later_times_hold(tmp_path, caplog, name, codec):
    path = write_audio(tmp_path / name, np.concatenate([TONE, TONE, 0 * TONE]), codec, 44100)
    content = bytearray(path.read_bytes())
    content[12000:16000] = bytes(4000)
    path.write_bytes(content)
    recording = Recording(path)
    last = np.flatnonzero(np.abs(recording.read(0, recording.seconds)) > 0.1)[-1]
    assert last / RATE == pytest.approx(6, abs=0.03)
    assert "what is lost counts as silence" in caplog.text


def write_tracks(path, tracks):
    """Each track is its samples, its start in seconds, and whether it is the default."""
    with av.open(path, "w") as container:
        streams = [container.add_stream("pcm_f32le", RATE, layout="mono") for _ in tracks]
        for stream, (_, _, is_default) in zip(streams, tracks, strict=True):
            stream.disposition = av.stream.Disposition(int(is_default))
        for stream, (samples, start, _) in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
            frame.sample_rate, frame.pts = RATE, start * RATE
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def test_the_default_or_chosen_track_at_its_time(tmp_path):
    path = write_tracks(tmp_path / "a.mkv", [(TONE / 2, 0, False), (TONE, 5, True)])
    late = Recording(path)
    assert not late.read(0, 5).any()
    assert np.array_equal(late.read(5, late.seconds), TONE)
    assert np.array_equal(Recording(f"{path}#track=1").read(0, 9), TONE / 2)
    with pytest.raises(InputError, match="has no audio track 3; it has 2"):
        Recording(f"{path}#track=3")
