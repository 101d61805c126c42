"""Folders of audio clips, which asrconf replaces only if it wrote all that is in them."""

import contextlib
import io
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath

import av
import numpy as np

from asrconf.errors import InputError
from asrconf.io import files
from asrconf.io.audio import OVERSHOOT, RATE, Recording
from asrconf.io.formats.manifests import clips
from asrconf.transcript import Utterance

# It lists the folder's files. `datasets` ignores it, since it is hidden.
INDEX, VERSION = ".asrconf-clips.json", 1
# File managers leave these in any folder that they show.
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def check(folder: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse a folder that holds an input, or anything that asrconf did not put there."""
    files.check_outputs([folder], (), [folder])
    held = _held(folder)
    if folder.is_file() or (held and not held <= _listed(folder)):
        raise InputError(f"{folder}: holds files that asrconf did not write; give a new folder")
    real = Path(os.path.realpath(folder))
    for path in (Path.cwd(), *filter(None, inputs)):
        if Path(os.path.realpath(path)).is_relative_to(real):
            raise InputError(f"{folder}: would be replaced, and {path} is in it; give a new folder")


@contextlib.contextmanager
def replacing(folder: Path, later: Iterable[str] = ()) -> Iterator[Path]:
    """A new folder to fill, which then takes this one's place. `later` files are added to that."""
    with files.new_folder(folder) as new:
        yield new
        index = {"version": VERSION, "files": sorted({*_held(new), *later})}
        (new / INDEX).write_text(json.dumps(index), encoding="utf-8")
        check(folder, ())  # again, since a run takes hours


def flac(samples: np.ndarray) -> bytes:
    """Mono samples at 16 kHz as a 16-bit FLAC file."""
    # Decoders overshoot on loud recordings, and lowering the clip is better than clipping it.
    scaled = samples * (32767 / max(1.0, float(np.abs(samples).max(initial=0))))
    frame = av.AudioFrame.from_ndarray(scaled.round().astype(np.int16)[None], "s16", "mono")
    frame.sample_rate, content = RATE, io.BytesIO()
    with av.open(content, "w", "flac") as container:
        stream = container.add_stream("flac", RATE, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return content.getvalue()


def with_own_files(
    utterances: Iterable[Utterance], folder: Path, inside: Path
) -> Iterator[Utterance]:
    """Give each utterance a file of its own within the folder `inside`, as `datasets` needs.

    Those that have none yet get one in `folder`, which is made only then.
    """
    with contextlib.ExitStack() as stack:
        new, recording = None, None
        for number, each in enumerate(clips.checked(utterances), 1):
            path = clips.file_of(each)
            is_whole = not each.channel and (each.start or 0.0) < 0.01
            is_whole &= each.end is None or each.end > clips.describe(path).seconds - OVERSHOOT
            if is_whole and PurePath(path).is_relative_to(os.path.abspath(inside)):
                yield each
                continue
            new = new or stack.enter_context(replacing(folder))
            name = f"{number:06}{PurePath(path).suffix if is_whole else '.flac'}"
            if is_whole:
                _link(path, new / name)
            else:
                recording = recording if recording and recording.path == path else Recording(path)
                span, channel = (
                    recording.clamp(each.start, each.end),
                    recording.channel(each.channel),
                )
                (new / name).write_bytes(flac(recording.read(*span, channel)))
            yield replace(each, audio=str(folder / name), start=None, end=None, channel=None)


def _link(source: str, target: Path) -> None:
    try:
        os.link(os.path.realpath(source), target)
    except OSError:  # another drive, or a file system with no links
        shutil.copyfile(source, target)


def _held(folder: Path) -> set[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return {p.relative_to(folder).as_posix() for p in found if p.name not in (INDEX, *LITTER)}


def _listed(folder: Path) -> set[str]:
    try:
        return set(json.loads((folder / INDEX).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()
