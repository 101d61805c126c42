"""RTF, through striprtf. Its text is read as subtitles, as turns or as plain text."""

import re

from asrconf.errors import InputError, first_line
from asrconf.io.formats.converted import ConvertedFile
from asrconf.io.formats.subtitles.srt_vtt import SRT
from asrconf.io.formats.text import turns
from asrconf.io.patching.layout import Layout
from asrconf.io.textfile import TextFile


def matches(file: TextFile) -> bool:
    return file.starts_with(b"{\\rtf")


def read(file: TextFile) -> Layout:
    from striprtf.striprtf import rtf_to_text

    try:
        content = rtf_to_text(file.text())
        # RTF spells a character past U+FFFF as two halves.
        content = content.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"{file.path}: is damaged RTF ({first_line(error)})") from None
    # striprtf puts a link's address after its text, and ends each cell of a table with a bar.
    content = re.sub(r'\("(?:https?|mailto):[^"\n]*"\)', "", content)
    lines = (x.replace("|", "\t") if x.endswith("|") else x for x in content.split("\n"))
    converted = ConvertedFile(file, "\n".join(lines))
    return (SRT if SRT.matches(converted) else turns).read(converted)
