"""The report's sections on what users do with the flags: correcting, estimating and filtering."""

import itertools
from dataclasses import replace

import numpy as np
from asrconf.calibration.opinions import add_opinions
from given import call_terms
from sets import (
    CALIBRATORS,
    CALL,
    ENGINES,
    ENGLISH,
    LANGUAGES,
    PEOPLE,
    TURBO,
    WHISPER_BASE,
    Run,
    Set,
    by_clip,
    together,
)

from asrconf import text
from asrconf.calibration.filtering import Costs
from asrconf.calibration.glossary import Glossary
from asrconf.calibration.recordings import USUAL, Conventions
from asrconf.calibration.wer import Tally
from asrconf.evaluation.labels import Labelled
from asrconf.evaluation.metrics import difference
from asrconf.evaluation.report import cell, rank
from asrconf.evaluation.verdicts import count_gaps, is_right_correction
from asrconf.pipeline import fixing
from asrconf.pipeline.plot import plot_hours
from asrconf.research.matrix.tables import markdown_table

BY_PERSON = Conventions(by_person=True)
REFERENCES = [
    Set("librispeech-other", "reference", "LibriSpeech other"),
    Set("commonvoice13", "reference", "Common Voice 13"),
    Set("earnings22", "reference", "The call"),
    Set("earnings22", "cleaned", "The call, less its fillers and repeats"),
]
DROPPED = [
    replace(data, generators="dropped", title=f"{data.title}, less a word a clip")
    for data in REFERENCES[:3]
]
SEEN = "Parakeet was probably trained on the Common Voice v1 clips, which flatters those rows."


def section(title: str, lead: str, rows: list[list[str]]) -> str:
    return f"## {title}\n\n{lead}\n\n{markdown_table(rows)}"


def presets(data: Set) -> list[str]:
    return ["default"] if data in ENGINES else ["best"] if data in LANGUAGES else [*CALIBRATORS]


def references(run: Run) -> str:
    def shares(labelled: Labelled) -> str:
        confidence = rank(labelled).confidence
        return f"{(confidence < 0.4).mean():.1%} / {1 - confidence.mean():.1%}"

    ways = ["clip by clip", "as one recording"]
    rows = [["References", "Preset", *ways, *(f"`--by-person`, {way}" for way in ways)]]
    for data, preset in itertools.product(REFERENCES, CALIBRATORS):
        (labelled,), cells = run.files(data), []
        as_one = [replace(each, audio="one") for each in labelled.utterances]
        for conventions, given in itertools.product(
            (USUAL, BY_PERSON), (labelled.utterances, as_one)
        ):
            cells.append(
                shares(replace(labelled, utterances=run.flag(given, preset, False, conventions)))
            )
        rows.append([data.title, f"`{preset}`", *cells])
    lead = (
        "The shares of words that are flagged / expected to be wrong. As one recording, the clips "
        "keep their scores and share one prior."
    )
    return section("Correct references", lead, rows)


def gaps(run: Run) -> str:
    rows = [["Transcripts", "Preset", "dropped words", "found", "gaps", "of those, real"]]
    for data in filter(run.files, (WHISPER_BASE, PEOPLE, TURBO, *ENGINES, CALL, *DROPPED)):
        for preset in presets(data):
            counts = count_gaps(run.flagged(data, preset))
            found = [f"{counts.dropped:,}", f"{counts.recall:.0%}"]
            real = [f"{counts.reported:,}", f"{counts.precision or 0:.0%}"]
            rows.append([data.title, f"`{preset}`", *found, *real])
    lead = "The call's include repeats and false starts, which only `--verbatim` reports."
    return section("Dropped words", f"{lead} {SEEN}", rows)


def glossary(run: Run) -> str:
    terms = call_terms(run.out)
    rows = [["Transcripts", "Glossary", "right terms", "wrong terms", "terms not written", "AP"]]
    sets = [
        replace(REFERENCES[2], title="The reference"),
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
            add_opinions(u, [k[u.id] for k in known if k[u.id].words]) for u in main.utterances
        ]
        return replace(main, utterances=run.flag(given, "default"))

    def row(title: str, others: str, alone: Labelled, helped: Labelled) -> list[str]:
        one, other = rank(by_clip(alone)), rank(by_clip(helped))
        gains, before = difference(other, one), one.metrics()
        cells = [[f"{before[m]:.3f}", cell(m, gains[m])] for m in ("ap", "nce")]
        offered = " to ".join(f"{right_offers(each):.0%}" for each in (alone, helped))
        return [title, others, *itertools.chain(*cells), offered]

    rows = [
        ["Transcripts", "Others", "AP alone", "gain", "NCE alone", "gain", "right word offered"]
    ]
    engines = [run.flagged(data, "default") for data in ENGINES[:3]]
    for data, main in zip(ENGINES, engines, strict=False):
        others = [each for each in engines if each is not main]
        rows.append(row(data.title, "the other two", main, with_others(main, others)))
    people = run.flagged_files(PEOPLE, "default")
    for count, title in ((1, "the next person"), (3, "the next three")):
        helped = [with_others(p, (people * 2)[n + 1 :][:count]) for n, p in enumerate(people)]
        rows.append(row(PEOPLE.title, title, together(people), together(helped)))
    call, other = (run.flagged(replace(CALL, generators=g), "default") for g in ("turbo", "tdt"))
    rows.append(row(CALL.title, "Parakeet TDT", call, with_others(call, [other])))
    lead = "`--also`, with `default`. The last column counts substituted words."
    return section("Other transcripts", f"{lead} {SEEN}", rows)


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
    rows = [["Transcripts", "Preset", "WER", "after `fix`", "corrections", "right", "expected"]]
    correct = [replace(data, title=f"References: {data.title}") for data in REFERENCES[:3]]
    for data in (*ENGLISH, *ENGINES, *LANGUAGES, *correct):
        for preset in presets(data):
            files = run.flagged_files(data, preset)
            if not files:
                continue
            before = together(files)
            fixed = ([*fixing.fix_all(each.utterances, least)] for each in files)
            after = together(run.label(data.corpus, utterances) for utterances in fixed)
            made = [
                (is_right_correction(*place, correction), correction.probability)
                for each, place in zip(before.utterances, before.alignments, strict=True)
                for correction in fixing.choose(each, least)
            ]
            shares = [f"{share:.0%}" for share in np.mean(made, 0)] if made else ["", ""]
            rates = f"{before.wer:.2%}", f"{after.wer:.2%}"
            name = "TDT" if data in LANGUAGES else f"`{preset}`"
            rows.append([data.title, name, *rates, f"{len(made):,}", *shares])
    lead = "`expected` is the corrections' mean probability of being right."
    return section("Corrections", f"{lead} {SEEN}", rows)


def estimates(run: Run) -> str:
    def estimate(data: Set, preset: str, engine: bool = False) -> str:
        if preset not in presets(data) or not run.files(data):
            return ""
        tally = Tally.of(run.flagged(data, preset, engine).utterances)
        return "{:.1%} ({:.1%} to {:.1%})".format(tally.wer, *tally.wer_interval)

    rows = [
        ["Transcripts", "WER", "`default`", "`best`", "`default`, with the engine's confidence"]
    ]
    for data in filter(run.files, (*ENGLISH, *ENGINES, *LANGUAGES)):
        cells = [estimate(data, preset) for preset in CALIBRATORS]
        has_own = data is not PEOPLE and data not in ENGINES[:3]
        cells.append(estimate(data, "default", engine=True) if has_own else "")
        rows.append([data.title, f"{together(run.files(data)).wer:.1%}", *cells])
    return section("A WER with no reference", f"`compare` ranks by these estimates. {SEEN}", rows)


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


SECTIONS = [references, gaps, glossary, also, corrections, estimates, filtering]
