"""A word against the other words that could stand in its place.

Each scorer proposes rivals, and all scorers weigh them. An error usually has one rival that
they all prefer, whereas a hard but right word only has rivals that each likes alone.
"""

import itertools
from collections.abc import Mapping

import numpy as np

from asrconf import lexicon
from asrconf.models.base import Model, Trace
from asrconf.normalising import readings

# Log-odds are cut here: beyond it they say nothing more, and they must stay finite.
LIMIT = 30.0
# What a scorer proposes counts as a word from this Zipf frequency up.
LEAST_COMMONNESS = 2.0
ALTERNATIVES = 3


def contest(traces: Mapping[Model, Trace]) -> list[tuple[dict[str, float], tuple[str, ...]]]:
    """For each word, its scores and its best alternatives."""
    proposals = {model: model.propose(trace) for model, trace in traces.items()}
    some = next(iter(traces.values()))
    results = []
    for index, word in enumerate(some.words):
        judges = sorted((m for m in traces if traces[m].rows[index]), key=lambda m: m.name)
        offers = {m: _rivals(word, proposals[m][index], some.encoded.language) for m in judges}
        rivals = sorted(set().union(*offers.values()))
        odds = {
            model: np.clip(
                model.trust * np.array(model.weigh(traces[model], index, rivals)), -LIMIT, LIMIT
            )
            for model in judges
        }
        scores = {}
        # Scores are by scorer and by pair, so none changes when a further scorer is added.
        for panel in [*itertools.combinations(judges, 1), *itertools.combinations(judges, 2)]:
            offered = [any(rival in offers[model] for model in panel) for rival in rivals]
            votes = np.array([odds[model][offered] for model in panel])
            name = "+".join(model.name for model in panel)
            scores[f"{name}:rivals"] = -float(np.logaddexp.reduce(votes.sum(0)))
            if len(panel) == 2:
                scores[f"{name}:consensus"] = -float(votes.min(0).max())
                scores[f"{name}:deletion"] = -float(votes[:, 0].sum())
                best = votes.sum(0).argmax()
                scores[f"{name}:split"] = float(votes[0, best] - votes[1, best])
                scores[f"{name}:common"] = lexicon.commonness(
                    np.array(rivals)[offered][best], some.encoded.language
                )
        ranked = [rivals[i] for i in np.argsort(-sum(odds.values()), kind="stable")] if odds else []
        results.append((scores, tuple(rival for rival in ranked if rival)[:ALTERNATIVES]))
    return results


def _rivals(word: str, proposals: list[str], language: str) -> set[str]:
    """The proposals that are real words and sound unlike this one, and no word at all."""
    spoken = {readings(proposal, language)[0] for proposal in proposals}
    others = {" ".join(tokens) for tokens in spoken.difference(readings(word, language))}
    return {""} | {r for r in others if lexicon.commonness(r, language) >= LEAST_COMMONNESS}
