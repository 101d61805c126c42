"""CTM: a line a word, with its recording, channel, start, duration and confidence."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from asrconf.errors import InputError
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.lines import Entry, turns
from asrconf.io.formats.nist import syntax
from asrconf.io.formats.spelling import units
from asrconf.io.formats.timing import timed
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, number_ids

COLUMNS = ("recording", "channel", "start", "duration", "word", "confidence", "kind", "speaker")
# The first line of a file whose confidences are ours, and so no evidence from an engine.
OURS = {True: ";; asrconf: calibrated confidences", False: ";; asrconf: uncalibrated confidences"}

log = logging.getLogger(__name__)


def matches(file: TextFile) -> bool:
    timing = rf"(?:{syntax.NUMBER}|\*)\s+"
    rest = rf"(?:\s+(?:{syntax.NUMBER}|(?i:na|nan|-?inf))(?:\s+\S+){{0,2}})?"
    return syntax.is_timed(rf"{syntax.SOURCE}(?P<times>{timing}{timing})\S+{rest}", file, ".ctm")


def read(file: TextFile) -> Iterator[Utterance]:
    recordings: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    is_alternative = False
    for place, line in syntax.records(file):
        row = dict(zip(COLUMNS, line.split(), strict=False))
        if "word" not in row:
            raise InputError(f"{place}: expected a recording, channel, start, duration and word")
        entries = recordings[row["recording"]][row["channel"]]
        spelling = syntax.spelling(row["word"])
        # Of the readings between <ALT_BEGIN> and <ALT_END>, the first is the transcript.
        if spelling.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
            is_alternative = spelling.upper() == "<ALT>"
        elif not is_alternative:
            unknown = {key: None for key in ("confidence", "speaker") if row.get(key) == "NA"}
            fields = Fields(row | unknown, place)
            start, seconds = fields.number("start"), fields.number("duration")
            end = None if start is None or seconds is None else round(start + seconds, 6)
            if seconds and seconds < 0:
                log.warning("%s: ends at %g, before it starts at %g", place, end, start)
            words = units(spelling, start, end, fields.probability("confidence"))
            entries += [Entry(word, fields.text("speaker"), row["channel"]) for word in words]
        elif entries:
            word = replace(
                entries[-1].word, alternatives=(*entries[-1].word.alternatives, spelling)
            )
            entries[-1] = entries[-1]._replace(word=word)
    calibrated = next((key for key, comment in OURS.items() if comment in file.head), None)
    for name, channels in recordings.items():
        found = [each for one in channels.values() for each in turns(one)]
        yield from number_ids([replace(each, calibrated=calibrated) for each in found], name)


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    """Write the words in order and without punctuation, as sclite wants them."""
    rows, kinds = [], set()
    for source, each in syntax.sources(utterances):
        kinds.add(each.calibrated)
        for (word, start, end), token in zip(
            timed(each), syntax.tokens(each.words or ()), strict=True
        ):
            confidence = "" if word.confidence is None else f" {word.confidence:.5f}"
            if token:
                rows.append((source, start, f"{end - start:.3f} {syntax.name(token)}{confidence}"))
    if kinds - {None}:
        yield f"{OURS[False not in kinds]}\n"
    for source, start, rest in sorted(rows, key=lambda row: row[:2]):
        yield f"{source} {start:.3f} {rest}\n"
