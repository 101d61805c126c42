"""A job says what to do to each item, in a form that can be sent to a worker or hashed."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from asrconf import models
from asrconf.errors import InputError
from asrconf.measures.custom import CustomMeasure, without_failures
from asrconf.scoring.routing import Router, Routes
from asrconf.scoring.scorer import Item, Outcome, Progress, Scorer

Run = Callable[[Sequence[Item], Progress | None], Iterator[Outcome]]


@dataclass(frozen=True)
class Job:
    models: tuple[str, ...] | Routes
    device: str = "auto"
    float32: bool = False
    cache: Path | None = None
    allow_commands: bool = False
    language: str | None = None
    fitted: tuple[Path, ...] = ()
    measures: tuple[CustomMeasure, ...] = ()
    # These three are for the first model's own transcript, with no scores.
    transcribe: bool = False
    full_window: bool = False
    ctc_weight: float | None = None

    @functools.cached_property
    def dispatcher(self) -> Scorer | Router:
        """What scores the job's items. Asking for it refuses a bad model, device or language."""
        if not isinstance(self.models, Routes):
            return self.scorer
        models.check_device(self.device)
        if self.language:
            Router.language_code(self.language)
        load = functools.partial(models.load, device=self.device, float32=self.float32)
        return Router(self.models, load, self.cache, self.allow_commands)

    @functools.cached_property
    def scorer(self) -> Scorer:
        """The scorer of a job that names its models, which are loaded on first use."""
        assert not isinstance(self.models, Routes)
        loaded = [models.load(name, self.device, self.float32) for name in self.models]
        loaded[0].full_window |= self.full_window
        if self.ctc_weight is not None:
            if not loaded[0].ctc_weight:
                raise InputError(
                    f"{self.models[0]}: has no joint search for --ctc-weight to weight"
                )
            loaded[0].ctc_weight = self.ctc_weight
        scorer = Scorer(loaded, self.cache, self.allow_commands)
        if self.language:
            scorer.language_code(self.language)  # refused once, and not for each item
        if self.fitted:
            from asrconf.measures import learned  # needs the research extra

            scorer.learned = dict(learned.load(folder, loaded) for folder in self.fitted)
        if own := {measure.name: measure for measure in self.measures}:
            scorer.learned = {model: {**scorer.learned.get(model, {}), **own} for model in loaded}
        return scorer

    def file_facts(self) -> tuple[tuple[int, int], ...]:
        """The sizes and times of the files in its folders, which change when those are remade."""
        names = () if isinstance(self.models, Routes) else self.models
        folders = [path for path in (*map(Path, names), *self.fitted) if path.is_dir()]
        found = (file.stat() for folder in folders for file in sorted(folder.glob("*.*")))
        return tuple((facts.st_size, facts.st_mtime_ns) for facts in found)

    def run(self, items: Sequence[Item], progress: Progress | None = None) -> Iterator[Outcome]:
        """One outcome an item, in order."""
        if self.measures:
            outcomes = self.scorer.score(items, progress)
            return (
                o if isinstance(o, InputError) else [*map(without_failures, o)] for o in outcomes
            )
        if not self.transcribe:
            return self.dispatcher.score(items, progress)
        transcripts = self.dispatcher.transcribe([item[0] for item in items], progress)
        return (each if isinstance(each, InputError) else [each] for each in transcripts)
