"""Laying words out as subtitle cues."""

import html
import re
from collections.abc import Iterator

import regex

from asrconf import text
from asrconf.io.formats.fields import Fields
from asrconf.io.formats.lines import ends_phrase
from asrconf.io.formats.subtitles import refitting
from asrconf.io.formats.subtitles.refitting import BREAK, TAG, CueText
from asrconf.io.formats.timing import span, timed
from asrconf.io.patching.excerpts import Excerpt
from asrconf.transcript import Seconds, Span, Utterance

_VTT_ONLY = r"</?(?:[cv]|lang)(?:[.\s][^<>]{0,80})?>|<[\d:.]+>"
_ENTITY = r"&(?:[a-zA-Z][a-zA-Z0-9]{1,31}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});"
# The reading that Japanese subtitles show above a word. It is not said a second time.
RUBY = r"<rt>[^<>]{0,80}(?:</rt>)?|</?ruby>"
_MISREAD = rf"(?={_ENTITY})&|(?!{TAG})<(?=[\w/])"
# For cues of our own making.
LINE_LETTERS = 42
LONGEST: Seconds = 7.0


def locate(body: str) -> list[text.Offsets]:
    """Where a cue's words lie. A tag stays with its word, even if it holds a space."""

    def mask(found: re.Match[str]) -> str:
        if found[1]:
            return "\0" * len(found[0])
        return " " * len(found[0]) if found[2] or unescape(found[0]).isspace() else found[0]

    return text.locate(re.sub(f"(?!{RUBY})({TAG})|({BREAK}|{RUBY})|{_ENTITY}", mask, body))


def speech(body: Excerpt) -> Excerpt:
    """A cue's text as it is shown, with no markup."""

    def shown(found: re.Match[str]) -> str:
        return "" if found[1] else "\n" if found[2] else unescape(found[0])

    return body.sub(f"({RUBY}|{TAG})|({BREAK})|{_ENTITY}", shown)


def as_body(plain: Excerpt) -> Excerpt:
    """Text from a format with other markup, escaped where it could be taken for SRT's."""
    return plain.sub(_MISREAD, lambda mark: html.escape(mark[0]))


def unescape(spelling: str) -> str:
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), spelling)


def escape(body: str, kind: str, is_cue: bool) -> str:
    """Escape whatever a player could take for markup, other than subtitle tags.

    SRT has few escapes, so use few.
    """
    if kind == "srt":
        body = re.sub(_VTT_ONLY, "", body)
    risky = r"[&<]|(?<=--)>" if kind == "vtt" else r"<(?=[\w/!?])|(?<=--)>|&(?=#?\w+;)"
    kept = f"{TAG}|{_ENTITY}" if is_cue else TAG
    return re.sub(f"({kept})|{risky}", lambda found: found[1] or html.escape(found[0]), body)


def underline(spelling: str) -> str:
    """Mark a word. The mark stays inside any tags, so that all of them nest."""
    parts = re.split(f"({TAG})", spelling)
    texts = [index for index in range(0, len(parts), 2) if parts[index]]
    for index in [index for index in texts if text.bare(parts[index])] or texts:
        parts[index] = f"<u>{parts[index]}</u>"
    return "".join(parts)


def tagged(utterance: Utterance, kind: str) -> Iterator[tuple[Span, str]]:
    """Cues for "srt" or "vtt": their times, and their text with its flags underlined."""
    layout = Fields(utterance.extras, utterance.id).object("cue")
    label, below = _label(utterance, layout, kind), layout.text("below")
    for first, start, end, spellings, around in _contents(utterance, kind):
        body = label + around[0]
        words = (utterance.words or ())[first:]
        for spelling, word, gap in zip(spellings, words, around[1:], strict=False):
            body += (underline(spelling) if word.flagged else spelling) + gap
        yield (start, end), f"{body}\n{escape(below, kind, True)}" if below else body


def own_layout(utterance: Utterance, kind: str) -> Fields:
    """What an utterance's cue had besides its words, if it came from a file of this kind."""
    layout = Fields(utterance.extras, utterance.id).object("cue")
    return layout if layout.text("format") == kind else Fields({}, layout.place)


def untagged(utterance: Utterance) -> Iterator[tuple[Span, list[tuple[str, bool]]]]:
    """Cues for a format with other markup: their times, and pieces of text with their flags."""
    layout = Fields(utterance.extras, utterance.id).object("cue")
    for first, start, end, spellings, around in _contents(utterance, "vtt"):
        pieces = [((layout.text("label") or "") + around[0], False)]
        words = (utterance.words or ())[first:]
        for spelling, word, gap in zip(spellings, words, around[1:], strict=False):
            pieces += [(spelling, word.flagged), (re.sub(BREAK, "\n", gap), False)]
        pieces += [(f"\n{below}", False)] if (below := layout.text("below")) else []
        yield (start, end), [(unescape(re.sub(TAG, "", each)), flag) for each, flag in pieces]


def _label(utterance: Utterance, layout: Fields, kind: str) -> str:
    """How a cue names its speaker: as its file did, or else with WebVTT's voice tag."""
    if layout.text("format") in ("srt", "vtt") or layout.text("label"):
        return layout.text("label") or ""
    if kind == "vtt" and utterance.speaker and utterance.words:
        return f"<v {html.escape(' '.join(utterance.speaker.split()), quote=False)}>"
    return ""


def own_text(utterance: Utterance) -> CueText | None:
    """The utterance's words in the lines and markup of its cue, if it came from one."""
    layout = Fields(utterance.extras, utterance.id).object("cue")
    if not layout.values:
        return None
    old, words = _parse(layout.text("text") or ""), [word.text for word in utterance.words or ()]
    if words == old.words:
        return old
    if len(re.findall(TAG, "".join(words))) < len(re.findall(TAG, "".join(old.words))):
        words = refitting.with_tags(old.words, [re.sub(TAG, "", word) for word in words])
    return refitting.refit(old, words, [*map(spell, words)])


def is_emptied(utterance: Utterance) -> bool:
    """Whether corrections left at most punctuation in its cue."""
    layout = Fields(utterance.extras, utterance.id).object("cue")
    words = [word.text for word in utterance.words or ()]
    if not layout.values or regex.search(r"[^\p{P}\s]", re.sub(TAG, "", " ".join(words))):
        return False
    return words != _parse(layout.text("text") or "").words


def _parse(body: str) -> CueText:
    spellings, around = refitting.cut(body, locate(body))
    return CueText([*map(unescape, spellings)], spellings, around)


def spell(word: str) -> str:
    """A word as a cue holds it, so that it is read back the same."""
    return re.sub(_MISREAD, lambda mark: html.escape(mark[0]), " ".join(word.split()))


def _contents(
    utterance: Utterance, kind: str
) -> Iterator[tuple[int, float, float, list[str], list[str]]]:
    if is_emptied(utterance):
        return
    if own := own_text(utterance):
        yield 0, *span(utterance), [escape(each, kind, True) for each in own.spellings], own.around
        return
    written = [word.text for word in utterance.words or ()]
    for first, last, start, end in _runs(utterance):
        spellings = [escape(" ".join(word.split()), kind, False) for word in written[first:last]]
        around = [*text.separators(written[first:last]), ""]
        line, places = text.join(written[first:last])
        if len(line) > LINE_LETTERS and len(places) > 1:
            widths = [max(at - 1, len(line) - at) for at, _ in places[1:]]
            around[1 + widths.index(min(widths))] = "\n"
        yield first, start, end, spellings, around


def _runs(utterance: Utterance) -> Iterator[tuple[int, int, float, float]]:
    """Runs of words that fit on two lines: the first index, the last plus one, and the times."""
    words = timed(utterance)
    first = letters = top = 0  # `top` counts the letters that fit on the first line
    for index, (word, _, end) in enumerate(words):
        letters += len(word.text) + 1
        top = letters if letters <= LINE_LETTERS + 1 or not top else top
        start = words[first][1]
        if index + 1 < len(words):
            following, _, later = words[index + 1]
            is_full = letters - top + len(following.text) > LINE_LETTERS or later - start > LONGEST
            if not is_full and not (letters > LINE_LETTERS and ends_phrase(word, following)):
                continue
        yield first, index + 1, start, max(start, end)
        first, letters, top = index + 1, 0, 0
