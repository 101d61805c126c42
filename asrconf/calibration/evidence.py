"""Evidence of how good one recording's transcript is, which may be far from the usual."""

from collections.abc import Iterable, Sequence

import numpy as np

from asrconf.calibration.network import log_odds
from asrconf.calibration.stages import Features, Stage, confidence_feature, is_judged
from asrconf.transcript import Utterance, Word, recording_key

# A recording's own words are blended with this many usual ones, so a short clip moves little.
USUAL_WORDS = 15
# The mean of doubts to this power counts blatant errors, which hard audio alone does not cause.
BLATANT = 4
FEATURES = ("confidence", "recording-doubt", "recording-blatant")


def evidence(words: Sequence[Word]) -> np.ndarray:
    """[words, 3]: what each word adds to its recording's count, doubt and blatant errors."""
    judged = np.array([*map(is_judged, words)], bool)
    doubts = judged * np.array([1 - (word.confidence or 0.0) for word in words])
    return np.column_stack([judged, doubts, doubts**BLATANT])


def sum_evidence(calibrated: Iterable[Utterance]) -> dict[str, np.ndarray]:
    """The sum of each recording's evidence."""
    totals: dict[str, np.ndarray] = {}
    for each in calibrated:
        key = recording_key(each)
        totals[key] = totals.get(key, 0) + evidence(each.words or ()).sum(0)
    return totals


def means(total: np.ndarray, stage: Stage) -> np.ndarray:
    """The mean doubt, and that of blatant errors, from a sum of evidence."""
    usual = USUAL_WORDS * np.array(stage.usual_evidence)
    return (total[..., 1:] + usual) / (total[..., :1] + USUAL_WORDS)


def recording_features(words: Sequence[Word], total: np.ndarray, stage: Stage) -> Features:
    """Each word's log-odds, and those of the means over the other words of its recording."""
    others = log_odds(means(total - evidence(words), stage))
    return dict(zip(FEATURES, [confidence_feature(words), *others.T], strict=True))
