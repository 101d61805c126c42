"""NeMo manifests. Fields that we do not know are handed back on writing."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from asrconf.io.formats.fields import Fields, find_audio, language_code, name_by_audio, own_fields
from asrconf.io.formats.manifests import clips
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, words_of

OURS = ("audio_filepath", "audio_filename", "offset", "duration", "text")


def matches(first: Fields) -> bool:
    return first.has("audio_filepath", "audio_filename")


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    return name_by_audio([_utterance(fields, file) for fields in objects])


def _utterance(fields: Fields, file: TextFile) -> Utterance:
    start, seconds = fields.number("offset"), fields.number("duration")
    line = _text(fields, file)
    return Utterance(
        fields.text("id") or "",
        None if line is None else words_of(line),
        find_audio(os.path.expanduser(fields.need("audio_filename", "audio_filepath")), file.path),
        start or 0.0,
        (start or 0.0) + seconds if seconds else None,
        speaker=fields.text("speaker"),
        language=language_code(fields.text("lang")),
        extras={"nemo": fields.others(*OURS)},
    )


def _text(fields: Fields, file: TextFile) -> str | None:
    """The transcript, from the first of the places where NeMo looks for it."""
    if fields.text("text") is None and (name := fields.text("text_filepath")):
        return file.companion(Path(find_audio(os.path.expanduser(name), file.path))).text()
    return fields.text("text", "normalized_text", "pred_text")


def predicted(utterance: Utterance) -> Utterance:
    """An utterance with the words that NeMo transcribed, if its manifest had those."""
    line = Fields(utterance.extras, utterance.id).object("nemo").text("pred_text")
    return utterance if line is None else replace(utterance, words=words_of(line))


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    for each in clips.checked(utterances):
        record = {
            "audio_filepath": clips.file_of(each),
            "offset": round(each.start, 3) if each.start else None,
            "duration": round(clips.end_of(each) - (each.start or 0), 3),
            "text": None if each.words is None else each.text,
            "id": each.id,
            "speaker": each.speaker,
            "lang": each.language,
        }
        theirs = {key: value for key, value in own_fields(each).items() if key not in OURS}
        yield clips.json_line(
            clips.known(record) | theirs | clips.known({"confidence": each.confidence})
        )
