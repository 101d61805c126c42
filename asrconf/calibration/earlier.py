"""Turning a stored calibrator of version 1 or 2 into stages that give the same numbers."""

from collections.abc import Iterator, Mapping
from typing import Any

from asrconf.calibration import correction_features, evidence, other_hypotheses, stages
from asrconf.calibration.features import DISFLUENCY, EDGES, SPELLING, views_of
from asrconf.calibration.network import Network

Record = Mapping[str, Any]
# In version 2, a good transcript raised a word's log-odds by no more than this.
MOST_TRUST = 2.0


def stage_records(stored: Record) -> Iterator[Record]:
    """A file's stages, as version 3 stores them. Faults raise KeyError, TypeError or ValueError."""
    for fusion in stored["fusions"]:
        names = [*views_of(fusion["scores"]), *SPELLING, *EDGES]
        is_fluent = bool(fusion.get("fluent"))
        names += [*DISFLUENCY] * is_fluent + ["prior"] * bool(fusion.get("priors"))
        yield {**fusion, "step": stages.SCORES, "features": names, "skips_fillers": is_fluent}
    for refinement in stored.get("refinements", ()):
        yield from ({**each, "scorers": refinement["scorers"]} for each in _refinement(refinement))
    yield from (stage.to_record() for stage in stages.DEFAULT_STAGES)


def _refinement(refinement: Record) -> Iterator[Record]:
    for source in dict.fromkeys([stages.ANYONE, *refinement["writers"]]):
        writer = refinement["writers"][source]
        yield {
            **_capped_shift(*writer["prior"]["weights"]).to_record(),
            "step": stages.RECORDING,
            "features": evidence.FEATURES,
            "transcript_source": source,
            "usual_evidence": writer["prior"]["usual"],
            "error_weights": writer["error_weights"],
        }
        if network := writer.get("opinions"):
            names = {"step": stages.OTHER_HYPOTHESES, "features": other_hypotheses.FEATURES}
            yield {**network, **names, "transcript_source": source}
    for step in (stages.GAP, stages.CORRECTION):
        if network := refinement.get(step):
            features = correction_features.feature_names(network["scores"])
            yield {**network, "step": step, "features": features}


def _capped_shift(own: float, doubt: float, blatant: float, bias: float) -> Network:
    """The lesser of a regression and a cap, since min(x, cap) is cap - relu(cap - x).

    The stored weights give the log-odds of being wrong.
    """
    excess = [1 - own, doubt, blatant, bias + MOST_TRUST]
    return Network.of_units([[1, 0, 0, 0], [-1, 0, 0, 0], excess], [1, -1, -1, MOST_TRUST])
