"""AssemblyAI's JSON, whose times are milliseconds."""

from collections.abc import Iterator

from asrconf.errors import InputError
from asrconf.io.formats.fields import Fields, language_code
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids


def matches(first: Fields) -> bool:
    marked = first.has("audio_url", "acoustic_model", "audio_duration", "status")
    # People also save the words alone, whose keys and whole milliseconds are telling.
    word = first.sample("words")
    marked |= {"text", "confidence", "speaker"} <= word.keys() and type(word.get("end")) is int
    return marked and first.has("words", "error") and not first.has("segments", "version")


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    utterances = []
    for document in objects:
        if document.get("words", list) is None:
            raise InputError(f"{document.place}: has no words; the job did not complete")
        entries = [
            Entry(word, entry.text("speaker"), entry.text("channel"))
            for entry in document.objects("words", "word")
            for word in units(
                entry.need("text"), *entry.times(per_second=1000), entry.probability("confidence")
            )
        ]
        utterances += turns(entries, language_code(document.text("language_code")))
    return number_ids(utterances, file.path.stem)
