"""Cutting scored recordings into a folder of clips, and saying what became of the rest."""

import itertools
import json
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from asrconf import text
from asrconf.calibration.filtering import Costs
from asrconf.calibration.wer import Tally
from asrconf.cutting import clips
from asrconf.cutting.choosing import Lengths
from asrconf.errors import InputError
from asrconf.io import clip_folders
from asrconf.io.audio import Recording
from asrconf.io.corpora import kaldi
from asrconf.io.files import STANDARD, NoTemporarySpaceError, check_outputs, write_whole
from asrconf.io.formats.manifests.clips import json_line
from asrconf.pipeline import outputs
from asrconf.pipeline.delivery import Delivery, duration
from asrconf.runner.job import Progress
from asrconf.runner.spool import Spool
from asrconf.timing.speech import by_recording
from asrconf.transcript import REJECT_REASON, Utterance, recording_key, shift

# Where each format's listing goes in the folder, beside the one for `datasets`.
LISTINGS = {"nemo": "manifest.json", "lhotse": "cuts.jsonl", "kaldi": "kaldi"}
ABOVE_TARGET, UNTRANSCRIBED = (
    "clips above the target WER",
    "pauses, and sound outside the transcript",
)

log = logging.getLogger(__name__)


@dataclass
class Outcome:
    clips: Spool = field(default_factory=Spool)
    rejects: Spool = field(default_factory=Spool)
    seconds: float = 0.0  # of all the channels that were cut
    recordings: int = 0
    errors: list[InputError] = field(default_factory=list)  # of a corpus's recordings

    @property
    def lost(self) -> dict[str, float]:
        """The seconds that were not kept, by reason, with the most first."""
        lost: dict[str, float] = {}
        for each in self.rejects:
            reason = str(clips.reason(each))
            lost[reason] = lost.get(reason, 0.0) + Tally.of([each]).seconds
        rest = self.seconds - Tally.of(self.clips).seconds - sum(lost.values())
        return dict(Counter(lost).most_common()) | {UNTRANSCRIBED: max(rest, 0.0)}


@dataclass(frozen=True)
class TrainingSet(Delivery):
    """All that `cut` writes. Its one path is the folder, and `to` is a key of `LISTINGS`."""

    lengths: Lengths = field(default_factory=Lengths)

    def __post_init__(self) -> None:
        if self.to not in (None, "huggingface", *LISTINGS):
            raise InputError(f"unknown format {self.to!r}; choose from {', '.join(LISTINGS)}")
        if self.paths[0] == STANDARD:
            raise InputError("cut writes a folder; give its name in place of -")
        self.check_filter()

    @property
    def needs_wer(self) -> bool:
        return True

    def check(self, inputs: Iterable[str | Path | None]) -> None:
        taken, rejects = list(inputs), [self.rejects] if self.rejects else []
        clip_folders.check(self.paths[0], taken)
        listings = [self.paths[0] / name for name in ("metadata.jsonl", *LISTINGS.values())]
        outputs.check(rejects, [*taken, *self.paths, *listings])
        check_outputs([self.summary] if self.summary else [], [*taken, *listings, *rejects])

    def cut(self, flagged: Iterable[Utterance], progress: Progress | None = None) -> Outcome:
        """Write the folder, which appears whole or not at all. `flagged` is read twice."""
        (folder,), outcome = self.paths, Outcome()
        with clip_folders.replacing(folder, self._later_files()) as new:
            self._save_clips(flagged, new, outcome, progress)
            self._meet_target(new, outcome)
            if not outcome.clips:
                lost = (f"{duration(time)} of {why}" for why, time in outcome.lost.items())
                raise InputError(f"{folder}: not written, as no clip is left: {'; '.join(lost)}")
            write_whole(new / "metadata.jsonl", map(_metadata, outcome.clips))
        outcome.clips = Spool(replace(u, audio=str(folder / str(u.audio))) for u in outcome.clips)
        if self.to in LISTINGS:
            whole = Spool(replace(each, start=None, end=None) for each in outcome.clips)
            outputs.write(folder / LISTINGS[self.to], whole, format=self.to)
        if self.rejects:
            format = self.rejects_format(self.rejects)
            outputs.write(self.rejects, outcome.rejects, self.allow_commands, format)
        if self.summary:
            write_whole(self.summary, [json.dumps(_summary(outcome), indent=1), "\n"])
        return outcome

    def _later_files(self) -> list[str]:
        """The files that this run puts in the folder once the clips are at their final paths."""
        folder, own = Path(os.path.abspath(self.paths[0])), LISTINGS.get(self.to or "")
        others = [Path(os.path.abspath(path)) for path in (self.rejects, self.summary) if path]
        names = [p.relative_to(folder).as_posix() for p in others if p.is_relative_to(folder)]
        names += [own] if own else []
        return [*names, *(f"{name}/{table}" for name in names for table in kaldi.WRITTEN)]

    def _save_clips(
        self, flagged: Iterable[Utterance], new: Path, outcome: Outcome, progress: Progress | None
    ) -> None:
        keys = [key for key, _ in itertools.groupby(map(recording_key, flagged))]
        if len(set(keys)) < len(keys):  # as in a Kaldi folder, which is sorted by speaker
            flagged = sorted(flagged, key=recording_key)
        total, ids = len(set(keys)), Counter[str]()
        for number, lines in enumerate(by_recording(flagged), 1):
            try:
                if not lines[0].audio:
                    raise InputError(f"{lines[0].id}: names no audio file to cut")
                recording = Recording(lines[0].audio, self.allow_commands)
            except InputError as error:
                if total == 1 or isinstance(error, NoTemporarySpaceError):
                    raise
                log.error("%s", error)
                outcome.errors.append(error)
                continue
            channels = len({line.channel for line in lines})
            outcome.seconds += recording.seconds * min(channels, recording.channels)
            outcome.recordings += 1
            for each in clips.cut(lines, recording, self.lengths, self.min_confidence):
                # Recordings in several folders may have one name.
                ids[each.id] += 1
                each = replace(each, id=f"{each.id}-{ids[each.id]}") if ids[each.id] > 1 else each
                if clips.reason(each):
                    outcome.rejects.append(each)
                else:
                    outcome.clips.append(_saved(each, recording, new, number, len(outcome.clips)))
            if progress:
                progress(number / total)

    def _meet_target(self, new: Path, outcome: Outcome) -> None:
        saved, outcome.clips = outcome.clips, Spool()
        target = self.target_wer
        kept = itertools.repeat(True) if target is None else Costs.of(saved).within(target)
        for clip, is_kept in zip(saved, kept, strict=False):
            if is_kept:
                outcome.clips.append(_as_own_file(clip))
            else:
                (new / clip.extras["file"]).unlink()
                fields = {"fields": {REJECT_REASON: ABOVE_TARGET}}
                outcome.rejects.append(replace(clip, extras=fields))


def shard_folder(folder: Path, shard: slice) -> Path:
    """Each shard has a folder of its own, so that all can be given the same one."""
    if (shard.step or 1) == 1:
        return folder
    others = (
        p for p in folder.glob("[!.]*") if not re.fullmatch(rf"shard-\d+-of-{shard.step}", p.name)
    )
    if other := next((p for p in others if p.is_dir() or p.name == "metadata.jsonl"), None):
        raise InputError(
            f"{folder}: holds {other.name}, which is no shard of this run; give a new folder"
        )
    return folder / f"shard-{shard.start + 1}-of-{shard.step}"


def describe(outcome: Outcome) -> Iterator[str]:
    kept = Tally.of(outcome.clips)
    yield (
        f"Kept {duration(kept.seconds)} of {duration(outcome.seconds)}, in {kept.utterances:,} "
        f"clip{'s' * (kept.utterances != 1)} with an estimated WER of {kept.wer or 0.0:.1%}."
    )
    yield "The rest went to:"
    yield from (f"{duration(time):>14}  {reason}" for reason, time in outcome.lost.items())


def _saved(clip: Utterance, recording: Recording, new: Path, source: int, count: int) -> Utterance:
    # The names hold no word of the user's, since `datasets` takes "test" in one for a split.
    name = f"audio/{source:04}/{count + 1:06}.flac"
    samples = recording.read(clip.start or 0.0, clip.end or 0.0, recording.channel(clip.channel))
    (new / name).parent.mkdir(parents=True, exist_ok=True)
    (new / name).write_bytes(clip_folders.flac(samples))
    return replace(clip, extras={"file": name})


def _as_own_file(clip: Utterance) -> Utterance:
    """A span of a recording as the whole of its own file, which is named from the folder."""
    start, end, words = clip.start or 0.0, clip.end or 0.0, clip.words or ()
    fields = {
        "spoken_text": text.join([word.reading for word in words if word.reading])[0],
        "source": clip.recording,
        "source_start": start,
        "source_end": end,
    }
    return replace(
        clip,
        words=tuple(shift(word, -start) for word in words),
        audio=clip.extras["file"],
        start=0.0,
        end=round(end - start, 3),
        recording=clip.id,
        channel=None,
        extras={"fields": fields},
    )


def _metadata(clip: Utterance) -> str:
    fields = clip.extras["fields"]
    record = {"file_name": clip.audio, "text": clip.text, "spoken_text": fields["spoken_text"]}
    # `datasets` wants a column to have one type in every shard, which a null would not have.
    record |= {"id": clip.id, "speaker": clip.speaker or "", "language": clip.language or ""}
    return json_line({**record, "duration": clip.end, "confidence": clip.confidence, **fields})


def _summary(outcome: Outcome) -> dict[str, object]:
    return {
        "version": 1,
        "seconds": round(outcome.seconds, 3),
        "kept": Tally.of(outcome.clips).to_record(),
        "seconds_lost": {reason: round(time, 3) for reason, time in outcome.lost.items()},
    }
