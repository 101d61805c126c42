"""The report's sections on what users do with the flags: correcting, estimating and filtering."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from given import call_terms
from sets import (
    CALL,
    ENGLISH,
    LANGUAGES,
    PEOPLE,
    REFERENCES,
    TURBO,
    WHISPER_BASE,
    Run,
    Set,
    by_clip,
    together,
)
from tables import section

from asrconf import text
from asrconf.calibration.filtering import Costs
from asrconf.calibration.glossary import Glossary
from asrconf.calibration.other_hypotheses import add_hypotheses
from asrconf.calibration.recordings import Conventions
from asrconf.calibration.wer import Tally
from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.metrics import difference
from asrconf.evaluation.report import cell, rank
from asrconf.evaluation.verdicts import count_gaps, is_right_correction
from asrconf.pipeline import fixing
from asrconf.pipeline.fix_rule import safe_corrections
from asrconf.pipeline.plot import plot_hours
from asrconf.transcript import Correction, Utterance

BY_PERSON = Conventions(by_person=True)
DROPPED = [
    replace(data, generators="dropped", title=f"{data.title}, less a word a clip")
    for data in REFERENCES
    if data.corpus != "interviews"
]


def estimated(labelled: Labelled) -> Tally:
    return Tally.of(labelled.utterances)


def gaps(run: Run) -> str:
    rows = [["Transcripts", "Preset", "dropped words", "found", "gaps", "of those, real"]]
    for data in (WHISPER_BASE, PEOPLE, TURBO, CALL, *DROPPED):
        for preset in run.presets(data):
            counts = count_gaps(run.flagged(data, preset))
            found = [f"{counts.dropped:,}", f"{counts.recall:.0%}"]
            real = [f"{counts.reported:,}", f"{counts.precision or 0:.0%}"]
            rows.append([data.title, f"`{preset}`", *found, *real])
    lead = "The call's include repeats and false starts, which only `--verbatim` reports."
    return section("Dropped words", lead, rows)


def glossary(run: Run) -> str:
    terms = call_terms(run.out)
    rows = [["Transcripts", "Glossary", "right terms", "wrong terms", "terms not written", "AP"]]
    sets = [
        replace(REFERENCES[-1], title="The reference"),
        replace(CALL, title="turbo"),
        Set("earnings22", "swapped", "The reference, with a term swapped into each clip"),
    ]
    for data, listed in itertools.product(sets, (None, Glossary(terms))):
        result = run.flagged(data, "default", False, Conventions(listed))
        ap = rank(result).metrics().get("ap")
        cells = [*term_cells(result, terms), f"{ap:.3f}" if ap else ""]
        rows.append([data.title, "yes" if listed else "no", *cells])
    lead = (
        f"The call, with `default` and the {len(terms)} rare words of its dev references. A swap "
        "puts a term in place of the clip's word that sounds most like one, but not the same."
    )
    return section("A glossary", lead, rows)


def term_cells(result: Labelled, terms: list[str]) -> list[str]:
    right, wrong, offered = [], [], []
    for each, (alignment, _) in zip(result.utterances, result.alignments, strict=True):
        for index, word in enumerate(each.words):
            if text.bare(word.text).lower() in terms:
                (wrong if alignment.wrong[index] else right).append(word)
            said = set(alignment.said.get(index, ())).intersection(terms)
            if said and alignment.wrong[index]:
                offered.append(bool(said.intersection(map(str.lower, word.alternatives[:1]))))
    return [
        f"{len(right)}, mean confidence {np.mean([word.confidence for word in right]):.2f}",
        f"{sum(word.flagged for word in wrong)} of {len(wrong)} flagged" if wrong else "",
        f"{sum(offered)} of {len(offered)} offered first" if offered else "",
    ]


def also(run: Run) -> str:
    def with_others(main: Labelled, others: list[Labelled]) -> Labelled:
        known = [{each.id: each for each in other.utterances} for other in others]
        given = [
            add_hypotheses(u, [k[u.id] for k in known if k[u.id].words]) for u in main.utterances
        ]
        return replace(main, utterances=run.flag(given, run.calibrator("")))

    def row(title: str, others: str, alone: Labelled, helped: Labelled) -> list[str]:
        one, other = rank(by_clip(alone)), rank(by_clip(helped))
        gains, before = difference(other, one), one.metrics()
        cells = [[f"{before[m]:.3f}", cell(m, gains[m])] for m in ("ap", "nce")]
        offered = " to ".join(f"{right_offers(each):.0%}" for each in (alone, helped))
        return [title, others, *itertools.chain(*cells), offered]

    rows = [
        ["Transcripts", "Others", "AP alone", "gain", "NCE alone", "gain", "right word offered"]
    ]
    people = run.flagged_files(PEOPLE, "default")
    for count, title in ((1, "the next person"), (3, "the next three")):
        helped = [with_others(p, (people * 2)[n + 1 :][:count]) for n, p in enumerate(people)]
        rows.append(row(PEOPLE.title, title, together(people), together(helped)))
    lead = "`--also`, with `default`. The last column counts substituted words."
    return section("Other transcripts", lead, rows)


def right_offers(labelled: Labelled) -> float:
    """The share of substituted words that have the right one among their alternatives."""
    return np.mean(
        [
            " ".join(alignment.said[index]) in map(str.lower, word.alternatives)
            for each, (alignment, _) in zip(labelled.utterances, labelled.alignments, strict=True)
            for index, word in enumerate(each.words)
            if alignment.wrong[index] and index in alignment.said
        ]
    )


def corrections(run: Run, least: float = fixing.LEAST_PROBABILITY) -> str:
    head = ["WER", "after `fix`", "errors removed", "with no rule", "corrections", "right"]
    rows = [["Transcripts", *head]]
    for data in filter(run.files, (*ENGLISH, *LANGUAGES)):
        before = run.flagged(data)
        after, careless = (fixed(run, data, least, rule) for rule in (safe_corrections, proposed))
        made = [
            is_right_correction(*place, correction)
            for each, place in zip(before.utterances, before.alignments, strict=True)
            for correction in fixing.choose(each, least)
        ]
        removed = [f"{1 - each.wer / before.wer:.0%}" for each in (after, careless)]
        right = f"{np.mean(made):.0%}" if made else ""
        rates = f"{before.wer:.2%}", f"{after.wer:.2%}"
        rows.append([data.title, *rates, *removed, f"{len(made):,}", right])
    lead = (
        "`fix` with `default`. The column with no rule makes every correction that is likely "
        "enough, so the step from it is what the caution costs."
    )
    return section("Corrections", lead, rows)


def proposed(utterance: Utterance) -> Sequence[Correction]:
    return utterance.corrections


def fixed(run: Run, data: Set, least: float, rule: fixing.Rule) -> Labelled:
    files = ([*fixing.fix_all(each.utterances, least, rule)] for each in run.flagged_files(data))
    return together(run.label(data.corpus, utterances) for utterances in files)


def damage(run: Run) -> str:
    rows = [["References", "words", "changed by `fix`", "share"]]
    for data in REFERENCES:
        after = fixed(run, data, fixing.LEAST_PROBABILITY, safe_corrections)
        changed = after.counts.total() - after.counts["equal"]
        rows.append([data.title, f"{after.reference_words:,}", str(changed), f"{after.wer:.2%}"])
    lead = "The references of the interviews and of the call have real errors, which it may mend."
    return section("`fix` on right transcripts", lead, rows)


def estimates(run: Run) -> str:
    def estimate(data: Set, preset: str) -> str:
        if preset not in run.presets(data):
            return ""
        tally = estimated(run.flagged(data, preset))
        return "{:.1%} ({:.1%} to {:.1%})".format(tally.wer, *tally.wer_interval)

    rows = [["Transcripts", "WER", "`default`", "`best`"]]
    for data in (*ENGLISH, *LANGUAGES):
        cells = [estimate(data, preset) for preset in ("default", "best")]
        rows.append([data.title, f"{together(run.files(data)).wer:.1%}", *cells])
    return section("A WER with no reference", "`compare` ranks by these estimates.", rows)


def filtering(run: Run) -> str:
    people = run.flagged(PEOPLE, "default")
    costs = Costs.of(people.utterances)
    by_person = Costs.of(run.flagged(PEOPLE, "default", False, BY_PERSON).utterances)
    counts = [alignment.counts for alignment, _ in people.alignments]
    errors = np.array([each.total() - each["equal"] for each in counts])
    true = Costs(costs.seconds, errors, np.array([c.total() - c["insert"] for c in counts]))

    def outcome(kept: np.ndarray) -> tuple[float, float]:
        return true.wer(kept), costs.seconds[kept].sum() / 3600

    rows = [["Target", "no option", "`--by-person`", "given the references"]]
    for target in (0.02, 0.05, 0.1, 0.2):
        outcomes = (outcome(each.within(target)) for each in (costs, by_person, true))
        rows.append([f"{target:.0%}", *(f"{hours:.2f} h at {wer:.1%}" for wer, hours in outcomes)])
    actual = [outcome(costs.within(wer * (1 + 1e-6))) for wer, _ in costs.curve()]
    plot_hours(run.out / "hours.png", {"estimated": costs.curve(), "true": actual})
    lead = (
        f"People's attempts, {costs.seconds.sum() / 3600:.2f} hours in all, with `default`: the "
        "hours that `--target-wer` keeps, and their true WER. The plot is with no option."
    )
    picture = "![Hours kept against their estimated and their true WER](hours.png)"
    return f"{section('Filtering to a WER', lead, rows)}\n{picture}\n"


SECTIONS = [gaps, glossary, also, corrections, damage, estimates, filtering]
