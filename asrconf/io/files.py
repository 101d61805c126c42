"""Reading users' text files, and writing files that appear whole or not at all."""

import contextlib
import errno
import itertools
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from asrconf.errors import InputError, first_line
from asrconf.io import partial
from asrconf.io.textfile import TextFile
from asrconf.transcript import audio_track

STANDARD = Path("-")  # the name of standard input or standard output


class NoTemporarySpaceError(InputError):
    """The temporary folder is full, which is the fault of no input and no output."""


def read_text(path: Path) -> str:
    """A text file in any common encoding, with plain line ends."""
    return TextFile(path).text()


def read_lines(path: Path, any_size: bool = False) -> Iterator[tuple[int, str]]:
    """Numbered lines, without their ends. In a file of `any_size`, the limit is on each line."""
    return TextFile(path).lines(any_size)


def parse_json(content: str, path: Path, first_line_number: int = 1) -> Any:
    try:
        return json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        place = f"{path}:{error.lineno + first_line_number - 1}:{error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        place = f"{path}:{first_line_number}"
        raise InputError(f"{place}: JSON nested too deeply, or with too long a number") from None


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(read_text(path))
    except (yaml.YAMLError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "too deep")
        raise InputError(
            f"{path}:{mark.line + 1 if mark else 1}: not plain YAML ({problem})"
        ) from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected YAML of the form `key: value`")
    return content


def check_outputs(
    outputs: Sequence[Path], inputs: Iterable[str | Path | None], folders: Sequence[Path] = ()
) -> None:
    """Refuse, before any work is done, outputs that would destroy an input or cannot be made.

    It also clears their folders of what killed runs left there.
    """
    taken = {_identity(Path(audio_track(str(path))[0])) for path in inputs if path}
    for output in outputs:
        if _identity(output) in taken:
            raise InputError(f"{output}: is also an input or another output; choose another name")
        taken.add(_identity(output))
        if output == STANDARD:
            continue
        if output.is_dir() and output not in folders:
            raise InputError(f"{output}: is a folder; give a file name")
        if output.exists() and not output.is_file() and not output.is_dir():
            continue  # a device or a pipe
        folder = next(parent for parent in output.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{output}: cannot write in {folder}; choose another folder")
        partial.remove_leftovers(Path(os.path.realpath(output)).parent)


def _identity(path: Path) -> object:
    """A key that is the same for every name and link of one file."""
    try:
        facts = path.stat()
    except (OSError, ValueError):
        return os.path.abspath(path)
    return facts.st_dev, facts.st_ino


def write_whole(path: Path, chunks: Iterable[str | bytes]) -> None:
    """Write a file that appears whole or not at all, with the permissions of any earlier one."""
    if path == STANDARD:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(map(_encoded, chunks))
        sys.stdout.buffer.flush()
        return
    with _writing(path):
        if path.exists() and not path.is_file():
            _write(path, chunks)  # a device or a pipe is written to, never replaced
            return
        target = Path(os.path.realpath(path))  # write through a link, not over it
        with partial.beside(target) as work:
            _write(new := work / "new", chunks, like=target)
            try:
                new.replace(target)
            except PermissionError:  # as on Windows, while Word has the file open
                names = (target.with_stem(f"{target.stem} ({n})") for n in itertools.count(2))
                spare = new.rename(next(name for name in names if not name.exists()))
                raise InputError(
                    f"{path}: is open in another program, or is locked; the result is in {spare}"
                ) from None


def write_folder(path: Path, files: Mapping[str, Iterable[str]]) -> None:
    """Put a folder of these files in the place of any earlier one."""
    with new_folder(path) as new:
        for name, lines in files.items():
            _write(new / name, lines, like=path / name)


@contextlib.contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A hidden folder to fill. If all goes well, it then takes the place of any earlier one."""
    target = Path(os.path.realpath(path))
    with _writing(path), partial.beside(target) as work:
        (work / partial.EARLIER).mkdir()
        (new := work / "new").mkdir()
        if target.exists():
            shutil.copymode(target, new)
        yield new
        if target.exists():
            target.rename(work / partial.EARLIER / target.name)
        new.rename(target)


def _write(path: Path, chunks: Iterable[str | bytes], like: Path | None = None) -> None:
    with path.open("wb") as file:
        if like and like.exists():
            with contextlib.suppress(PermissionError):  # some file systems have no modes
                shutil.copymode(like, path)
        file.writelines(map(_encoded, chunks))


def _encoded(chunk: str | bytes) -> bytes:
    return chunk if isinstance(chunk, bytes) else chunk.encode(errors="replace")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if str(path).startswith(os.path.join(tempfile.gettempdir(), "asrconf-")):
            raise _no_temporary_space(error) from None
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        advice = f"{'free some space or ' * is_full}choose another place"
        raise InputError(f"{path}: cannot be written ({first_line(error)}); {advice}") from None


@contextlib.contextmanager
def temporary_space() -> Iterator[None]:
    """Around writes to a temporary file, so that a failure names the folder and the remedy."""
    try:
        yield
    except OSError as error:
        raise _no_temporary_space(error) from None


def _no_temporary_space(error: OSError) -> InputError:
    return NoTemporarySpaceError(
        f"{tempfile.gettempdir()}: cannot hold a temporary file ({first_line(error)}); "
        "set TMPDIR to a folder with more space"
    )
