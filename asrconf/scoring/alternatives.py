"""Alternatives: the other words that could stand in a word's place, and their log-odds.

Each scorer proposes some, and all scorers score them. An error usually has one alternative that
they all prefer, whereas a hard but right word only has alternatives that each likes alone.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from asrconf.models.base import Model, Trace
from asrconf.text import lexicon
from asrconf.text.edits import edits
from asrconf.text.figures import in_notation, is_figure
from asrconf.text.normalising import readings
from asrconf.text.written_forms import CURRENCIES, CURRENCY_WORDS
from asrconf.transcript import ScoreName

# Log-odds are cut here: beyond it they say nothing more, and they must stay finite.
LIMIT = 30.0
MOST_SHOWN = 3
LONGEST_FIGURE = 16  # in spoken words


@dataclass(frozen=True)
class Comparison:
    """A word's scores against its alternatives, and the best of those."""

    scores: dict[str, float]
    alternatives: tuple[str, ...]


def compare(traces: Mapping[Model, Trace]) -> list[Comparison]:
    """Compare each word with its alternatives."""
    proposals = {model: model.propose_alternatives(trace) for model, trace in traces.items()}
    some = next(iter(traces.values()))
    language = some.encoded.language
    results = []
    for index in range(len(some.words)):
        scorers = sorted((m for m in traces if traces[m].rows[index]), key=lambda m: m.name)
        proposed = {m.name: _candidates(traces[m], index, proposals[m][index]) for m in scorers}
        heard = [each for m in scorers for each in _heard_for_figure(traces[m], index)]
        # Outside the lexicon a spelling earns no score, but it may be a name that is worth showing.
        decoded = [traces[m].matches[index].spelling for m in scorers if m.spells_names]
        alternatives = sorted(_unlike(some, index, decoded).union(*proposed.values()))
        odds = {
            m.name: (m.log_odds_weight * np.array(m.log_odds(traces[m], index, alternatives))).clip(
                -LIMIT, LIMIT
            )
            for m in scorers
        }
        order = np.argsort(-np.sum([*odds.values()], 0), kind="stable") if odds else ()
        # The next word as an alternative only says that this one should go.
        unhelpful = ("", *some.words[index + 1 : index + 2])
        best = [alternatives[i] for i in order if alternatives[i] not in unhelpful]
        shown = _as_written(best, heard, some, index)
        results.append(
            Comparison(_scores(alternatives, proposed, odds, language), shown[:MOST_SHOWN])
        )
    return results


def _candidates(trace: Trace, index: int, proposals: Sequence[str]) -> set[str]:
    """The proposals that are real words and sound unlike this one, and no word at all."""
    others, language = _unlike(trace, index, proposals), trace.encoded.language
    real = {each for each in others if all(lexicon.is_word(t, language) for t in each.split())}
    return {"", *real, *_heard_for_figure(trace, index)}


def _unlike(trace: Trace, index: int, proposals: Sequence[str]) -> set[str]:
    """The spoken forms of the proposals, less those that are ways to say the word."""
    language = trace.encoded.language
    spoken = {readings(proposal, language)[0] for proposal in proposals}
    own = {trace.spoken[index], *readings(trace.words[index], language)}
    return {" ".join(reading) for reading in spoken - own}


def _heard_for_figure(trace: Trace, index: int) -> list[str]:
    """The whole of what a scorer decoded in a figure's place, if that has another value."""
    if not is_figure(trace.words[index]) or not (difference := trace.differences[index]):
        return []
    stretch = [i for i, each in enumerate(trace.differences) if each is difference]
    for edit in edits([trace.words[i] for i in stretch], difference.theirs, trace.encoded.language):
        heard = difference.theirs[edit.theirs]
        if index in stretch[edit.ours] and 0 < len(heard) <= LONGEST_FIGURE:
            return [" ".join(heard)]
    return []


def _as_written(
    alternatives: Sequence[str], heard: Sequence[str], trace: Trace, index: int
) -> tuple[str, ...]:
    """A word's alternatives in the notation of its transcript, as "3.7%" is beside "7.3%"."""
    word, previous = trace.words[index], trace.words[index - 1] if index else ""
    if is_figure(word):
        # Other proposals change a part of the figure, so what was heard for all of it comes first.
        alternatives = [
            in_notation(each.split(), word, trace.encoded.language) or each * (each in heard)
            for each in [*heard, *alternatives]
        ]
    elif is_figure(previous):
        alternatives = [_after_figure(each.split(), word, previous) for each in alternatives]
    return tuple(each for each in dict.fromkeys(alternatives) if each and each != word)


def _after_figure(tokens: Sequence[str], word: str, figure: str) -> str:
    if "".join(tokens) in ("am", "pm"):
        return ("{}.{}." if "." in word else "{}{}").format(*"".join(tokens))
    # The currency of "$7 million" is said last, but is already written.
    return " ".join(t for t in tokens if figure[0] not in CURRENCIES or t not in CURRENCY_WORDS)


def _scores(
    alternatives: Sequence[str],
    proposed: Mapping[str, set[str]],
    odds: Mapping[str, np.ndarray],
    language: str,
) -> dict[str, float]:
    """Scores by scorer and by pair of scorers, so that none changes when a scorer is added."""
    scores: dict[str, float] = {}
    for group in [*itertools.combinations(odds, 1), *itertools.combinations(odds, 2)]:
        own_indexes = [
            i
            for i, alternative in enumerate(alternatives)
            if any(alternative in proposed[m] for m in group)
        ]
        votes = np.array([odds[model][own_indexes] for model in group])  # [scorers, alternatives]
        joint = votes.sum(0)
        values = {"rivals": -float(np.logaddexp.reduce(joint))}
        if len(group) == 2:
            best = joint.argmax()
            values["consensus"] = -float(votes.min(0).max())
            values["deletion"] = -float(joint[0])  # the empty alternative sorts first
            values["split"] = float(votes[0, best] - votes[1, best])
            values["common"] = lexicon.zipf_frequency(alternatives[own_indexes[best]], language)
        scores |= {str(ScoreName.of_pair(group, name)): value for name, value in values.items()}
    return scores
