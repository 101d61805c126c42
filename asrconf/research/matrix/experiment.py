"""The stages before the matrix: models transcribe, are fitted, and score every transcript."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from asrconf.io import formats
from asrconf.research.matrix.steps import Steps
from asrconf.transcript import Utterance, audio_track, is_command

log = logging.getLogger(__name__)


@dataclass
class Experiment:
    """Its folder is laid out as a recipe's. A model that fails is named and left out."""

    folder: Path
    device: str
    allow_commands: bool = False
    steps: Steps = field(default_factory=Steps)
    failures: list[str] = field(default_factory=list)
    _audio: dict[Path, None] = field(default_factory=dict)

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

    def scored(self, scorer: str, generator: str) -> Path:
        return self.folder / f"scored/{scorer}/{generator}.jsonl"

    def write(self, listing: Path, utterances: Sequence[Utterance]) -> None:
        formats.write(listing, utterances)
        files = (each.audio for each in utterances if each.audio and not is_command(each.audio))
        self._audio |= dict.fromkeys(Path(audio_track(file)[0]) for file in files)

    def transcribe(self, model: str) -> bool:
        arguments = ["transcribe", str(self.tests), f"--model={model}"]
        return self._run(model, arguments, [self.tests], [self.transcript(Path(model).name)])

    def score(self, model: str, generators: Sequence[str], is_fitted: bool) -> bool:
        """Score the generators' transcripts, after fitting the learned measures if asked."""
        name, transcripts = Path(model).name, [*map(self.transcript, generators)]
        arguments, fitted = ["score", *map(str, transcripts), f"--scorer={model}"], []
        if is_fitted:
            fitted = [self.folder / "fitted" / name]
            fitting = ["fit", str(self.train), f"--scorer={model}"]
            if not self._run(model, fitting, [self.train], fitted):
                return False
            arguments.append(f"--fitted={fitted[0]}")
        outputs = [self.scored(name, generator) for generator in generators]
        return self._run(model, arguments, [*transcripts, *fitted], outputs)

    def _run(
        self, model: str, arguments: Sequence[str], inputs: Sequence[Path], outputs: Sequence[Path]
    ) -> bool:
        log.info("%s: %s", model, arguments[0])
        settings = [f"--device={self.device}", f"--cache={self.folder / 'cache'}"]
        settings += ["--allow-commands"] if self.allow_commands else []
        if self.steps.run([*arguments, *settings], [Path(model), *inputs, *self._audio], outputs):
            return True
        log.error("%s: failed to %s, and is left out", model, arguments[0])
        self.failures.append(model)
        return False
