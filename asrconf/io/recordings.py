"""Finding recordings by name, and naming them in the files that we write."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from asrconf.transcript import Utterance, is_command

# The usual ones first.
AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".sph", ".mp3", ".ogg", ".oga", ".opus", ".m4a", ".aac", ".wma", ".amr"),
    *(".aif", ".aiff", ".caf", ".au", ".mp4", ".mkv", ".mka", ".webm", ".mov", ".avi"),
    *(".ac3", ".eac3", ".dts", ".mp2", ".m4b", ".aifc", ".w64", ".wv", ".ape", ".spx", ".weba"),
    *(".ts", ".mts", ".m2ts", ".m4v", ".mpg", ".mpeg", ".wmv", ".flv", ".3gp", ".ogv", ".mxf"),
)


def find_recording(stem: Path) -> str:
    """The audio file of this name, whatever its suffix.

    A missing one keeps its bare name, to be reported by id when it is opened.
    """
    paths = (Path(f"{stem}{suffix}") for suffix in AUDIO_SUFFIXES)
    return str(next((path for path in paths if os.path.isfile(path)), stem))


def relative_path(path: str, folder: Path) -> str:
    """A path from `folder`, with forward slashes. It is absolute if it is on another drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return Path(os.path.abspath(path)).as_posix()


def names_for_sharing(utterances: Iterable[Utterance]) -> dict[str | None, str]:
    """For each recording, a name that tells nothing of the user's folders. Commands get none.

    A path inside the working folder stays. Any other becomes its file's name, with only as many
    folders as tell it from the other recordings.
    """
    paths = {u.audio: Path(u.audio) for u in utterances if u.audio and not is_command(u.audio)}
    tails = Counter(
        path.parts[-depth:]
        for path in set(paths.values())
        for depth in range(1, len(path.parts) + 1)
    )

    def shortest(path: Path) -> str:
        own = (path.parts[-depth:] for depth in range(1, len(path.parts)))
        return "/".join(next((tail for tail in own if tails[tail] == 1), path.parts[1:]))

    return {
        audio: shortest(path) if path.anchor or ".." in path.parts else audio
        for audio, path in paths.items()
    }
