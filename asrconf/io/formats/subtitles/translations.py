"""Bilingual subtitles, in which each cue has a translation in another script below its speech."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import regex

from asrconf.io.formats.subtitles import cues
from asrconf.io.formats.subtitles.caption import Caption

_SCRIPTS = {
    name: regex.compile(rf"[{letters}]")
    for name, letters in {
        "CJK": r"\p{Han}\p{Hiragana}\p{Katakana}",
        **{
            name: rf"\p{{{name}}}"
            for name in "Hangul Cyrillic Greek Arabic Hebrew Thai Devanagari Latin".split()
        },
    }.items()
}

log = logging.getLogger(__name__)


def set_aside(captions: Sequence[Caption], path: Path) -> Sequence[Caption]:
    """The cues without their translations, if most of them change script in the same way."""
    changes = [_change(caption.body.text) for caption in captions]
    counts = Counter(scripts for scripts, _ in filter(None, changes))
    usual, count = counts.most_common(1)[0] if counts else (None, 0)
    if not usual or count < 2 or count < 0.7 * sum(bool(c.body.text) for c in captions):
        return captions
    log.warning("%s: is bilingual; its upper lines, in %s script, are scored", path, usual[0])
    return [
        _cut(caption, change[1]) if change and change[0] == usual else caption
        for caption, change in zip(captions, changes, strict=True)
    ]


def _change(body: str) -> tuple[tuple[str, str], int] | None:
    """The scripts of a cue's upper and lower lines, and the line break at which they meet."""
    if body.isascii():
        return None
    first = ""
    for line in regex.finditer(".+", body):
        plain = regex.sub(cues.TAG, "", line[0])
        # A line in any other script may hold a name in Latin letters.
        script = next((name for name, letter in _SCRIPTS.items() if letter.search(plain)), None)
        if script and script != (first := first or script):
            return (first, script), line.start() - 1
    return None


def _cut(caption: Caption, end: int) -> Caption:
    below = caption.body.cut(end)
    ids = [*caption.places.ids, (below.pieces[0].start, below.pieces[-1].end)]
    upper = caption.body.pieces[0].start, below.cut(0, 1).pieces[0].end
    return replace(
        caption,
        body=caption.body.cut(0, end),
        places=replace(caption.places, ids=ids, above_translation=upper),
        layout={**caption.layout, "below": below.text[1:]},
    )
