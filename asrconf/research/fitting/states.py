"""A model's states over a corpus, kept on disk so that memory does not grow with it."""

import array
import tempfile
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

BLOCK_ROWS = 4096
# Neighbouring states are alike, but reading them one by one would be slow.
RUN_ROWS = 4


class States:
    def __init__(self, limit: int | None = None) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.limit = limit
        self.count = self.width = 0
        self.edges = array.array("q", [0])  # the rows at which whole additions start and end

    def close(self) -> None:
        self._file.close()

    @property
    def is_full(self) -> bool:
        return self.count == self.limit

    def add(self, states: np.ndarray) -> None:
        """Append [rows, width]. Rows past the limit are dropped."""
        kept = states[: None if self.limit is None else self.limit - self.count]
        self._file.seek(0, 2)
        self._file.write(kept.astype(np.float16).tobytes())
        self.count, self.width = self.count + len(kept), states.shape[1]
        if len(kept) == len(states):
            self.edges.append(self.count)

    def read(self, first: int, rows: int) -> Tensor:
        return self._rows(self._bytes(first, rows))

    def addition(self, number: int) -> Tensor:
        return self.read(self.edges[number], self.edges[number + 1] - self.edges[number])

    def mean(self) -> Tensor:
        return torch.as_tensor(sum(block.double().sum(0) for block in self.blocks()) / self.count)

    def blocks(self) -> Iterator[Tensor]:
        return (self.read(first, BLOCK_ROWS) for first in range(0, self.count, BLOCK_ROWS))

    def sample(self, rows: int, random: np.random.Generator) -> Tensor:
        return self._runs(random.integers(self.count, size=rows // RUN_ROWS))

    def shuffled(self, rows: int, random: np.random.Generator) -> Iterator[Tensor]:
        """Every state once, in batches of at most so many rows."""
        firsts, runs = random.permutation(np.arange(0, self.count, RUN_ROWS)), rows // RUN_ROWS
        return (self._runs(firsts[at : at + runs]) for at in range(0, len(firsts), runs))

    def _runs(self, firsts: np.ndarray) -> Tensor:
        return self._rows(b"".join(self._bytes(first, RUN_ROWS) for first in firsts.tolist()))

    def _bytes(self, first: int, rows: int) -> bytes:
        self._file.seek(2 * first * self.width)
        return self._file.read(2 * rows * self.width)

    def _rows(self, stored: bytes) -> Tensor:
        values = np.frombuffer(stored, np.float16)
        return torch.from_numpy(values.astype(np.float32)).view(-1, self.width)
