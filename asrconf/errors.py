"""What asrconf raises when the cause lies in its input."""

import contextlib
import sys
from collections.abc import Iterator, Sequence

# The exit status when some items of a corpus failed and the rest were written.
SOME_FAILED = 3


class InputError(Exception):
    """Bad input. The message is one line that names the file, the place and the cause."""


def first_line(error: BaseException) -> str:
    """A library's complaint, cut down to fit in one of our messages."""
    text = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return text.splitlines()[0][:200]


def some(names: Sequence[str]) -> str:
    """A list cut down to fit in a message."""
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


@contextlib.contextmanager
def extra(name: str, needed_by: str = "this") -> Iterator[None]:
    """Turn a failed import into a message with the command that installs this extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        # This Python's own pip finds asrconf installed, and so only adds the extra's libraries.
        raise InputError(
            f"{needed_by} needs {error.name}, which is not installed; "
            f'run: {sys.executable} -m pip install "asrconf[{name}]"'
        ) from None
