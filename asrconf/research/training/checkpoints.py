"""The state of a run, in one safetensors file."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from asrconf.io.files import write_whole


@dataclass
class Progress:
    epoch: int = 0
    step: int = 0
    averaged: int = 0  # epochs in `average`
    average: dict[str, Tensor] = field(default_factory=dict)
    cuts: list[int] = field(default_factory=list)  # word ends, once they are aligned

    def add_to_average(self, network: Any) -> None:
        self.averaged += 1
        for name, value in network.state_dict().items():
            value = value.detach().clone()
            known = self.average.get(name, value).to(value.device)
            self.average[name] = (
                known.lerp(value, 1 / self.averaged) if value.is_floating_point() else value
            )


def save(path: Path, network: Any, optimiser: torch.optim.Optimizer, progress: Progress) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    tensors |= {f"average/{name}": value for name, value in progress.average.items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"optimiser/{index}/{name}": value for name, value in state.items()}
    tensors["cuts"] = torch.tensor(progress.cuts, dtype=torch.long)
    counts = {"progress": json.dumps([progress.epoch, progress.step, progress.averaged])}
    write_weights(path, tensors, counts)


def write_weights(
    path: Path, tensors: dict[str, Tensor], facts: dict[str, str] | None = None
) -> None:
    plain = {name: value.cpu().contiguous() for name, value in tensors.items()}
    write_whole(path, [safetensors.torch.save(plain, facts)])


def restore(path: Path, network: Any, optimiser: torch.optim.Optimizer) -> Progress:
    if not path.exists():
        return Progress()
    with safetensors.safe_open(path, "pt") as file:
        epoch, step, averaged = json.loads(file.metadata()["progress"])
    tensors = safetensors.torch.load(path.read_bytes())

    def under(prefix: str) -> dict[str, Tensor]:
        return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}

    network.load_state_dict(under("network/"))
    state: dict[int, dict[str, Tensor]] = {}
    for key, value in under("optimiser/").items():
        index, name = key.split("/")
        state.setdefault(int(index), {})[name] = value
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return Progress(epoch, step, averaged, under("average/"), tensors["cuts"].tolist())
