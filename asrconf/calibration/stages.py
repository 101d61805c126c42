"""The stages of a calibrator, and the one function by which they give words their confidence.

A word goes through these steps, in this order:

1. `SCORES` turns its scores, its neighbours' and its spelling into a probability.
2. `CROSS_TALK` moves it towards not knowing, where two people talk at once.
3. `RECORDING` moves it by how good the rest of the transcript is.
4. `OTHER_HYPOTHESES` moves it by what other transcripts of the audio say.
5. `GLOSSARY` moves it for a listed term, and for a near miss of one.

In each step it takes the first stage whose features it has, and is left as it is if there is none.
`GAP` and `CORRECTION` judge the scorers' proposed edits, and come between steps 4 and 5.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from asrconf.calibration.network import Network, log_odds, rounded
from asrconf.transcript import CORRECTED, ScoreName, Word

SCORES, CROSS_TALK, RECORDING = "scores", "cross-talk", "recording"
OTHER_HYPOTHESES, GLOSSARY, GAP, CORRECTION = "other-hypotheses", "glossary", "gap", "correction"
# Who wrote a transcript.
ANYONE, PERSON, ENGINE = "anyone", "person", "engine"

# Each feature's value for each word, with NaN where a word lacks it.
Features = Mapping[str, Any]


@dataclass(frozen=True)
class Stage:
    """A fitted network over named features.

    A feature that comes from a score is named by a view and the score: "before model:posterior".
    """

    step: str
    features: Sequence[str]
    network: Network
    # From step 3 on, a stage serves only these scorers, and only this source if it names one.
    scorers: Sequence[str] = ()
    transcript_source: str = ""
    # In `SCORES`: whether a filler is no word's neighbour, and each word's relative error rate.
    skips_fillers: bool = False
    priors: Mapping[str, float] = field(default_factory=dict)
    # In `RECORDING`: the means of `evidence` over the fitting data, and a WER's errors for each
    # expected wrong token and each expected missing one.
    usual_evidence: Sequence[float] = ()
    error_weights: Sequence[float] = ()

    @cached_property
    def scores(self) -> list[str]:
        """The scores of which it takes the own value."""
        return [name.removeprefix("own ") for name in self.features if name.startswith("own ")]

    def table(self, features: Features) -> np.ndarray:
        """[words, features]"""
        return np.column_stack([features[name] for name in self.features]).astype(float)

    def renamed(self, models: Mapping[str, str]) -> "Stage":
        """The same stage, for scorers that go by other names."""
        names, signs = [*self.features], np.ones(len(self.features))
        for index, (view, _, score) in enumerate(name.partition(" ") for name in self.features):
            if score:
                old = ScoreName.parse(score)
                new = [models.get(each, each) for each in old.models]
                names[index] = f"{view} {ScoreName.of_pair(sorted(new), '').model}:{old.variant}"
                # A pair's names are sorted, and this is the first one's odds less the second's.
                signs[index] = -1 if old.measure == "split" and new != sorted(new) else 1
        mean, hidden = self.network.mean, self.network.hidden
        network = replace(self.network, mean=mean * signs, hidden=hidden * np.c_[[*signs, 1]])
        scorers = [models.get(name, name) for name in self.scorers]
        return replace(self, features=names, network=network, scorers=scorers)

    def to_record(self) -> dict[str, Any]:
        record = {each.name: getattr(self, each.name) for each in fields(self)}
        weights = record.pop("network").to_record()
        return {key: value for key, value in record.items() if value} | weights

    @classmethod
    def from_record(cls, stored: Mapping[str, Any]) -> "Stage":
        """Read a stored stage. A fault raises KeyError, TypeError or ValueError."""
        step, features = str(stored["step"]), [*map(str, stored["features"])]
        priors = {word: float(value) for word, value in dict(stored.get("priors", {})).items()}
        keys = ("usual_evidence", "error_weights")
        pairs = [[*map(float, stored[key])] if step == RECORDING else [] for key in keys]
        if any(len(pair) != 2 for pair in pairs if step == RECORDING):
            raise ValueError("a stage lacks a list of two numbers")
        if not all(map(math.isfinite, [*priors.values(), *pairs[0], *pairs[1]])):
            raise ValueError("its weights are not all finite")
        return cls(
            step,
            features,
            Network.from_record(stored, len(features)),
            [*map(str, stored.get("scorers", ()))],
            str(stored.get("transcript_source", "")),
            bool(stored.get("skips_fillers")),
            priors,
            *pairs,
        )


# These need no scores, so they also serve where nothing was fitted. A fitted stage comes first.
DEFAULT_STAGES = (
    Stage(SCORES, ["invented"], Network.linear(0, log_odds(0.01))),
    Stage(CROSS_TALK, ["unchecked-confidence"], Network.linear(0, log_odds(0.7))),
    Stage(GLOSSARY, ["confidence", "glossary"], Network.linear(1, math.log(30), 0)),
)


def run_step(
    step: str, stages: Iterable[Stage], words: Sequence[Word], features: Callable[[Stage], Features]
) -> list[Word]:
    """Give each word the confidence of the step's first stage whose features it has."""
    result = list(words)
    # A word that `fix` wrote keeps the probability of its correction.
    waiting = [index for index, word in enumerate(words) if CORRECTED not in word.scores]
    for stage in (each for each in stages if each.step == step):
        needed = set(stage.scores)
        if any(words[index].scores.keys() >= needed for index in waiting):
            values = stage.network.predict(stage.table(features(stage))).tolist()
            for index in (i for i in waiting if not math.isnan(values[i])):
                result[index] = replace(words[index], confidence=rounded(values[index]))
            waiting = [index for index in waiting if math.isnan(values[index])]
    return result


def is_judged(word: Word) -> bool:
    """Whether a word's confidence comes from how the scorers heard it."""
    is_special = word.invented or word.unchecked or CORRECTED in word.scores
    return word.confidence is not None and not is_special


def confidence_feature(
    words: Sequence[Word], has_it: Callable[[Word], object] = is_judged
) -> np.ndarray:
    """The log-odds that the steps so far have given."""
    return log_odds(np.array([word.confidence if has_it(word) else None for word in words], float))
