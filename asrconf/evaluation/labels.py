"""Which words of a transcript are wrong, by jiwer's alignment with a reference."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import jiwer
from rapidfuzz.distance.Levenshtein import distance

from asrconf import text
from asrconf.io.formats.fields import Fields
from asrconf.scoring import linking
from asrconf.scoring.redaction import hidden_speech
from asrconf.text.disfluencies import BACKCHANNELS, FILLERS
from asrconf.text.figures import whole_speech
from asrconf.text.normalising import Reading, flatten, normalise, spoken_pair
from asrconf.text.spelling import spelling_key
from asrconf.transcript import ScoreName, Utterance, recording_name


@dataclass(frozen=True)
class LabelRule:
    """Which differences from the reference count as errors."""

    # Fillers are not judged, nor is a backchannel that the reference lacks. Contractions, British
    # and informal spellings, and other splits are right.
    lenient: bool = False
    ignore_digits: bool = False  # words with digits are not judged


STRICT = LabelRule()


@dataclass(frozen=True)
class Alignment:
    """A transcript's spoken words beside the tokens of its reference, fillers included."""

    words: Sequence[str]
    wrong: list[bool | None]
    counts: Counter[str]  # tokens by jiwer's verdict: equal, substitute, insert, delete
    said: dict[int, list[str]]  # the reference's tokens for each word
    dropped: dict[int, list[str]]  # and those that the transcript lacks before it
    language: str
    rule: LabelRule


@dataclass
class Labelled:
    """Utterances and, for each word, whether it is wrong: None for one that is not speech."""

    utterances: list[Utterance] = field(default_factory=list)
    wrong: list[list[bool | None]] = field(default_factory=list)
    wrong_source: list[list[bool | None]] = field(default_factory=list)  # of a translation
    edited: list[bool] = field(default_factory=list)  # whether it differs from its reference
    # Normalised words by jiwer's verdict: equal, substitute, insert, delete.
    counts: Counter[str] = field(default_factory=Counter)
    # Each utterance's alignment, which its recording may share, and its first word's index there.
    alignments: list[tuple[Alignment, int]] = field(default_factory=list)
    # Of a review's unchecked words, those that were labelled wrong by chance.
    drawn_wrong: int = 0
    by_person: bool = False  # whether a person wrote the transcripts
    is_planted: bool = False  # whether the errors were put in on purpose
    no_reference: list[str] = field(default_factory=list)
    no_hypothesis: list[str] = field(default_factory=list)
    empty_reference: list[str] = field(default_factory=list)
    empty_hypothesis: list[str] = field(default_factory=list)

    @property
    def reference_words(self) -> int:
        return self.counts["equal"] + self.counts["substitute"] + self.counts["delete"]

    @property
    def wer(self) -> float | None:
        errors = self.counts["substitute"] + self.counts["insert"] + self.counts["delete"]
        return errors / self.reference_words if self.reference_words else None


def label(
    hypotheses: Sequence[Utterance], references: Sequence[Utterance], rule: LabelRule = STRICT
) -> Labelled:
    """Label every word as right or wrong, pairing utterances with references by id.

    A reference named after a recording covers all its utterances.
    """
    known = {reference.id: reference for reference in references if reference.words is not None}
    # NIST's files do not keep to one case.
    spelled = {name.lower(): name for name in known}

    def find(name: str) -> str | None:
        return name if name in known else spelled.get(name.lower())

    groups: dict[str, list[Utterance]] = defaultdict(list)
    result = Labelled()
    for hypothesis in hypotheses:
        name = find(hypothesis.id) or find(recording_name(hypothesis))
        if name is None:
            result.no_reference.append(hypothesis.id)
        else:
            groups[name].append(hypothesis)
    result.no_hypothesis = [name for name in known if name not in groups]
    for name, group in groups.items():
        hypothesis_words = [word for hypothesis in group for word in _speech(hypothesis)]
        language = group[0].language or known[name].language or "en"
        reference_words = _nearest_variants(known[name], hypothesis_words, language)
        hidden = [flag for hypothesis in group for flag in _placeholders(hypothesis)]
        reference_words = _less_hidden(reference_words, hypothesis_words, hidden, language)
        hidden = _placeholders(known[name])
        hypothesis_words = _less_hidden(hypothesis_words, reference_words, hidden, language)
        alignment = align(hypothesis_words, reference_words, language, rule)
        counts, first = alignment.counts, 0
        result.counts.update(counts)
        result.empty_reference += [] if any(reference_words) else [name]
        result.empty_hypothesis += [] if any(hypothesis_words) else [name]
        for hypothesis in group:
            result.utterances.append(hypothesis)
            result.alignments.append((alignment, first))
            own = alignment.wrong[first : first + len(hypothesis.words or ())]
            first += len(own)
            tags = _tags(hypothesis, known[name])
            result.wrong.append(tags[0] if tags else own)
            result.wrong_source.append(tags[1] if tags else _carried(hypothesis, own))
            differs = counts.total() > counts["equal"]
            result.edited.append(hypothesis.text != known[name].text if tags else differs)
    return result


def _tags(hypothesis: Utterance, reference: Utterance) -> list[list[bool | None]]:
    """A reference's own verdicts on both sides, if they are for this very translation."""
    if hypothesis.source is None:
        return []
    tags, words = Fields(reference.extras, reference.id).object("tags"), hypothesis.words or ()
    if tags.get("words", list) != [word.text for word in words]:
        return []
    sides = {"wrong": words, "wrong_source": hypothesis.source}
    return [[i in (tags.get(k, list) or ()) for i in range(len(side))] for k, side in sides.items()]


def _carried(hypothesis: Utterance, wrong: Sequence[bool | None]) -> list[bool | None]:
    """Label source words that have no tags: wrong if attention links them to a wrong word."""
    if not hypothesis.source:
        return []
    named = (v for k, v in hypothesis.links.items() if _is_attention(k))
    right = [None if each is None else not each for each in wrong]
    least = linking.lowest(right, next(named, ()), len(hypothesis.source))
    return [None if each is None else not each for each in least]


def _is_attention(alignment: str) -> bool:
    name = ScoreName.parse(alignment)
    return bool(name.model) and name.variant == linking.ATTENTION


def _speech(utterance: Utterance) -> list[str]:
    words = [word.text for word in utterance.words or ()]
    if utterance.source is not None:
        return [*map(text.bare, words)]
    return whole_speech(words, utterance.language or "en")


def _placeholders(utterance: Utterance) -> list[bool]:
    words = [word.text for word in utterance.words or ()]
    return text.placeholders(words) if utterance.source is None else []


def _less_hidden(
    words: Sequence[str], redacted: Sequence[str], placeholders: Sequence[bool], language: str
) -> list[str]:
    """One transcript's speech, with no word for what the other's placeholders stand for."""
    runs = hidden_speech(redacted, placeholders, words, language).values()
    hidden = {index for run in runs for index in run}
    return ["" if index in hidden else word for index, word in enumerate(words)]


def _nearest_variants(
    reference: Utterance, hypothesis_words: Sequence[str], language: str
) -> list[str]:
    """The reference's speech, with each word that has variants spelled to suit the hypothesis."""
    reference_words = _speech(reference)
    for index, word in enumerate(reference.words or ()):
        if word.variants:
            ours, _ = flatten(normalise(hypothesis_words, language))
            options = (
                [*reference_words[:index], way, *reference_words[index + 1 :]]
                for way in (reference_words[index], *word.variants)
            )
            reference_words = min(
                options, key=lambda o: distance(ours, flatten(normalise(o, language))[0])
            )
    return reference_words


def align(
    hypothesis: Sequence[str], reference: Sequence[str], language: str, rule: LabelRule = STRICT
) -> Alignment:
    """Label each word: it is wrong if any part of it is substituted or inserted."""
    theirs, ours = spoken_pair(reference, hypothesis, language, rule.lenient)
    as_spelled = theirs
    if rule.lenient:
        ours, theirs = ([_lenient(word, language) for word in side] for side in (ours, theirs))
    (tokens, origins), (truth, _) = flatten(ours), flatten(theirs)
    wrong: list[bool | None] = [False if spoken else None for spoken in ours]
    counts = Counter[str]()
    # For each of the reference's tokens, the word that it goes with or before, and which.
    places: list[tuple[int, bool]] = []
    for is_equal, group in itertools.groupby(
        _alignment(truth, tokens), lambda c: c.type == "equal"
    ):
        run = list(group)
        written = slice(run[0].hyp_start_idx, run[-1].hyp_end_idx)
        spoken = slice(run[0].ref_start_idx, run[-1].ref_end_idx)
        if is_equal or (rule.lenient and "".join(tokens[written]) == "".join(truth[spoken])):
            counts["equal"] += len(truth[spoken])
            owners = itertools.chain(origins[written], itertools.repeat(origins[written][-1]))
            places += [(next(owners), False) for _ in truth[spoken]]
            continue
        is_backchannel = language == "en" and BACKCHANNELS.issuperset(tokens[written])
        if rule.lenient and is_backchannel and not truth[spoken]:
            for origin in origins[written]:
                wrong[origin] = None
            continue
        for chunk in run:
            size = chunk.ref_end_idx - chunk.ref_start_idx
            counts[chunk.type] += size or chunk.hyp_end_idx - chunk.hyp_start_idx
            if chunk.type == "delete":
                before = origins[chunk.hyp_start_idx - 1] + 1 if chunk.hyp_start_idx else 0
                places += [(before, True)] * size
            else:
                places += [(origins[chunk.hyp_start_idx + i], False) for i in range(size)]
        for origin in origins[written]:
            wrong[origin] = True
    for index, word in enumerate(hypothesis if rule.ignore_digits else ()):
        if any(map(str.isdigit, word)):
            wrong[index] = None
    said, dropped = _share_out(as_spelled, theirs, places)
    return Alignment(hypothesis, wrong, counts, said, dropped, language, rule)


def _share_out(
    reference: Sequence[Reading], judged: Sequence[Reading], places: Sequence[tuple[int, bool]]
) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    """Put the reference's tokens in their places. One that is not judged counts as dropped."""
    said: dict[int, list[str]] = {}
    dropped: dict[int, list[str]] = {}
    remaining, following = iter(places), 0
    for word, is_judged in zip(reference, judged, strict=True):
        for token in word:
            index, is_dropped = next(remaining) if is_judged else (following, True)
            (dropped if is_dropped else said).setdefault(index, []).append(token)
            following = index + (not is_dropped)
    return said, dropped


def _lenient(word: Reading, language: str) -> Reading:
    """A word's tokens in one spelling, and none for a filler."""
    is_filler = language == "en" and FILLERS.issuperset(word)
    return () if is_filler else tuple(spelling_key(token, language) for token in word)


def _alignment(reference: list[str], hypothesis: list[str]) -> list[jiwer.AlignmentChunk]:
    if reference == hypothesis:
        whole = (0, len(reference))
        return [jiwer.AlignmentChunk("equal", *whole, *whole)] if reference else []
    return jiwer.process_words(" ".join(reference), " ".join(hypothesis)).alignments[0]
