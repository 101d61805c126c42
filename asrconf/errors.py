"""What asrconf raises when the cause lies in its input."""

import contextlib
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
def extra(name: str | None = None, needed_by: str = "this") -> Iterator[None]:
    """Around imports of libraries that only an extra installs, or with no name a full install."""
    try:
        yield
    except ModuleNotFoundError as error:
        target = f"'.[{name}]'" if name else "."
        raise InputError(
            f"{needed_by} needs {error.name}, which is not installed; "
            f"in asrconf's source folder, run: pip install {target}"
        ) from None
