"""Rev's JSON: monologues, of words and of the punctuation between them."""

from collections.abc import Iterator

from asrconf.io.formats.fields import Fields
from asrconf.io.formats.lines import Entry, punctuate, turns
from asrconf.io.formats.spelling import units
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids


def matches(first: Fields) -> bool:
    return first.has("monologues")


def read(objects: Iterator[Fields], file: TextFile) -> list[Utterance]:
    utterances = []
    for monologue in (m for each in objects for m in each.objects("monologues", "monologue")):
        speaker = monologue.text("speaker_name") or monologue.text("speaker")
        entries: list[Entry] = []
        for element in monologue.objects("elements", "element"):
            spelling = element.text("value") or ""
            if element.text("type") == "punct":
                punctuate(entries, spelling.strip())
                continue
            # People's transcripts spell the times' keys out.
            keys = ("ts", "end_ts") if element.has("ts") else ("timestamp", "end_timestamp")
            words = units(spelling, *element.times(*keys), element.probability("confidence"))
            entries += [Entry(word, speaker) for word in words]
        utterances += turns(entries)
    return number_ids(utterances, file.path.stem)
