"""The lines of a transcript that nobody said: titles, notices, logs and chapters."""

import itertools
import statistics
from collections import Counter
from collections.abc import Collection, Sequence

import regex

from asrconf.io.formats.text import stamps
from asrconf.io.formats.text.marked import Line

# The lines that meeting services and engines add of their own.
_NOTICE = regex.compile(
    r"""Transcribed\ by\ https?://\S+ | \(?Transcribed\ by\ TurboScribe.* | WEBVTT
    | (?:\p{Lu}\S*\ ){0,5}(?:started|stopped)\ transcription | AI-generated\ content\ may.*
    | (?:\p{Lu}\S*\ ){1,5}(?:joined|left)\ the\ meeting
    | \W{0,9}(?i:(?:start|beginning|end)\ of\ (?:the\ )?
      (?:audio|call|file|interview|meeting|recording|session|tape|transcript(?:ion)?)
      | (?:audio|interview|recording|tape|transcript)\ (?:begins|starts|ends))[\W\d]{0,20}
    | Meeting\ ended\ after\ [\d:]+.{0,3}
    | [\p{L}\ ]{0,30}(?i:trans[ck]ri)[\p{L}\ ]{8,40}\d\d:\d\d:\d\d.{0,3}
    | This\ editable\ transcript\ was\ computer\ generated.*
    | (?:whisper|ggml|output|system)_\w+\ *:\ .* | main:\ processing\ .*
    | Detect(?:ed|ing)\ language.{0,90}
    | >{0,2}Performing\ (?:transcription|alignment|diarization|voice\ activity.*)\.\.\.
    """,
    regex.VERBOSE,
)
_DECORATION = regex.compile(r"[-=*_\\]+|https?://\S+|<!--.*-->|!\[.*\]\(.*\)")
_HEADING = regex.compile(r"\s*#{1,6} ")
_TRANSCRIPT = regex.compile(
    r"(?i)\W*(?:(?:read )?the )?(?:(?:full|episode|show|interview|audio) ){0,2}"
    r"trans[ck]ript(?:ion)?(?: (?:below|follows|(?:starts|begins)(?: here)?))?\W*"
)
LONGEST_TITLE, LONGEST_NOTES, LONGEST_FOOTER = 40, 300, 10  # lines
FASTEST_WORDS_PER_SECOND = 5


def is_notice(line: Line) -> bool:
    return len(line.text) < 300 and bool(_NOTICE.fullmatch(line.text.strip("#*_ \t")))


def repeats(lines: Sequence[Line]) -> list[Line]:
    """Cues' numbers, times that are spelled out again, and a web page's numbered chapters."""
    found, is_web_page = [], False
    for above, line in itertools.pairwise(lines):
        if line.stamp and line.stamp.end is not None and above.text.strip().isdecimal():
            found.append(above)
        elif above.stamp and stamps.in_words(line.text) == (None, above.stamp.start):
            found.append(line)
            is_web_page = True
        is_web_page |= bool(line.stamp and line.stamp.is_spelled and not line.name)
    return found + [x for x in lines if is_web_page and regex.match(r"\p{L}+ \d+\s?: ", x.text)]


def markup(lines: Sequence[Line]) -> list[Line]:
    """Markdown's rules, pictures and headings, bare links, and what stands for an empty caption."""
    said = [line for line in lines if line.speech]
    headings = [line for line in said if _HEADING.match(line.text)]
    return (headings if 2 * len(headings) <= len(said) else []) + [
        line
        for line in said
        if (line.speech == "No text" if line.skip else _DECORATION.fullmatch(line.speech))
    ]


def styled_headings(lines: Sequence[Line], styled: Collection[str]) -> list[Line]:
    """The lines that a document styles as headings, unless they are a speaker's or all of it."""
    said = [line for line in lines if line.speech]
    turns = Counter(line.name for line in lines if line.name)
    found = [
        x for x in said if x.text.strip() in styled and not x.stamp and turns[x.name or ""] < 2
    ]
    return found if len(found) < len(said) else []


def title(lines: Sequence[Line]) -> list[Line]:
    """The lines before the first turn, if they are a title or notes and not speech."""
    opening = lines[:LONGEST_NOTES]
    timed = [(row, line.stamp) for row, line in enumerate(opening) if line.stamp]
    # Google Meet and show notes put this word above what was said. Their chapters have times too.
    heading = next((row for row, x in enumerate(opening) if _TRANSCRIPT.fullmatch(x.text)), -1)
    below = [(row, stamp) for row, stamp in timed if row > heading]
    if below and len(below) < len(timed) and below[0][1].start < timed[-len(below) - 1][1].start:
        timed = below
    first = timed[0][0] if timed else LONGEST_TITLE
    end = heading + 1 if heading < first else 0
    if timed:
        stamp, above = timed[0][1], [line for line in lines[end:first] if line.speech]
        recurs = {line.name for line in lines[first:] if line.name} & {line.name for line in above}
        is_named = any(x.name for x in lines[max(first - 1, 0) : first + 2] if x not in above)
        is_headed = (is_named and stamp.is_alone) or stamp.name or lines[first].name or stamp.end
        words = sum(len(line.speech.split()) for line in above)
        has_no_time = words > FASTEST_WORDS_PER_SECOND * stamp.start
        if not recurs and (has_no_time or (is_headed and first < LONGEST_TITLE)):
            end = first
    return [line for line in lines[:end] if line.speech]


def footer(lines: Sequence[Line]) -> list[Line]:
    """What follows a notice below the last turn, such as a terminal's prompt."""
    tail = [*itertools.takewhile(lambda line: not line.opens_turn, reversed(lines))][::-1]
    rest = [x for x in itertools.dropwhile(lambda line: not is_notice(line), tail) if x.speech]
    return rest if len(rest) <= LONGEST_FOOTER else []


def chapters(lines: Sequence[Line]) -> list[Line]:
    """Titles among copied captions, where all other lines are a time and a caption in turn."""
    timed = [(row, line.stamp) for row, line in enumerate(lines) if line.stamp]
    pairs = [*itertools.pairwise(timed)]
    if len(pairs) < 4 or any(stamp.name or stamp.end or not stamp.is_alone for _, stamp in timed):
        return []
    extra = [lines[b - 1] for (a, _), (b, _) in pairs if b - a != 2]
    are_captions = statistics.median(b.start - a.start for (_, a), (_, b) in pairs) < 10
    are_titles = all(
        not line.name and regex.fullmatch(r"[^\p{Ll}].{0,70}(?<![.,])", line.speech)
        for line in extra
    )
    return extra if are_captions and are_titles and 4 * len(extra) <= len(pairs) else []
