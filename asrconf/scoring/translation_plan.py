"""A sentence and its translations, as one segment."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asrconf import text
from asrconf.errors import some
from asrconf.models.base import Model, Sentence
from asrconf.scoring import linking
from asrconf.scoring.measuring import Measured
from asrconf.scoring.plan import Plan, Segment
from asrconf.text import languages
from asrconf.transcript import UNMATCHED, Utterance, Word

log = logging.getLogger(__name__)


class TranslationPlan(Plan):
    def __init__(
        self, hypotheses: Sequence[Utterance], models: Sequence[Model], cache: Path | None
    ) -> None:
        self.hypotheses, self._models = hypotheses, models
        source = tuple(word.text for word in hypotheses[0].source or ())
        targets = [[word.text for word in hypothesis.words or ()] for hypothesis in hypotheses]
        known = sorted({code for model in models for code in model.languages or ()})
        language = hypotheses[0].language or languages.likeliest(targets[0], known)
        sentence = Sentence(source, language)
        for model in models:
            model.check_length(sentence, targets)
        word_indexes = [dict(enumerate(words)) for words in targets]
        translate = any(hypothesis.words is None for hypothesis in hypotheses)
        segment = Segment(
            lambda: sentence if source else None, language, cache, 0, 0, word_indexes, translate
        )
        self.segments = [segment]

    def scored(self, hypothesis: int) -> Utterance:
        (segment,), utterance = self.segments, self.hypotheses[hypothesis]
        is_generated = utterance.words is None
        if is_generated:
            utterance = self.transcribed(hypothesis)
        words, source = utterance.words or (), utterance.source or ()
        utterance = replace(
            utterance,
            confidence=None,
            calibrated=None,
            language=segment.language,
            source_language=utterance.source_language or self._models[0].source_language,
        )
        if not words or not source:
            if words or source:
                log.warning(
                    "%s: the %s is empty", utterance.id, "source" if words else "translation"
                )
            return replace(utterance, words=_unmatched(words), source=_unmatched(source))
        measured: Measured = segment.measured[-1 if is_generated else hypothesis]
        utterance = linking.carry(
            replace(
                utterance,
                words=tuple(replace(word, alternatives=()) for word in measured.words),
                source=tuple(measured.source),
                links=linking.external(utterance.links) | measured.links,
            )
        )
        both = (*(utterance.source or ()), *(utterance.words or ()))
        if unknown := [word.text for word in both if not word.scores and text.bare(word.text)]:
            names = some([*dict.fromkeys(unknown)])
            log.warning(
                "%s: left unscored, for letters that no scorer knows: %s", utterance.id, names
            )
        return utterance


def _unmatched(words: Sequence[Word]) -> tuple[Word, ...]:
    return tuple(Word(word.text, invented=UNMATCHED) for word in words)
