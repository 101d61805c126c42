"""Scoring with a researcher's own measures, from Python."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from asrconf.errors import InputError
from asrconf.io.inputs import read_corpus
from asrconf.measures import custom
from asrconf.runner.job import Job
from asrconf.transcript import Utterance

log = logging.getLogger(__name__)


def score(
    transcripts: str | os.PathLike[str] | Sequence[Utterance],
    scorer: str | os.PathLike[str],
    measures: Sequence[str | custom.Function] = (),
    device: str = "auto",
) -> list[Utterance]:
    """Give words their raw scores, as `asrconf score` does.

    Args:
        transcripts: A listing's path, or utterances that name their audio.
        scorer: A model's Hugging Face name or folder.
        measures: Functions of a trace, or their names in the form `module:function`.
        device: "auto", "cpu" or "cuda".

    A clip that cannot be scored is logged by its id and left out. A measure that fails is logged
    with the clip's id, and the clip keeps its other scores.
    """
    if isinstance(transcripts, str | os.PathLike):
        transcripts = read_corpus(Path(transcripts))
    job = Job((os.fspath(scorer),), device, measures=custom.load(measures))
    scored = []
    for given, outcome in zip(transcripts, job.run([[each] for each in transcripts]), strict=True):
        if isinstance(outcome, InputError):
            log.error("%s: %s", given.id, outcome)
        else:
            custom.report_failures(outcome, job.measures)
            scored += outcome
    return scored
