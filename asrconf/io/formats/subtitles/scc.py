"""Scenarist's SCC, the closed captions of American television, through ttconv."""

import re

from asrconf.errors import InputError, first_line
from asrconf.io.formats.converted import ConvertedFile
from asrconf.io.formats.subtitles.srt_vtt import SRT
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile

_LINE = re.compile(r"((?:\d\d[:;]){3}\d\d)\s*((?:[0-9a-fA-F]{4}\s*)*+)")


def matches(file: TextFile) -> bool:
    return any(line.startswith("Scenarist_SCC") for line in file.head[:1])


def read(file: TextFile) -> Layout:
    from ttconv.scc.reader import to_model
    from ttconv.srt.writer import from_model

    # ttconv passes over a line that it cannot read, and wants a tab after each timecode.
    content = ""
    for number, line in file.lines():
        if codes := _LINE.fullmatch(line.strip()):
            content += f"{codes[1]}\t{codes[2]}\n"
        elif line.strip() and not line.strip().startswith("Scenarist_SCC"):
            raise InputError(f"{file.path}:{number}: expected a timecode and caption codes")
    try:
        subtitles = from_model(to_model(content))
    except (ValueError, TypeError, AttributeError, LookupError, RuntimeError) as error:
        raise InputError(f"{file.path}: is damaged SCC ({first_line(error)})") from None
    return SRT.read(ConvertedFile(file, subtitles, ".srt"))
