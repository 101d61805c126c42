"""The settings of a training run."""

import contextlib
import copy
import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from asrconf.errors import InputError
from asrconf.io.files import read_yaml
from asrconf.models.espnet.vocabulary import KINDS


@dataclass(frozen=True)
class Config:
    depth: int = 4
    deepen_decoder: bool = True  # otherwise `decoder_conf` sets its `num_blocks`
    tokens: str = "bpe"
    vocabulary_size: int = 1000  # for subwords
    seed: int = 0
    epochs: int = 100
    average_last: int = 10  # the model is the mean of this many epochs' weights
    batch_seconds: float = 80.0  # of audio, in each process
    longest_clip: float = 30.0
    learning_rate: float = 2e-3
    warmup: float = 0.1  # the share of training over which the rate rises
    weight_decay: float = 0.01
    mixed_precision: bool = True  # on a GPU
    stochastic_depth: float = 0.0  # the chance of skipping the top encoder layer
    speed_change: float = 0.1
    align_at: float = 0.3  # the share of training after which words are aligned, for these two:
    splice: float = 0.0  # the share of clips replaced by new ones, spliced from aligned words
    guide: float = 0.0  # the weight of a loss that draws the decoder's attention to each word
    # These go to ESPnet's classes, as in its own configs.
    frontend_conf: dict = field(default_factory=dict)
    specaug_conf: dict = field(default_factory=dict)
    encoder_conf: dict = field(default_factory=dict)
    decoder_conf: dict = field(default_factory=dict)
    model_conf: dict = field(default_factory=dict)

    def network(self) -> dict[str, Any]:
        """The network's settings, as ESPnet's `config.yaml` has them."""
        parts = copy.deepcopy({k: v for k, v in vars(self).items() if k.endswith("_conf")})
        for stack in ("encoder", "decoder") if self.deepen_decoder else ("encoder",):
            parts[f"{stack}_conf"]["num_blocks"] = self.depth
        kinds = {"encoder": "transformer", "decoder": "transformer", "token_type": self.tokens}
        return parts | kinds | {"specaug": "specaug" if self.specaug_conf else None}


SHARES = ("warmup", "stochastic_depth", "speed_change", "splice", "align_at")
MAY_BE_ZERO = ("seed", "weight_decay", "guide", *SHARES)


def read_config(path: Path, changes: Sequence[str] = (), **overrides: int | None) -> Config:
    """Read a YAML file. Each of the `changes` is `key=value` or `section.key=value`."""
    values = read_yaml(path)
    for change in changes:
        _apply(change, values)
    values.update({key: value for key, value in overrides.items() if value is not None})
    kinds: dict[str, Any] = {each.name: each.type for each in dataclasses.fields(Config)}
    for key, value in values.items():
        if key not in kinds:
            raise InputError(f"{path}: unknown key {key!r}; the keys are {', '.join(kinds)}")
        kind = kinds[key]
        if kind is float and type(value) in (int, str):
            with contextlib.suppress(ValueError):  # YAML reads 2e-3 as text
                values[key] = value = float(value)
        if type(value) is not kind:
            raise InputError(f"{path}: {key} should be of type {kind.__name__}, not {value!r}")
        if kind in (int, float):
            above = value >= 0 if key in MAY_BE_ZERO else value > 0
            if not above or (key in SHARES and value >= 1):
                allowed = "from 0 to below 1" if key in SHARES else "positive"
                raise InputError(f"{path}: {key} should be {allowed}, not {value}")
    if values.get("tokens", "bpe") not in KINDS:
        raise InputError(f"{path}: tokens should be one of {', '.join(KINDS)}")
    return Config(**values)


def _apply(change: str, values: dict[str, Any]) -> None:
    match = re.fullmatch(r"(?:(\w+)\.)?(\w+)=(.+)", change)
    section = values.setdefault(match[1], {}) if match and match[1] else values
    if not match or not isinstance(section, dict):
        raise InputError(
            f"--set {change}: expected KEY=VALUE, or one such as encoder_conf.KEY=VALUE"
        )
    try:
        section[match[2]] = yaml.safe_load(match[3])
    except yaml.YAMLError:
        raise InputError(f"--set {change}: the value is not plain YAML") from None
