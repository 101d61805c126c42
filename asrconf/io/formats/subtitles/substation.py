"""SubStation Alpha, both ASS and SSA, through pysubs2."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from asrconf import text
from asrconf.errors import InputError, first_line
from asrconf.io.formats import clock
from asrconf.io.formats.subtitles import captions, cues, refitting
from asrconf.io.textfile import TextFile
from asrconf.transcript import Utterance

_FIELDS = "start end style name marginl marginr marginv effect text".split()
_DRAWING = r"\\p[1-9]"
_OVERRIDE = r"\{[^{}]*\}"
# Braces would hide what they hold, and the format has no escape for them.
_ESCAPES = str.maketrans({"\n": "\\N", "{": "(", "}": ")"})


def matches(file: TextFile) -> bool:
    is_headed = any(line.lower() == "[script info]" for line in file.head[:3])
    return is_headed or any(re.match(r"Dialogue: ?[\w=]+,\d+:", line) for line in file.head)


def read(file: TextFile) -> list[Utterance]:
    found: dict[tuple[Any, ...], captions.Caption] = {}
    others: dict[str, list[str]] = {"before": [], "after": []}
    for number, line in file.lines():
        caption = _caption(line.strip(), f"{file.path}:{number}")
        # Effects are made by showing one line on several layers.
        key = (caption.start, caption.end, caption.body, caption.speaker) if caption else ()
        if caption and caption.body and key not in found:
            found[key] = caption
        else:
            others["after" if found else "before"].append(f"{line}\n")
    ordered = sorted(found.values(), key=lambda each: each.start)
    # Styles, comments and drawings go along with the first cue, to be written again.
    kept = {place: "".join(lines) for place, lines in others.items()}
    ordered[:1] = [replace(each, layout=each.layout | kept) for each in ordered[:1]]
    return captions.utterances(ordered, file.path)


def _body(line: str) -> str:
    """A line's text, without its drawings, comments and styles."""
    line = re.sub(r"\{[^{}]*\}", lambda tag: "\0" if re.search(_DRAWING, tag[0]) else "\1", line)
    line = re.sub(r"\x00[^\x01]*|\x01", "", line)
    line = re.sub(r"\\[Nn]", "\n", line).replace("\\h", " ")
    return cues.escape(line, "srt", is_cue=False).strip()


def _caption(line: str, place: str) -> captions.Caption | None:
    import pysubs2

    key, _, rest = line.partition(":")
    titles = rest.lower().replace(" ", "").replace("actor", "name").split(",")
    # pysubs2 takes the fields to be the usual ones, and would cut any other line wrongly.
    if key == "Format" and "text" in titles and titles[1:] != _FIELDS:
        raise InputError(f"{place}: has unusual fields; save it again as ASS")
    if key != "Dialogue":
        return None
    if len(fields := rest.strip().split(",", len(_FIELDS))) <= len(_FIELDS):
        raise InputError(f"{place}: has too few fields for a Dialogue line")
    try:
        with warnings.catch_warnings(action="ignore"):  # of margins and layers
            (event,) = pysubs2.SSAFile.from_string(line, "ass").events
    except ValueError as error:
        raise InputError(f"{place}: {first_line(error)}") from None
    colour = re.search(r"\{[^{}\\]*+(?:\\[^{}\\]*+){0,9}?\\(?:1?c&|[ub]1)", event.text)
    layout = {"layer": fields[0], "settings": ",".join(fields[3:-1]), "source": event.text}
    return captions.Caption(
        start=event.start / 1000,
        end=event.end / 1000,
        body=_body(event.text),
        speaker=event.name.strip() or None,
        layout={"format": "ass", **layout},
        highlight=len(_body(event.text[: colour.start()])) if colour else None,
    )


def write(utterances: Iterable[Utterance]) -> Iterator[str]:
    import pysubs2

    header, footer = None, ""
    corrected: dict[tuple[Any, ...], list[tuple[str, bool]]] = {}
    for each in utterances:
        own = cues.own_layout(each, "ass")
        if header is None:
            footer = own.text("after") or ""
            yield (header := own.text("before") or pysubs2.SSAFile().to_string("ass"))
        name = " ".join((each.speaker or "").replace(",", " ").split())
        settings = own.text("settings") or f"Default,{name},0,0,0,"
        source = own.text("source") or ""
        for span, pieces in cues.untagged(each):
            start, end = (clock.exact(time, hours=1, decimals=2) for time in span)
            is_text = source and not re.search(_DRAWING, source)
            line = _styled(source, pieces) if is_text else _unstyled(pieces)
            yield f"Dialogue: {own.text('layer') or 0},{start},{end},{settings},{line}\n"
            if is_text and _parse(source).words != [word for word, _ in _words(pieces)]:
                corrected[each.start, each.end, _body(source)] = [(x, False) for x, _ in pieces]
        if source and cues.is_emptied(each):
            corrected[each.start, each.end, _body(source)] = []
    yield "".join(_other_layer(line, corrected) for line in footer.splitlines(keepends=True))


def _other_layer(line: str, corrected: dict[tuple[Any, ...], list[tuple[str, bool]]]) -> str:
    """A line that is no cue of its own. If it repeats a corrected one, it is corrected too."""
    caption = _caption(line.strip(), "a repeated line") if corrected else None
    pieces = corrected.get((caption.start, caption.end, caption.body)) if caption else None
    if caption is None or pieces is None:
        return line
    source = caption.layout["source"]
    return f"{line.rstrip().removesuffix(source)}{_styled(source, pieces)}\n" if pieces else ""


def _unstyled(pieces: list[tuple[str, bool]]) -> str:
    return "".join(_marked(piece.translate(_ESCAPES), flagged) for piece, flagged in pieces)


def _styled(source: str, pieces: list[tuple[str, bool]]) -> str:
    """A cue's text with its flags, in the lines and styles of its `source`."""
    old, flagged = _parse(source), _words(pieces)
    words = [word.translate(_ESCAPES) for word, _ in flagged]
    if words != old.words:
        # Styles that stand alone between two words would go with the space that holds them.
        old = _parse(re.sub(rf"(?<!\S)((?:{_OVERRIDE})++) (?=\S)", r"\1", source))
        tagged = refitting.with_tags(old.spellings, words, _OVERRIDE)
        old = replace(refitting.refit(old, words, tagged), spellings=tagged)
    marked = [_marked(each, flag) for each, (_, flag) in zip(old.spellings, flagged, strict=True)]
    return str(replace(old, spellings=marked))


def _words(pieces: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    return [(word, flagged) for piece, flagged in pieces for word in text.split(piece)]


def _parse(source: str) -> refitting.CueText:
    masked = re.sub(
        rf"({_OVERRIDE})|\\[Nnh]", lambda m: ("\0" if m[1] else " ") * len(m[0]), source
    )
    places = [(a, b) for a, b in text.locate(masked) if masked[a:b].strip("\0")]
    words = [masked[a:b].replace("\0", "") for a, b in places]
    return refitting.CueText(words, *refitting.cut(source, places))


def _marked(spelling: str, flagged: bool) -> str:
    return rf"{{\u1}}{spelling}{{\u0}}" if flagged else spelling
