"""A subtitle file's cues, whatever its format, and the utterances that they become."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrconf import text
from asrconf.io.formats import labels
from asrconf.io.formats.subtitles import cues, repeats, translations
from asrconf.io.formats.subtitles.caption import Caption
from asrconf.io.patching.excerpts import Excerpt
from asrconf.io.patching.layout import Entry, named
from asrconf.transcript import Utterance, Word


def entries(captions: Sequence[Caption], path: Path, language: str | None = None) -> list[Entry]:
    """An entry for each cue, with each spoken word once."""
    captions = translations.set_aside(repeats.unroll(repeats.merge_highlights(captions)), path)
    found = []
    speaker = None
    for caption, label in zip(captions, labels.find([c.body.text for c in captions]), strict=True):
        skip = label.length if label else 0
        body, speaker = caption.body.text[skip:], html.unescape(label.name) if label else speaker
        words = tuple(Word(cues.unescape(body[slice(*place)])) for place in cues.locate(body))
        layout = {"text": body, "label": caption.body.text[:skip], "format": "other"}
        layout = {key: value for key, value in (layout | caption.layout).items() if value}
        utterance = Utterance(
            "",
            words,
            start=caption.start,
            end=caption.end,
            speaker=caption.speaker or speaker,
            language=language,
            extras={"cue": layout},
        )
        found.append(_entry(utterance, caption, label))
    return named(found, path.stem)


def _entry(utterance: Utterance, caption: Caption, label: labels.Label | None) -> Entry:
    places = caption.places
    names, echoes = [*places.names], [(first, cues.speech(echo)) for first, echo in places.echoes]
    if not label:
        return replace(places, utterance=utterance, speech=cues.speech(caption.body), echoes=echoes)
    # The label is no part of the speech, here or wherever the cue is shown again.
    heads = [cues.speech(caption.body.cut(0, label.length))]
    count = len(text.split(heads[0].text))
    for index, (first, echo) in enumerate(echoes):
        starts = [start for start, _ in text.locate(echo.text)]
        skip = [*starts[max(count - first, 0) :], len(echo.text)][0]
        heads.append(echo.cut(0, skip))
        echoes[index] = max(first - count, 0), echo.cut(skip)
    names = names if caption.speaker else []
    names += [name for head in heads for name in _find(head, html.unescape(label.name))]
    speech = cues.speech(caption.body.cut(label.length))
    return replace(places, utterance=utterance, speech=speech, names=names, echoes=echoes)


def _find(head: Excerpt, name: str) -> list[Excerpt]:
    found = re.search(re.escape(name), labels.opening(head.text))
    return [head.cut(*found.span())] if found else []
