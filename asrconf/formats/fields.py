"""Taking values out of JSON that another program wrote."""

import logging
import math
import os
from pathlib import Path
from typing import Any

from asrconf.errors import InputError

log = logging.getLogger(__name__)


class Fields:
    """A JSON object that knows its place, so that a complaint can name it."""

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
        """NaN and the infinities are missing values."""
        for key in keys:
            if (value := self.values.get(key)) not in (None, ""):
                try:
                    number = float(value)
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

    def times(self) -> tuple[float | None, float | None]:
        start, end = self.number("start"), self.number("end")
        if start is not None and end is not None and 0 <= end < start:
            log.warning("%s: ends at %g, before it starts at %g", self.place, end, start)
        return start, end

    def objects(self, key: str, noun: str) -> list["Fields"]:
        listed = enumerate(self.get(key, list) or (), 1)
        return [Fields(item, f"{self.place}, {noun} {number}") for number, item in listed]


def find_audio(name: str, listing: Path) -> str:
    """A relative path is tried against the listing's folder, its parent and the working folder."""
    folder = listing.absolute().parent
    places = [listing.parent / name, folder.parent / name, Path(name)]
    return str(next((place for place in places if os.path.isfile(place)), name))
