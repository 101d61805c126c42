"""The training loop, for one process or several under `torchrun`."""

import logging
import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torch.distributed as dist
from torch.nn.parallel import DistributedDataParallel

from asrconf.errors import InputError
from asrconf.models.espnet.vocabulary import Vocabulary
from asrconf.research.training import checkpoints
from asrconf.research.training.aligning import guidance_loss, word_ends
from asrconf.research.training.examples import Example, Examples
from asrconf.research.training.kernels import use_cpu_kernels

CHECKPOINT_SECONDS = 60
GRADIENT_NORM = 5.0

log = logging.getLogger(__name__)


class Trainer:
    """The training loop. Each step seeds itself, so a resumed run equals an unbroken one."""

    def __init__(
        self,
        network: Any,
        examples: Examples,
        vocabulary: Vocabulary,
        device: torch.device,
        path: Path,
    ) -> None:
        self.network, self.examples, self.vocabulary = network.to(device), examples, vocabulary
        self.config, self.device, self.path = examples.config, device, path
        self.rank, self.processes = 0, 1
        # ESPnet's own `layer_drop_rate` does nothing in its transformer classes.
        for height, layer in enumerate(layers := network.encoder.encoders, 1):
            layer.stochastic_depth_rate = self.config.stochastic_depth * height / len(layers)
        if device.type == "cpu":
            use_cpu_kernels(network.encoder)
        self.optimiser = torch.optim.AdamW(
            network.parameters(),
            betas=(0.9, 0.98),
            weight_decay=self.config.weight_decay,
            fused=True,
        )
        self.progress = checkpoints.restore(path, network, self.optimiser)
        self.forward = network
        if dist.is_initialized():
            self.rank, self.processes = dist.get_rank(), dist.get_world_size()
            self.forward = DistributedDataParallel(network, find_unused_parameters=True)
        self.is_mixed = device.type == "cuda" and self.config.mixed_precision
        native = self.is_mixed and torch.cuda.is_bf16_supported(including_emulation=False)
        self.half = torch.bfloat16 if native else torch.float16
        self.scaler = torch.amp.GradScaler(enabled=self.is_mixed and not native)
        self.saved_at = time.monotonic()

    def run(self) -> dict[str, torch.Tensor]:
        """Train to the end, and return the averaged weights."""
        torch.set_flush_denormal(True)  # sharp attention makes many, and CPUs are slow with them
        try:
            return self._epochs()
        finally:
            torch.set_flush_denormal(False)

    def _epochs(self) -> dict[str, torch.Tensor]:
        config, progress = self.config, self.progress
        if progress.epoch or progress.step:
            log.info("Resuming in epoch %d", progress.epoch + 1)
        while progress.epoch < config.epochs:
            started = time.monotonic()
            if (
                config.splice or config.guide
            ) and progress.epoch >= config.align_at * config.epochs:
                progress.cuts = progress.cuts or word_ends(
                    self.network, self.examples, self.vocabulary
                )
                self.examples.align(progress.cuts)
            loss, accuracy = self._epoch()
            progress.epoch, progress.step = progress.epoch + 1, 0
            if progress.epoch > config.epochs - config.average_last:
                progress.add_to_average(self.network)
            self._save_if_due()
            left = (time.monotonic() - started) * (config.epochs - progress.epoch) / 60
            log.info(
                "Epoch %d of %d: loss %.2f, decoder accuracy %.0f%%, about %.0f min to go",
                *(progress.epoch, config.epochs, loss, 100 * accuracy, left),
            )
        return progress.average

    def _epoch(self) -> tuple[float, float]:
        batches = self.examples.batches(self.progress.epoch)
        steps = math.ceil(len(batches) / self.processes)
        figures = []
        while (step := self.progress.step) < steps:
            # A process with no batch left repeats one, since all must take each step.
            batch = batches[(step * self.processes + self.rank) % len(batches)]
            done = (self.progress.epoch + (step + 0.5) / steps) / self.config.epochs
            figures.append(self._step(batch, done))
            self.progress.step += 1
            if step + 1 < steps and self._save_if_due():
                log.info("Epoch %d: step %d of %d", self.progress.epoch + 1, step + 1, steps)
        loss, accuracy = torch.stack(figures).nanmean(0).tolist()
        if not math.isfinite(loss):
            raise InputError(f"{self.path.parent}: training diverged; lower the learning_rate")
        return loss, accuracy

    def _step(self, batch: Sequence[Example], done: float) -> torch.Tensor:
        """Learn from one batch, and return its loss and the decoder's accuracy."""
        config, progress = self.config, self.progress
        random = np.random.default_rng([config.seed, progress.epoch, progress.step, self.rank])
        torch.manual_seed(random.integers(1 << 32))
        rising = done / config.warmup if config.warmup else 1.0
        for group in self.optimiser.param_groups:
            group["lr"] = config.learning_rate * min(rising, (1 - done) / (1 - config.warmup))
        tensors, spans = self.examples.tensors(batch, self.vocabulary, random)
        speech, lengths, tokens, counts = tensors
        # The lengths stay on the CPU, since ESPnet would wait for the GPU to read each one.
        speech, tokens, spans = (
            t.to(self.device, non_blocking=True) for t in (speech, tokens, spans)
        )
        with torch.autocast(self.device.type, self.half, enabled=self.is_mixed):
            loss, figures, _ = self.forward(speech, lengths, tokens, counts)
        if config.guide and progress.cuts:
            shares = spans / speech.shape[1]
            loss = loss + config.guide * guidance_loss(self.network, shares)
        self.optimiser.zero_grad()
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(self.optimiser)
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), GRADIENT_NORM)
        if norm.isfinite():
            self.scaler.step(self.optimiser)
        self.scaler.update()
        return torch.cat([loss.detach().float(), figures["acc"].float()])

    def _save_if_due(self) -> bool:
        if self.rank or time.monotonic() - self.saved_at < CHECKPOINT_SECONDS:
            return False
        checkpoints.save(self.path, self.network, self.optimiser, self.progress)
        self.saved_at = time.monotonic()
        return True
