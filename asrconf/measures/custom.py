"""A researcher's own measures: functions of a trace that live outside the package."""

import importlib
import logging
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from asrconf.errors import InputError, first_line
from asrconf.measures import FURTHER_MEASURES, MEASURES
from asrconf.models import store
from asrconf.models.base import Trace
from asrconf.transcript import ScoreName, Utterance, Word

Function = Callable[[Trace], Any]

# The measures that `asrconf fit` adds, and the scores that only serve the calibrators.
LEARNED = (
    *("dec-auto", "dec-auto-posterior", "enc-auto", "enc-auto-posterior"),
    *("enc-distance", "enc-sentence-distance"),
)
BUILT_IN = frozenset({*MEASURES, *FURTHER_MEASURES, *LEARNED, "duration", "rivals"})

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CustomMeasure:
    """A user's function, whose faults cost only its own scores."""

    name: str
    function: Function = field(repr=False, compare=False)
    file: Path | None = None
    checksum: str | None = None  # of the file, so that an edit is not mistaken for finished work
    _reported: set[str] = field(default_factory=set, repr=False, compare=False)

    def __call__(self, trace: Trace) -> np.ndarray:
        """One value for each row of the trace. All are NaN if the function fails."""
        try:
            values = np.asarray(self.function(_copy(trace)), float)
        except Exception as error:
            self._report(f"raised {type(error).__name__}: {first_line(error)}")
        else:
            if values.shape != trace.ids.shape:
                self._report("did not return one value for each of trace.ids")
            elif not np.isfinite(values[trace.owners >= 0]).all():
                self._report("returned NaN or infinity")
            else:
                return values
        return np.full(len(trace.ids), np.nan)

    def _report(self, cause: str) -> None:
        # One fault often recurs in every clip, with other sizes in its message.
        if (kind := re.sub(r"\d+", "", cause)) not in self._reported:
            self._reported.add(kind)
            log.error("the measure %s %s", self.name, cause)


def load(given: Sequence[str | Function]) -> tuple[CustomMeasure, ...]:
    """Make measures of functions, or of their names in the form `module:function`."""
    measures = tuple(
        _imported(each) if isinstance(each, str) else _named(getattr(each, "__name__", ""), each)
        for each in given
    )
    names = [measure.name for measure in measures]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two measures are called {repeated[0]}; rename one")
    return measures


def without_failures(scored: Utterance) -> Utterance:
    """Drop the NaNs that a failed measure left among an utterance's scores."""

    def cleaned(word: Word) -> Word:
        return replace(word, scores={k: v for k, v in word.scores.items() if not math.isnan(v)})

    return replace(scored, words=tuple(map(cleaned, scored.words or ())))


def report_failures(clip: Sequence[Utterance], measures: Sequence[CustomMeasure]) -> bool:
    """Name each measure that failed on a clip's scored transcripts. True if there is one."""
    words = [word for each in clip for word in each.words or ()]
    failed = [each.name for each in measures if any(_lacks(word, each.name) for word in words)]
    for name in failed:
        log.error("%s: the measure %s failed on this clip", clip[0].id, name)
    return bool(failed)


def _lacks(word: Word, measure: str) -> bool:
    """Whether some scorer gave this word its posterior, but not this measure."""
    names = map(ScoreName.parse, word.scores)
    scorers = [name.model for name in names if name.variant == "posterior"]
    return any(f"{scorer}:{measure}" not in word.scores for scorer in scorers)


def _imported(given: str) -> CustomMeasure:
    module_name, _, name = given.rpartition(":")
    if not module_name or not name:
        raise InputError(f"--measure {given}: expected MODULE:FUNCTION, as in ideas:flatness")
    folder = Path()
    if module_name.endswith(".py"):
        folder, module_name = Path(module_name).parent, Path(module_name).stem
    # A file's folder comes first. The working folder comes last, so that it hides no library.
    if (place := os.path.abspath(folder)) not in sys.path:
        sys.path.insert(0 if folder.parts else len(sys.path), place)
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        cause = f"{type(error).__name__}: {first_line(error)}"
        raise InputError(f"--measure {given}: cannot import {module_name} ({cause})") from None
    if not callable(function := getattr(module, name, None)):
        where = module.__file__ or module_name
        raise InputError(f"--measure {given}: {where} has no function {name}")
    measure = _named(name, function)
    if module.__file__ and (file := Path(module.__file__)).is_file():
        return replace(measure, file=file, checksum=store.checksum(file))
    return measure


def _named(name: str, function: Function) -> CustomMeasure:
    if not name.isidentifier():
        raise InputError(f"a measure needs a name, and {function!r} has none; define it with def")
    name = name.strip("_").replace("_", "-")
    if ScoreName.parse(name).measure in BUILT_IN:
        raise InputError(f"asrconf has its own measure called {name}; rename yours")
    return CustomMeasure(name, function)


def _copy(trace: Trace) -> Trace:
    """A trace whose arrays a function may change without harm to the other measures."""
    arrays = {key: getattr(trace, key).copy() for key in ("ids", "owners", "states", "source")}
    copy = replace(trace, words=[*trace.words], spans=[*trace.spans], **arrays)
    copy.log_probs = trace.log_probs.copy()
    return copy
