"""Reading a run's files as the user asked, and keeping track of what was read."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrconf.errors import InputError, some
from asrconf.io import formats
from asrconf.io.corpora import kaldi
from asrconf.io.formats.manifests import nemo
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance, audio_track, is_command, words_of

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadOptions:
    """What settles a doubt about the input."""

    format: str | None = None  # of the transcript: a key of `formats.READERS`
    encoding: str | None = None
    track: int | None = None  # of each recording's audio tracks, from 1
    channel: str | None = None  # that the words were spoken on
    is_engines: bool = False  # if so, NeMo's `pred_text` goes before the reference beside it


DETECT = ReadOptions()


@dataclass
class Reading:
    """Reads transcripts, and remembers their files and formats."""

    options: ReadOptions = DETECT
    files: list[Path] = field(default_factory=list)  # none of which may be overwritten
    _notes: list[tuple[Path, str, str]] = field(default_factory=list)
    _said: set[Path] = field(default_factory=set)

    def transcript(self, path: Path, is_keyed: bool = False) -> list[Utterance]:
        """A file's utterances. If `is_keyed`, plain text has an id on each line, as in Kaldi."""
        format, encoding = self.options.format, self.options.encoding
        if is_keyed and (format == "text" or (not format and formats.is_plain(path, encoding))):
            table = kaldi.read_table(path, encoding)
            utterances = [Utterance(name, words_of(line)) for name, (_, line) in table.items()]
            self.note(path, "text with ids", "line", utterances)
            return utterances
        utterances = self._load(path, format)
        return [*map(nemo.predicted, utterances)] if self.options.is_engines else utterances

    def corpus(self, path: Path, is_transcript: bool = True) -> list[Utterance]:
        """A Kaldi folder or a file. `--format` is not about a listing that has other words."""
        if not path.is_dir():
            return self._load(path, self.options.format if is_transcript else None)
        utterances = kaldi.read_folder(path, self.options.encoding)
        self.files += path.iterdir()
        self.note(path, "Kaldi folder", "utterance", utterances)
        return utterances

    def _load(self, path: Path, format: str | None) -> list[Utterance]:
        self.files.append(path)
        file = TextFile(path, self.options.encoding)
        found = formats.examine(file, format)
        self.files += file.companions
        reader = formats.READERS[found.format]
        self.note(path, reader.title, reader.unit, found.utterances)
        # Not every command sums up what it read, so this is said at once.
        if found.left_out:
            log.warning("%s: %s, %s; %s", *self._notes[-1], found.left_out)
            self._said.add(path)
        return found.utterances

    def note(self, path: Path, title: str, unit: str, utterances: Sequence[Utterance]) -> None:
        speakers = {each.speaker for each in utterances if each.speaker}
        counts = [count(len(utterances), unit)] + [count(len(speakers), "speaker")] * bool(speakers)
        self.files.append(path)
        self._notes.append((path, title, ", ".join(counts)))

    def summary(self) -> str:
        """What was read, in one line: "talk.vtt: WebVTT, 212 cues, 2 speakers"."""
        if len(self._notes) < 3:
            notes = [note for note in self._notes if note[0] not in self._said]
            return "; ".join(f"{path.name or path}: {title}, {size}" for path, title, size in notes)
        titles = Counter(title for _, title, _ in self._notes)
        return ", ".join(f"{count(total, 'file')} of {title}" for title, total in titles.items())

    def choose_audio(self, utterances: Sequence[Utterance], place: Path) -> list[Utterance]:
        """The utterances, on the track and the channel that the user chose."""
        track, channel = self.options.track, self.options.channel
        if channel and len(named := {each.channel for each in utterances if each.channel}) > 1:
            raise InputError(f"{place}: names the channels {some(sorted(named))}; drop --channel")
        if not track and not channel:
            return list(utterances)
        return [
            replace(each, audio=_on_track(each.audio, track), channel=channel or each.channel)
            for each in utterances
        ]


def _on_track(audio: str | None, track: int | None) -> str | None:
    if not audio or not track or is_command(audio):
        return audio
    return f"{audio_track(audio)[0]}#track={track}"


def count(total: int, noun: str) -> str:
    return f"{total:,} {noun}{'' if total == 1 else 's'}"
