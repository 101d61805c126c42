"""The stages before the matrix: models transcribe, are fitted, and score every transcript."""

import logging
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from asrconf.errors import SOME_FAILED
from asrconf.measures import custom
from asrconf.models import espnet_files
from asrconf.research.matrix.cells import short_name
from asrconf.research.steps import Steps

log = logging.getLogger(__name__)


@dataclass
class Experiment:
    """An experiment's folder, and the steps that fill it.

    Each step returns whether its model can go on. One that cannot is named and left out.
    """

    folder: Path
    steps: Steps
    device: str = "auto"
    cluster: str | None = None
    allow_commands: bool = False
    bottleneck: float | None = None  # None where the learned measures are not fitted
    measures: Sequence[str] = ()
    failures: list[str] = field(default_factory=list)  # the models that failed, if only in part

    def __post_init__(self) -> None:
        # Loading them here also refuses a wrong name before any model has run.
        self._measure_files = [each.file for each in custom.load(self.measures) if each.file]

    @property
    def tests(self) -> Path:
        return self.folder / "lists/tests.jsonl"

    @property
    def train(self) -> Path:
        return self.folder / "lists/train.jsonl"

    def subset(self, name: str) -> Path:
        return self.folder / f"subsets/{name}.jsonl"

    def transcript(self, generator: str) -> Path:
        return self.folder / f"transcripts/{generator}.jsonl"

    def fitted(self, scorer: str) -> Path:
        return self.folder / "fitted" / scorer

    def scored(self, scorer: str, generator: str) -> Path:
        return self.folder / f"scored/{scorer}/{generator}.jsonl"

    def preset(self, name: str) -> Path:
        return self.folder / "presets" / name

    def transcribe(self, model: str) -> bool:
        arguments = [self.tests, "--model", model, "-o", self.transcript(short_name(model))]
        return self._run(model, "transcribe", arguments)

    def fit(self, model: str) -> bool:
        arguments = [self.train, "--scorer", model, "--bottleneck", self.bottleneck]
        return self._run(model, "fit", [*arguments, "-o", self.fitted(short_name(model))])

    def score(self, generators: Sequence[str], model: str) -> bool:
        name = short_name(model)
        arguments = ["--scorer", model, *(f"--measure={each}" for each in self.measures)]
        fitted = ["--fitted", self.fitted(name)] if self.bottleneck else []
        files = self._files(generators, self.folder / "scored" / name)
        return self._run(model, "score", [*files, *arguments, *fitted], self._measure_files)

    def score_with_preset(self, generators: Sequence[str], preset: str) -> bool:
        files = self._files(generators, self.preset(preset))
        return self._run(f"the preset {preset}", "score", [*files, "--preset", preset])

    def _files(self, generators: Sequence[str], folder: Path) -> list[object]:
        """The arguments that score all transcripts in one call, which encodes each clip once."""
        paths = map(self.transcript, generators)
        return [argument for path in paths for argument in (path, "-o", folder / path.name)]

    def _run(
        self, model: str, action: str, arguments: Iterable[object], also_reads: Iterable[Path] = ()
    ) -> bool:
        command = [sys.executable, "-P", "-m", "asrconf", action, *map(str, arguments)]
        command += ["--device", self.device, "--cache", str(self.folder / "cache")]
        command += ["--cluster", self.cluster] if self.cluster and action != "fit" else []
        command += ["--allow-commands"] if self.allow_commands else []
        status = self.steps.run(
            command, [*also_reads, *(espnet_files.files_if_any(Path(model)) or ())]
        )
        self.failures += [short_name(model)] if status else []
        if status not in (0, SOME_FAILED):
            log.error("%s: failed to %s, and is left out", model, action)
        return status in (0, SOME_FAILED)
