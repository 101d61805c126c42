"""Azure's JSON: from batch transcription, from fast transcription, and from the Speech SDK."""

from collections.abc import Iterator

from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.spelling import reconcile, units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Seconds, Utterance, number_ids

TICKS_PER_SECOND = 10_000_000
PHRASES = ("recognizedPhrases", "phrases", "combinedRecognizedPhrases", "combinedPhrases")


def matches(first: Fields) -> bool:
    return first.has("recognizedPhrases", *PHRASES[2:], "NBest", "RecognitionStatus")


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    phrases = []
    for each in objects:
        # Where there are no phrases, their combined text may still be there.
        keys = [key for key in PHRASES if each.has(key)]
        listed = (each.objects(key, "phrase") for key in keys)
        phrases += next(filter(None, listed), []) if keys else [each]
    channels = {phrase.number("channel", "Channel") for phrase in phrases}
    # The Speech SDK says channel 0 of a mix too. Batches hear each channel by itself.
    is_split = bool(channels - {None, 0}) or any(phrase.has("channel") for phrase in phrases)
    found = [_utterance(phrase, is_split) for phrase in phrases]
    found.sort(key=lambda each: each.start or 0.0)
    return number_ids([each for each in found if each.words], file.path.stem)


def _utterance(phrase: Fields, has_channels: bool) -> Utterance:
    readings = phrase.objects("nBest", "reading") + phrase.objects("NBest", "reading")
    best = readings[0] if readings else phrase
    listed = (best.objects(key, "word") for key in ("words", "Words", "displayWords"))
    timed = [
        word
        for entry in next(filter(None, listed), [])
        for word in units(
            entry.need("word", "Word", "text", "displayText"),
            *_times(entry),
            entry.probability("confidence", "Confidence") or None,  # 0 where not asked for
        )
    ]
    start, end = _times(phrase)
    return Utterance(
        "",
        reconcile(best.text("display", "Display", "DisplayText", "text"), timed),
        start=start,
        end=end,
        speaker=phrase.text("speaker", "SpeakerId"),
        language=language_code(
            phrase.text("locale") or phrase.object("PrimaryLanguage").text("Language")
        ),
        channel=f"{(phrase.number('channel', 'Channel') or 0) + 1:.0f}" if has_channels else None,
    )


def _times(fields: Fields) -> tuple[Seconds | None, Seconds | None]:
    for offset, duration, per_second in (
        ("offsetInTicks", "durationInTicks", TICKS_PER_SECOND),
        ("Offset", "Duration", TICKS_PER_SECOND),
        ("offsetMilliseconds", "durationMilliseconds", 1000),
        ("offset", "duration", 1000),
    ):
        if str(fields.values.get(offset)).startswith("PT"):  # always given in ticks as well
            break
        if (start := fields.number(offset)) is not None:
            return start / per_second, (start + (fields.number(duration) or 0)) / per_second
    return None, None
