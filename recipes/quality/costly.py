"""The report's sections on the errors that matter, and on recordings that are hard to hear."""

from collections.abc import Iterator
from dataclasses import replace

import planting
from sets import REFERENCES, Run, Set, together
from tables import judged, section, share
from tasks import BY_PERSON, estimated

from asrconf import text
from asrconf.evaluation.labels import Labelled
from asrconf.pipeline import fixing
from asrconf.text.edits import is_same_speech
from asrconf.text.figures import is_figure

PLANTED_IN = ("librispeech-other", "commonvoice13", "earnings22", "interviews", "synthetic")
KINDS = {
    "figure": "A near-miss figure",
    "opposite": "An opposite",
    "negation": "A dropped or added negation",
    "name": "A name or drug that sounds alike",
}
SCENES = {
    "quiet": "One speaker 30 dB quieter",
    "channels": "A channel for each speaker, overlapping",
    "cross-talk": "Overlap in one channel",
    "languages": "English and German by turns",
}
WRITINGS = {
    "half": "Half a transcript",
    "swapped": "Two turns in the wrong order",
    "condensed": "Condensed lines",
    "redacted": "A redaction in each turn",
}
CONDEMNED = 0.3


def shown(labelled: Labelled) -> Iterator[bool]:
    """For each line with a planted error, whether a flag or a gap shows it."""
    rows = zip(labelled.utterances, labelled.wrong, labelled.alignments, strict=True)
    for each, labels, (alignment, first) in rows:
        wrong = [index for index, label in enumerate(labels) if label]
        lost = [at - first for at, tokens in alignment.dropped.items() if _has_negation(tokens)]
        lost = [at for at in lost if at in range(bool(first), len(labels) + 1)]
        if wrong or lost:
            # A lost "not" may be shown on the word before it, as "is" for "isn't".
            near = [*wrong, *(at + side for at in lost for side in (-1, 0))]
            flagged = any(w.flagged for index, w in enumerate(each.words) if index in near)
            yield flagged or any(gap.before - side in near for gap in each.gaps for side in (0, 1))


def _has_negation(tokens: list[str]) -> bool:
    return any(token in ("not", "never") for token in tokens)


def planted_in(run: Run, kind: str, corpora: tuple[str, ...] = PLANTED_IN) -> Labelled:
    return together(run.flagged(Set(corpus, f"planted-{kind}")) for corpus in corpora)


def planted(run: Run) -> str:
    rows = [["Planted error", "shown, in real speech", "shown, in synthetic speech"]]
    for kind in planting.KINDS:
        parts = (planted_in(run, kind, corpora) for corpora in (PLANTED_IN[:-1], PLANTED_IN[-1:]))
        rows.append([KINDS[kind], *(share(shown(each)) for each in parts)])
    lead = (
        "One error is planted in each reference clip that has room for it, and in two fifths of "
        "the interviews' turns. It is shown if the word is flagged, or a gap stands beside it."
    )
    return section("Planted errors", lead, rows)


def right_first(labelled: Labelled) -> Iterator[bool]:
    """For each wrong figure, whether its first alternative is in digits and is what was said."""
    for each, (alignment, first) in zip(labelled.utterances, labelled.alignments, strict=True):
        for index, word in enumerate(each.words):
            if is_figure(word.text) and alignment.wrong[first + index]:
                places = (alignment.said, first + index), (alignment.dropped, first + index + 1)
                before = alignment.dropped.get(first + index, [])
                said = [*before, *(token for side, at in places for token in side.get(at, ()))]
                offered = "".join(word.alternatives[:1])
                yield is_figure(offered) and is_same_speech(text.split(offered), said, "en")


def false_alarms(labelled: Labelled) -> Iterator[bool]:
    """For each right figure, whether it is flagged or has a gap beside it."""
    for each, index, word, wrong in judged(labelled):
        if is_figure(word.text) and not wrong:
            yield word.flagged or any(gap.before - index in (0, 1) for gap in each.gaps)


def figures(run: Run) -> str:
    rows = [["Speech", "right figures flagged or given a gap", "right figure offered first"]]
    sets = {"The call": Set("earnings22", "figures"), "Synthetic": Set("synthetic", "reference")}
    for title, data in sets.items():
        spoiled = run.flagged(replace(data, generators="planted-figure"))
        rows.append([title, share(false_alarms(run.flagged(data)), 1), share(right_first(spoiled))])
    lead = (
        "The call's references are rewritten in digits. The synthetic voices say each figure in "
        "one of the ways that asrconf itself reads it, so that row tests hearing, and not reading."
    )
    return section("Figures", lead, rows)


def changes(labelled: Labelled) -> str:
    return str(sum(len(each.changes) for each in fixing.fix_all(labelled.utterances)))


def scenes(run: Run) -> str:
    head = ["right words under 30%", "flagged", "unchecked", "changes by `fix`", "planted, flagged"]
    rows = [["Scene", *head]]
    sets = {title: Set(kind, "reference") for kind, title in SCENES.items()}
    for title, data in (
        sets | {title: Set("plain", way) for way, title in WRITINGS.items()}
    ).items():
        right = run.flagged(data)
        words = [word for each in right.utterances for word in each.words if word.scores]
        spoiled = run.flagged(replace(data, generators="planted"))
        rows.append(
            [
                title,
                share((word.confidence < CONDEMNED for word in words), 1),
                f"{sum(word.flagged for word in words) / len(words):.1%}",
                f"{sum(bool(word.unchecked) for word in words) / len(words):.1%}",
                changes(right),
                share(word.flagged for _, _, word, wrong in judged(spoiled) if wrong),
            ]
        )
    lead = (
        "Scenes of four turns by two speakers, mixed from clips, with their right transcripts. "
        "The last column plants a wrong word in each of the second speaker's turns."
    )
    return section("Scenes", lead, rows)


def references(run: Run) -> str:
    rows = [["References", "flagged", "expected wrong", "estimated WER", "with `--by-person`"]]
    for data in [*REFERENCES, Set("earnings22", "cleaned", "The call, less fillers and repeats")]:
        result = run.flagged(data)
        words = [word for _, _, word, _ in judged(result) if not word.unchecked]
        expected = sum(1 - word.confidence for word in words) / len(words)
        by_person = run.flagged(data, "default", False, BY_PERSON)
        cells = [f"{expected:.1%}", *(f"{estimated(each).wer:.1%}" for each in (result, by_person))]
        rows.append([data.title, share((word.flagged for word in words), 1), *cells])
    lead = "The references of the interviews and of the call have real errors of their own."
    return section("Right transcripts", lead, rows)


def other_scripts(run: Run) -> str:
    rows = [["Language", "scorer", "right words flagged"]]
    for code, name in {"hi": "Hindi", "ja": "Japanese", "zh-CN": "Chinese"}.items():
        result = run.flagged(Set(code, "reference"))
        words = [word for _, _, word, _ in judged(result)]
        scorer = next(name for word in words for name in word.scores).partition(":")[0]
        rows.append([name, scorer, share((word.flagged for word in words), 1)])
    lead = "The references of a few clips each. The threshold was set after seeing these clips."
    return section("Languages that Whisper scores", lead, rows)
