"""Taking values out of the records that another program wrote."""

import logging
import math
import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from asrconf.errors import InputError
from asrconf.io.formats import clock
from asrconf.text.languages import primary_code
from asrconf.transcript import ENGINE_CONFIDENCE, Utterance, audio_track

# Codes that engines use, and the ones that scorers know.
LANGUAGE_ALIASES = {"iw": "he", "in": "id", "ji": "yi", "nb": "no", "fil": "tl", "cmn": "zh"}

log = logging.getLogger(__name__)


class Fields:
    """A JSON object or a row that knows its place, so that a complaint can name it."""

    def __init__(self, values: Any, place: str) -> None:
        if not isinstance(values, dict):
            raise InputError(f"{place}: expected an object, found {values!r:.40}")
        self.values, self.place = values, place

    def get(self, key: str, kind: type) -> Any:
        value = self.values.get(key)
        if value is not None and not isinstance(value, kind):
            raise InputError(f"{self.place}: {key!r} should be a {kind.__name__}: {value!r:.40}")
        return value

    def text(self, *keys: str) -> str | None:
        """The first of the keys that is there. Tools write some words and ids as numbers."""
        key = next((key for key in keys if self.values.get(key) is not None), keys[0])
        value = self.values.get(key)
        found = str(value) if type(value) in (int, float) else self.get(key, str)
        # JSON can spell half of a surrogate pair, which no encoding can write.
        return found and found.encode(errors="replace").decode()

    def number(self, *keys: str) -> float | None:
        """The first of the keys as a number. NaN and the infinities count as missing."""
        for key in keys:
            if (value := self.values.get(key)) not in (None, ""):
                try:
                    number = float(value.replace(",", ".") if isinstance(value, str) else value)
                except (TypeError, ValueError, OverflowError):
                    raise InputError(f"{self.place}: {key!r} is no number: {value!r:.40}") from None
                return number if math.isfinite(number) else None
        return None

    def probability(self, *keys: str) -> float | None:
        value = self.number(*keys)
        if value is None or 0 <= value <= 1.001:
            return value and min(value, 1.0)
        log.warning("%s: the confidence %g is not a probability; left out", self.place, value)
        return None

    def times(
        self, first: str = "start", last: str = "end", per_second: int = 1
    ) -> tuple[float | None, float | None]:
        start, end = self._time(first, per_second), self._time(last, per_second)
        if start is not None and end is not None and 0 <= end < start:
            log.warning("%s: ends at %g, before it starts at %g", self.place, end, start)
        return start, end

    def _time(self, key: str, per_second: int) -> float | None:
        if isinstance(value := self.values.get(key), str) and re.fullmatch(clock.CLOCK, value):
            return clock.seconds(value)
        return (time := self.number(key)) and time / per_second

    def need(self, *keys: str) -> str:
        if (found := self.text(*keys)) is None:
            raise InputError(f"{self.place}: has no {' or '.join(map(repr, keys))}")
        return found

    def has(self, *keys: str) -> bool:
        return any(key in self.values for key in keys)

    def object(self, key: str) -> "Fields":
        return Fields(self.get(key, dict) or {}, self.place)

    def sample(self, key: str) -> dict[str, Any]:
        """The first object of a list, or an empty one. It never complains, so it suits a guess."""
        listed = self.values.get(key)
        return listed[0] if isinstance(listed, list) and listed and type(listed[0]) is dict else {}

    def others(self, *keys: str) -> dict[str, Any]:
        return {key: value for key, value in self.values.items() if key not in keys}

    def best(self) -> "Fields":
        """The first of an engine's `alternatives`."""
        return next(iter(self.objects("alternatives", "alternative")), Fields({}, self.place))

    def objects(self, key: str, noun: str) -> list["Fields"]:
        listed = enumerate(self.get(key, list) or (), 1)
        return [Fields(item, f"{self.place}, {noun} {number}") for number, item in listed]


def find_audio(name: str, listing: Path) -> str:
    """Resolve a path against the listing's folder, its parent and the working folder."""
    if os.path.isabs(name):
        return name
    folder = listing.absolute().parent
    places = [listing.parent / name, folder.parent / name, Path(name)]
    return str(
        next((place for place in places if os.path.isfile(audio_track(str(place))[0])), name)
    )


def language_code(name: str | None) -> str | None:
    """A language's short code: "en" for "en-US". None for a full name, which is detected."""
    code = primary_code(name or "")
    code = LANGUAGE_ALIASES.get(code, code)
    if len(code) == 3 and code.isascii() and code.isalpha() and code not in ("yue", "haw"):
        import langcodes  # slow to import

        code = langcodes.standardize_tag(code).partition("-")[0]
        code = LANGUAGE_ALIASES.get(code, code)
    return code if len(code) == 2 or code in ("yue", "haw") else None


def own_fields(utterance: Utterance) -> dict[str, Any]:
    """The fields that an utterance's manifest had of its own."""
    extras = Fields(utterance.extras, utterance.id)
    theirs = extras.object("nemo").values | extras.object("fields").values
    if "normalized_text" in theirs and is_corrected(utterance):
        theirs["normalized_text"] = None  # it spells the words as they were
    return theirs


def is_corrected(utterance: Utterance) -> bool:
    """Whether `asrconf fix` or the review page changed its words."""
    review = Fields(utterance.extras, utterance.id).object("review")
    return bool(utterance.changes or review.get("edited", bool))


def engine_scores(word: Fields) -> dict[str, float]:
    """The engine's confidence in a word, as our tables and JSON keep it beside ours."""
    confidence = word.probability("engine_confidence")
    return {} if confidence is None else {ENGINE_CONFIDENCE: confidence}


def name_by_audio(utterances: list[Utterance]) -> list[Utterance]:
    """Name those without an id after their audio file, with a number where several share it."""
    stems = [PurePath(each.audio or "utterance").stem for each in utterances]
    totals, seen = Counter(stems), Counter[str]()
    named = []
    for stem, each in zip(stems, utterances, strict=True):
        seen[stem] += 1
        name = f"{stem}-{seen[stem]}" if totals[stem] > 1 else stem
        named.append(replace(each, id=each.id or name))
    return named
