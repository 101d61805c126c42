"""One training run, and the folder that it leaves."""

import contextlib
import dataclasses
import datetime
import hashlib
import json
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import torch.distributed as dist
import yaml

from asrconf.errors import InputError
from asrconf.io.files import parse_json, read_text, write_whole
from asrconf.models import store
from asrconf.models.espnet import model as espnet
from asrconf.models.espnet import network as espnet_network
from asrconf.models.espnet.vocabulary import Vocabulary
from asrconf.models.pytorch import gpu
from asrconf.research.training import checkpoints
from asrconf.research.training.config import Config
from asrconf.research.training.examples import Examples, decode_all
from asrconf.research.training.loop import Trainer
from asrconf.transcript import Utterance, audio_track

# What a run writes in its folder. `work` is removed at the end.
OUTPUTS = ("training.json", "config.yaml", "subwords.model", "model.safetensors", "work")

log = logging.getLogger(__name__)


def train(
    utterances: Sequence[Utterance],
    config: Config,
    config_path: Path,
    folder: Path,
    device: str = "auto",
    restart: bool = False,
    allow_commands: bool = False,
) -> None:
    """Train into `folder`, going on from where an earlier run with these settings stopped."""
    # Find a wrong setting now, not after decoding the corpus.
    espnet_network.build(config.network() | {"token_list": ["a", "b"]}, str(config_path))
    work = folder / "work"
    with _processes(gpu.pick_device(device)) as (rank, place):
        if rank == 0:
            _claim(folder, config, utterances, restart)
            if (
                not (folder / "model.safetensors").exists()
                and not (work / "examples.json").exists()
            ):
                decode_all(utterances, work, config.longest_clip, allow_commands)
        if dist.is_initialized():
            dist.barrier()
        if (folder / "model.safetensors").exists():
            log.info("%s is already trained", folder)
            return
        examples = Examples(work, config)
        lines = [" ".join(example.words) for example in examples.all]
        vocabulary = Vocabulary.learn(config.tokens, lines, config.vocabulary_size)
        settings = config.network() | {"token_list": vocabulary.tokens}
        torch.manual_seed(config.seed)
        network = espnet_network.build(settings, str(config_path))
        # ESPnet multiplies these by the root of their width, which would drown the positions.
        table = network.decoder.embed[0].weight
        torch.nn.init.normal_(table, std=table.shape[1] ** -0.5)
        weights = Trainer(network, examples, vocabulary, place, work / "state.safetensors").run()
    if rank == 0:
        settings["asrconf_version"] = espnet.VERSION
        settings["languages"] = sorted({each.language for each in utterances if each.language})
        if vocabulary.subwords:
            settings["bpemodel"] = "subwords.model"
            write_whole(folder / "subwords.model", [vocabulary.subwords])
        write_whole(folder / "config.yaml", [yaml.safe_dump(settings, allow_unicode=True)])
        checkpoints.write_weights(folder / "model.safetensors", weights)
        shutil.rmtree(work)


@contextlib.contextmanager
def _processes(device: torch.device) -> Iterator[tuple[int, torch.device]]:
    """This process's rank and device; `torchrun` tells them through the environment."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield 0, device
        return
    if device.type == "cuda":
        torch.cuda.set_device(device := torch.device("cuda", int(os.environ["LOCAL_RANK"])))
    # The others wait while the first decodes the corpus.
    patience = datetime.timedelta(hours=12)
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=patience)
    if dist.get_rank():
        logging.getLogger("asrconf").setLevel(logging.WARNING)
    try:
        yield dist.get_rank(), device
    finally:
        dist.destroy_process_group()


def _claim(folder: Path, config: Config, utterances: Sequence[Utterance], restart: bool) -> None:
    """Make sure that all in the folder is of this very run."""
    data = hashlib.sha256()
    for each in utterances:
        data.update(repr((each.id, each.audio, each.start, each.end, each.text)).encode())
    settings = {"version": espnet.VERSION, **dataclasses.asdict(config), "data": data.hexdigest()}
    files = dict.fromkeys(audio_track(each.audio)[0] for each in utterances if each.audio)
    checksums = (store.checksum(Path(file)) for file in files if os.path.isfile(file))
    settings["audio"] = hashlib.sha256("".join(checksums).encode()).hexdigest()
    record = folder / "training.json"
    if not record.exists():
        if taken := [name for name in OUTPUTS if (folder / name).exists()]:
            raise InputError(f"{folder}: already holds {taken[0]}; choose another folder")
    # A record from an earlier release lacks the keys that were added since.
    elif (earlier := settings | parse_json(read_text(record), record)) != settings:
        if not restart:
            key = next((key for key in settings if earlier.get(key) != settings[key]), "version")
            raise InputError(
                f"{folder}: was trained with another {key} ({earlier.get(key)!s:.40}); "
                "choose another folder, or discard it with --restart"
            )
        shutil.rmtree(folder / "work", ignore_errors=True)
        for name in OUTPUTS[1:-1]:
            (folder / name).unlink(missing_ok=True)
    write_whole(record, [json.dumps(settings, indent=1)])
