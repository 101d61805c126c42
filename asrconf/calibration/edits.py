"""Judging the edits that the scorers propose. A gap is an edit that inserts words."""

from collections.abc import Sequence
from dataclasses import replace

from asrconf.calibration import meaning
from asrconf.calibration.correction_features import correction_features, is_proposed, is_tidying
from asrconf.calibration.network import rounded
from asrconf.calibration.selection import gap_threshold
from asrconf.calibration.stages import CORRECTION, GAP, Stage
from asrconf.calibration.wer import count_tokens
from asrconf.transcript import Correction, Gap, Utterance


def judge_edits(
    utterance: Utterance, stages: Sequence[Stage], error_rate: float, verbatim: bool
) -> tuple[Utterance, list[Gap]]:
    """An utterance with its corrections' probabilities and its likely gaps; and all its gaps."""
    own = {stage.step: stage for stage in reversed(stages) if stage.step in (GAP, CORRECTION)}
    corrections, likeliest = [], dict[int, Gap]()
    for each in utterance.corrections:
        is_wanted = verbatim or not is_tidying(utterance, each)
        found = _probabilities(utterance, each, [*own.values()], error_rate) if is_wanted else {}
        corrections.append(replace(each, probability=found.get(CORRECTION)))
        if GAP in found and not each.length:
            _keep_likeliest(
                likeliest, Gap(each.start, each.end, each.text, each.before, found[GAP])
            )
    utterance = replace(utterance, corrections=tuple(corrections))
    if GAP not in own:
        return utterance, list(utterance.gaps)
    gaps, language = sorted(likeliest.values(), key=lambda g: g.before), utterance.language or "en"
    shown = (
        gap
        for gap in gaps
        if (gap.probability or 0.0) >= gap_threshold(meaning.gap_severity(gap, language))
    )
    return replace(utterance, gaps=tuple(shown)), gaps


def overlap(one: Gap | Correction, other: Gap | Correction) -> bool:
    """Whether two stretches of speech are mostly the same one."""
    shared = min(one.end, other.end) - max(one.start, other.start)
    return 2 * shared > min(one.end - one.start, other.end - other.start)


def missing_tokens(utterance: Utterance, gaps: Sequence[Gap]) -> float:
    """The tokens that these gaps are expected to hold."""
    language = utterance.language or "en"
    return sum((gap.probability or 1.0) * count_tokens(gap.heard, language) for gap in gaps)


def _probabilities(
    utterance: Utterance, correction: Correction, stages: Sequence[Stage], error_rate: float
) -> dict[str, float]:
    usable = [stage for stage in stages if is_proposed(correction, stage.scores)]
    if not usable:
        return {}
    scores = [*dict.fromkeys(name for stage in usable for name in stage.scores)]
    features = correction_features(utterance, correction, scores, error_rate)
    return {
        stage.step: rounded(stage.network.predict(stage.table(features))[0]) for stage in usable
    }


def _keep_likeliest(likeliest: dict[int, Gap], gap: Gap) -> None:
    # Two scorers may put one gap on either side of a word that they hear differently.
    rivals = [likeliest[at] for at in (gap.before - 1, gap.before) if at in likeliest]
    same = [rival for rival in rivals if rival.before == gap.before or overlap(rival, gap)]
    if all((rival.probability or 0.0) < (gap.probability or 0.0) for rival in same):
        for rival in same:
            del likeliest[rival.before]
        likeliest[gap.before] = gap
