"""Judging stored scores again, with no model."""

import logging
from collections.abc import Sequence
from pathlib import Path

from asrconf.calibration import presets
from asrconf.calibration.recordings import USUAL, Conventions, calibrate_all
from asrconf.calibration.selection import FlagRule, select_flags
from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.io.formats import json_objects, native
from asrconf.io.textfile import TextFile
from asrconf.pipeline import condensed
from asrconf.review.decisions import uphold
from asrconf.transcript import Utterance, scorers_of

log = logging.getLogger(__name__)


def is_scored(path: Path) -> bool:
    """Whether this is a native file that holds scores."""
    if not path.is_file() or (path.suffix and not formats.fit(path, "native")):
        return False
    try:
        ours = filter(native.is_ours, json_objects.read(TextFile(path)))
        return any(scorers_of([native.from_record(each)]) for each in ours)
    except InputError:  # perhaps audio from standard input; if not, its reader names the fault
        return False


def rejudge(
    utterances: Sequence[Utterance],
    origin: Path | str,
    calibrator: Path | None,
    rule: FlagRule,
    conventions: Conventions = USUAL,
    needs_probabilities: bool = False,
) -> list[Utterance]:
    """Calibrate anew if the arguments call for that, and flag anew if that or the rule does."""
    scorers = scorers_of(utterances)
    is_raw = any(each.words and not each.calibrated for each in utterances)
    if not (calibrator or conventions != USUAL or (needs_probabilities and is_raw)):
        return [*uphold(utterances if rule == FlagRule() else [*select_flags(utterances, rule)])]
    if not scorers:
        raise InputError(f"{origin}: holds no scores; make it with asrconf flag -o")
    if calibrator:
        names = {name for u in utterances for word in u.words or () for name in word.scores}
        fitted = presets.for_stored_scores(calibrator, names, origin)
    elif shipped := presets.shipped_for(scorers):
        fitted = shipped
        log.info("Calibrated with the shipped calibrator for %s", ", ".join(scorers))
    else:
        raise InputError(f"{origin}: no calibrator ships for {scorers[0]}; give --calibrator")
    calibrated = calibrate_all(map(condensed.as_verbatim, utterances), fitted, conventions)
    return [*uphold([*select_flags([*condensed.judge(calibrated, conventions)], rule)])]
