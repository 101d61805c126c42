"""The `metadata.jsonl` of a Hugging Face audio folder, and datasets saved as JSON."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from asrconf.io.formats.fields import Fields, find_audio, language_code, name_by_audio, own_fields
from asrconf.io.formats.manifests import clips
from asrconf.io.recordings import relative_path
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, words_of

AUDIO_KEYS = ("file_name", "audio_file_name", "audio_path", "path", "file", "wav")
TEXT_KEYS = ("transcription", "text", "sentence", "transcript", "raw_text", "normalized_text")


def matches(first: Fields) -> bool:
    if first.has("segments", "words", "chunks", "results"):
        return False
    is_named = first.has(*AUDIO_KEYS) or isinstance(first.values.get("audio"), dict)
    return first.has("file_name") or (is_named and first.has(*TEXT_KEYS))


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    return name_by_audio([_utterance(fields, file.path) for fields in objects])


def _utterance(fields: Fields, path: Path) -> Utterance:
    text_key = next(filter(fields.has, TEXT_KEYS), TEXT_KEYS[0])
    line = fields.text(text_key)
    name = fields.text(*AUDIO_KEYS) or fields.object("audio").need("path")
    start, end = fields.times()
    others = fields.others(text_key, *AUDIO_KEYS, "audio", "start", "end")
    return Utterance(
        fields.text("id") or "",
        None if line is None else words_of(line),
        find_audio(name, path),
        start,
        end,
        speaker=fields.text("speaker", "speaker_id"),
        language=language_code(fields.text("language", "locale")),
        extras={"fields": others, "text_field": text_key},
    )


def write(utterances: Iterable[Utterance], folder: Path) -> Iterator[str]:
    """A line an utterance, which names its audio from the `folder` that the file is in."""
    for each in clips.checked(utterances):
        audio, theirs = clips.file_of(each), own_fields(each)
        text_key = Fields(each.extras, each.id).text("text_field") or TEXT_KEYS[0]
        # datasets wants the same columns on every line.
        record = {
            "file_name": relative_path(audio, folder),
            text_key: None if each.words is None else each.text,
            "start": each.start and round(each.start, 3),
            "end": each.end and round(each.end, 3),
            "confidence": each.confidence,
        }
        named = {"id": each.id, "speaker": each.speaker, "language": each.language}
        yield clips.json_line(record | named | theirs | record)
