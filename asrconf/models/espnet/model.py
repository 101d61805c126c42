"""ESPnet speech transformers: those of `asrconf train`, users' own, and the model zoo's."""

import functools
import itertools
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.audio import RATE
from asrconf.io.files import read_yaml
from asrconf.models import card, ctc, espnet_files
from asrconf.models.autoregressive import Autoregressive
from asrconf.models.base import Encoded, Trace
from asrconf.models.espnet import network as espnet_network
from asrconf.models.espnet.vocabulary import Vocabulary
from asrconf.models.pytorch.base import TorchModel, to_array
from asrconf.transcript import Span, Word

# Of a folder that `asrconf train` wrote.
VERSION = 1
# The subsampling convolutions need this much.
SHORTEST_SAMPLES = RATE // 4


class ESPnet(TorchModel[np.ndarray], Autoregressive[np.ndarray]):
    def __init__(self, name: str, folder: Path, device: str, float32: bool) -> None:
        super().__init__(name, folder, device, float32)
        place, self._weights = espnet_files.find(Path(name) if Path(name).is_file() else folder)
        config = read_yaml(place)
        if config.get("asrconf_version", VERSION) > VERSION:
            raise InputError(f"{place}: has a newer format version; upgrade asrconf")
        espnet_network.refuse_unsupported(config, str(place))
        self.vocabulary = _vocabulary(config, place)
        network = espnet_network.build(config | {"token_list": self.vocabulary.tokens}, str(place))
        load_strictly(network, self._weights)
        self.network = network.eval().requires_grad_(False).to(self.device)
        self.ctc_weight = network.ctc_weight
        self.languages = frozenset(config.get("languages") or ()) or card.languages(folder)
        self._peak = config.get("speech_volume_normalize")

    @classmethod
    def check_download(cls, folder: Path) -> None:
        place = folder / espnet_files.packed_names(folder)[0]
        espnet_network.refuse_unsupported(read_yaml(place), str(place))

    @property
    def weight_files(self) -> list[Path]:
        return [self._weights]

    @property
    def decoding(self) -> object:
        return self.ctc_weight

    def encoder_states(self, clips: Sequence[np.ndarray]) -> list[Tensor]:
        if self._peak:
            clips = [each * (self._peak / (np.abs(each).max(initial=0) or 1)) for each in clips]
        return [encode(self.network, samples) for samples in clips]

    def generate(self, batch: Sequence[Encoded]) -> list[tuple[Word, ...]]:
        transcripts = []
        for encoded in batch:
            states = self.tensor(encoded.states)
            ids, _ = espnet_network.search(self.network, states, self.ctc_weight or 0.0)
            trace = self.force(encoded, text.split(self._text(ids)))
            chances = np.exp(np.take_along_axis(trace.log_probs, trace.ids[:, None], 1))
            transcripts.append(
                tuple(
                    Word(word, confidence=float(chances[rows].mean()) if rows else None)
                    for word, rows in zip(trace.words, trace.rows, strict=True)
                )
            )
        return transcripts

    def force(self, encoded: Encoded, words: Sequence[str]) -> Trace:
        spellings = self.vocabulary.spell(encoded.spoken(words))
        ids = [index for spelling in spellings for index in spelling]
        owners = [word for word, spelling in enumerate(spellings) for _ in spelling]
        decode = self.on_arrays(functools.partial(self._decode, ids))
        return Trace(
            words=words,
            spans=word_spans(self.network, encoded, spellings),
            ids=np.array([*ids, self.network.eos]),
            owners=np.array([*owners, -1]),
            states=decode(encoded.states),
            head=self.on_arrays(self._head),
            encoded=encoded,
            source=encoded.states,
            decode=decode,
        )

    def _head(self, states: Tensor) -> Tensor:
        return self.network.decoder.output_layer(states).log_softmax(1)

    def _decode(self, ids: list[int], source: Tensor) -> Tensor:
        fed = torch.tensor([[self.network.sos, *ids]], device=self.device)
        (_, states), _ = self.network.decoder(
            source[None],
            fed.new_tensor([len(source)]),
            fed,
            fed.new_tensor([fed.shape[1]]),
            return_hs=True,
        )
        return states[0]

    def _text(self, ids: list[int]) -> str:
        return self.vocabulary.text(ids)

    def _spellings(self, alternative: str, ids: list[int]) -> list[list[int]]:
        return [spelling for spelling in self.vocabulary.spell([alternative.split()]) if spelling]


def encode(network: Any, samples: np.ndarray) -> Tensor:
    """Encode one clip. It goes alone, since ESPnet's encoder states change with padding."""
    padded = np.pad(samples, (0, max(0, SHORTEST_SAMPLES - len(samples))))
    speech = torch.from_numpy(padded)[None].to(next(network.parameters()).device)
    states, _ = network.encode(speech, torch.tensor([len(padded)], device=speech.device))
    return (states[0] if isinstance(states, tuple) else states)[0]  # a pair, with inner CTC layers


def word_spans(network: Any, encoded: Encoded, spellings: list[list[int]]) -> list[Span | None]:
    """Word times from the CTC branch's forced path, or evenly spread where it has no path."""
    ids = [index for spelling in spellings for index in spelling]
    frames = len(encoded.states)
    edges: np.ndarray = np.linspace(0, frames, len(ids) + 1)
    starts, ends = edges[:-1], edges[1:]
    if network.ctc and 0 < ctc.frames_needed(ids) <= frames:
        states = torch.as_tensor(encoded.states, device=next(network.parameters()).device)
        blank = network.blank_id
        path = ctc.force_align(to_array(network.ctc.log_softmax(states[None])[0]), ids, blank)
        starts = np.flatnonzero((path != blank) & (np.diff(path, prepend=blank) != 0))
        ends = np.flatnonzero((path != blank) & (np.diff(path, append=blank) != 0)) + 1
    step = encoded.seconds / frames
    return [
        (float(starts[first] * step), float(ends[last - 1] * step)) if last > first else None
        for first, last in itertools.pairwise(itertools.accumulate(map(len, spellings), initial=0))
    ]


def load_strictly(network: Any, path: Path) -> None:
    if path.suffix == ".safetensors":
        weights = safetensors.torch.load_file(path)
    else:
        try:
            weights = torch.load(path, map_location="cpu", weights_only=True)
        except pickle.UnpicklingError:
            raise InputError(
                f"{path}: is not a checkpoint of plain weights, and asrconf runs no code from one; "
                "if it is only a Git LFS pointer, run: git lfs pull"
            ) from None
        # ESPnet's checkpoint.pth and DeepSpeed's hold the weights beside the optimiser's state.
        weights = weights.get("model", weights.get("module", weights))
    # ESPnet renames older checkpoints' keys as it loads them, so they are compared after that.
    shapes = {key: value.shape for key, value in network.state_dict().items()}
    odd = [key for key in shapes if key in weights and weights[key].shape != shapes[key]]
    if odd := odd or sorted(itertools.chain(*network.load_state_dict(weights, strict=False))):
        raise InputError(
            f"{path}: is of another depth or kind than config.yaml says (it differs in {odd[0]}); "
            "put back the config that it was trained with"
        )


def _vocabulary(config: dict[str, Any], place: Path) -> Vocabulary:
    kind, tokens = config.get("token_type", "bpe"), config.get("token_list")
    if not tokens or (kind == "bpe" and not config.get("bpemodel")):
        raise InputError(f"{place}: has no {'bpemodel' if tokens else 'token_list'}")
    if isinstance(tokens, str):
        tokens = (
            espnet_files.named_file(tokens, place.parent).read_text(encoding="utf-8").splitlines()
        )
    subwords = espnet_files.named_file(config["bpemodel"], place.parent) if kind == "bpe" else None
    vocabulary = Vocabulary(kind, [*map(str, tokens)], subwords.read_bytes() if subwords else None)
    if odd := vocabulary.unlisted_subwords():
        raise InputError(f"{subwords}: is of another model, since {place} lacks its {odd[0]!r}")
    return vocabulary
