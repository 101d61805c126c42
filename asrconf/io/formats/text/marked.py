"""A line of a text transcript, with what has been found out about it."""

from dataclasses import dataclass

from asrconf.io.formats.text.stamps import Stamp


@dataclass(eq=False)
class Line:
    text: str
    start: int = 0  # its place in the whole text
    stamp: Stamp | None = None
    name: str | None = None
    skip: int = 0  # the characters before its speech
    is_left_out: bool = False  # as a title is, which might have been speech
    is_part: bool = False  # of a line, whose other parts would break if it went

    @property
    def speech(self) -> str:
        return self.text[self.skip :].strip()

    @property
    def prefix(self) -> str:
        """All that stands before its speech."""
        return self.text.removesuffix(self.text[self.skip :].lstrip())

    @property
    def opens_turn(self) -> bool:
        return bool(self.stamp or self.name)

    def set_aside(self, name: str | None = None) -> None:
        """Take the rest of the line for a speaker's name, or else for no part of the speech."""
        self.skip, self.name = len(self.text), name
