"""One recording's scored lines in, its clips and its rejected stretches out."""

from collections.abc import Iterator, Sequence

from asrconf.cutting import choosing, timeline, voices
from asrconf.cutting.choosing import Lengths, Stretch
from asrconf.cutting.pauses import Loudness
from asrconf.io.audio import Recording
from asrconf.transcript import REJECT_REASON, Utterance, recording_name, with_words


def cut(
    lines: Sequence[Utterance],
    recording: Recording,
    lengths: Lengths,
    least_confidence: float | None = None,
) -> Iterator[Utterance]:
    """Spans of the recording that hold all of its words. Those unfit to keep have a reason."""
    for name in dict.fromkeys(line.channel for line in lines):
        channel = recording.channel(name)
        # A mono recording's lines are all heard together, whatever channels they name.
        own = [line for line in lines if line.channel == name or recording.channels == 1]
        tokens = timeline.tokens(own, least_confidence)
        voices.mark(tokens, recording, channel)
        if tokens:
            stretches = choosing.choose(tokens, Loudness(recording, channel), lengths)
            yield from (_utterance(each, recording.channels > 1) for each in stretches)
        if recording.channels == 1:
            break


def reason(utterance: Utterance) -> str | None:
    return utterance.extras.get("fields", {}).get(REJECT_REASON)


def _utterance(stretch: Stretch, has_channels: bool) -> Utterance:
    line = next((token.line for token in stretch.tokens if token.word), stretch.tokens[0].line)
    name, channel = recording_name(line), line.channel if has_channels else None
    utterance = Utterance(
        "-".join(filter(None, [name, channel, f"{round(1000 * stretch.start):08}"])),
        audio=line.audio,
        start=round(stretch.start, 3),
        end=round(max(stretch.end, stretch.start + 0.01), 3),
        calibrated=line.calibrated,
        speaker=line.speaker,
        language=line.language,
        recording=name,
        channel=channel,
        extras={"fields": {REJECT_REASON: stretch.reason}} if stretch.reason else {},
    )
    return with_words(utterance, [token.word for token in stretch.tokens if token.word])
