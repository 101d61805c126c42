"""Whisper, of any size, as a scorer and a generator."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import tokenizers
import torch
from torch import Tensor

from asrconf import text
from asrconf.errors import InputError
from asrconf.io.audio import RATE
from asrconf.models import hub
from asrconf.models.autoregressive import Autoregressive, rows_and_owners
from asrconf.models.base import Encoded, Trace
from asrconf.models.pytorch.base import TorchModel, read_weights, to_array
from asrconf.models.whisper.network import FRAME_SAMPLES, KeysValues, Memory, Network
from asrconf.text.restyling import restyle
from asrconf.transcript import Span, Word

FRAME_SECONDS = FRAME_SAMPLES / RATE
# Scripts that Whisper spells byte by byte need this many; English needs about five.
TOKENS_PER_SECOND = 35
LOOP_TOKENS = 24
# The large models hear nothing in some clips unless they get all 30 s of their window.
MOST_SHORT_WINDOW_LAYERS = 24
UNSPACED_LANGUAGES = {"zh", "yue", "ja", "th", "lo", "my", "km", "bo"}


class Whisper(TorchModel[np.ndarray], Autoregressive[np.ndarray]):
    def __init__(self, name: str, folder: Path, device: str, float32: bool) -> None:
        super().__init__(name, folder, device, float32)
        config = hub.read_settings(folder / "config.json")
        settings = config | hub.read_settings(folder / "generation_config.json")
        self.network = Network(config, read_weights(folder)).to(self.device)
        self.full_window = config["encoder_layers"] > MOST_SHORT_WINDOW_LAYERS
        self.quantise(self.network)
        self.tokenizer = _tokenizer(folder)
        self.end = self._special("endoftext")
        self.language_ids = {
            token.strip("<|>"): index for token, index in settings.get("lang_to_id", {}).items()
        }
        if not self.language_ids and config["vocab_size"] > 51_864:  # the English-only size
            marks = range(self._special("startoftranscript") + 1, self._special("translate"))
            self.language_ids = {str(self.tokenizer.id_to_token(i)).strip("<|>"): i for i in marks}
        self.languages = frozenset(self.language_ids or ["en"])
        self.default_language = _language_code(settings.get("language"))
        self.suppressed = [i for i in settings.get("suppress_tokens") or () if i < self.end]
        layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
        upper_half = [(d, h) for d in range(layers // 2, layers) for h in range(heads)]
        listed = [(d, h) for d, h in settings.get("alignment_heads") or () if d < layers]
        self.timing_heads = listed or upper_half

    def encoder_states(self, clips: Sequence[np.ndarray]) -> list[Tensor]:
        return self.network.encoder([*map(self.tensor, clips)], self.full_window)

    def detect_language(self, encoded: Encoded) -> dict[str, float]:
        if not self.language_ids:
            return {}
        if self.default_language in self.language_ids:
            return {self.default_language: 1.0}
        start = self.tensor([[self._special("startoftranscript")]])
        states, _, _ = self.network.decoder(start, [self._memory(encoded)])
        table = self.network.decoder.embed_tokens.weight[list(self.language_ids.values())]
        return dict(zip(self.language_ids, (table @ states[0][0]).softmax(0).tolist(), strict=True))

    def generate(self, batch: Sequence[Encoded]) -> list[tuple[Word, ...]]:
        tokens: list[list[int]] = [[] for _ in batch]
        probabilities: list[list[float]] = [[] for _ in batch]
        ids = self.tensor([self._prompt(encoded.language) for encoded in batch])
        room = self.network.decoder.positions - ids.shape[1]
        active = list(range(len(batch)))
        past: list[KeysValues] = []
        while active:
            memories = [self._memory(batch[clip]) for clip in active]
            states, past, _ = self.network.decoder(ids, memories, past)
            logits = self.network.decoder.logits(torch.stack([each[-1] for each in states]))[
                :, : self.end + 1
            ]
            logits[:, self.suppressed] = -torch.inf
            top, ids = logits.softmax(1).max(1, keepdim=True)
            going = []
            for row, clip in enumerate(active):
                if (token := int(ids[row])) == self.end:
                    continue
                tokens[clip].append(token)
                probabilities[clip].append(float(top[row]))
                if repeats := _repeats(tokens[clip]):
                    del tokens[clip][-repeats:]
                elif len(tokens[clip]) < min(room, TOKENS_PER_SECOND * (batch[clip].seconds + 1)):
                    going.append(row)
            if len(going) < len(active):
                active, ids = [active[row] for row in going], ids[going]
                past = [(keys[going], values[going]) for keys, values in past]
        return [self._words(*clip) for clip in zip(tokens, probabilities, strict=True)]

    def force(self, encoded: Encoded, words: Sequence[str]) -> Trace:
        return self.force_batch([(encoded, words)])[0]

    def force_batch(self, batch: Sequence[tuple[Encoded, Sequence[str]]]) -> list[Trace]:
        """Force all in one pass: for a few tokens, reading the weights is the main cost."""
        spelled = [self._spell(encoded, words) for encoded, words in batch]
        passes = self._decode([(e, ids) for (e, _), (ids, _) in zip(batch, spelled, strict=True)])
        traces = [
            self._trace(*given, *tokens, *decoded)
            for given, tokens, decoded in zip(batch, spelled, passes, strict=True)
        ]
        table = self._head(self.tensor(np.concatenate([trace.states for trace in traces])))
        for trace, part in zip(traces, table.split([len(t.ids) for t in traces]), strict=True):
            trace.log_probs = to_array(part)
        return traces

    def _spell(self, encoded: Encoded, words: Sequence[str]) -> tuple[list[int], list[list[int]]]:
        """The ids to force, and the places among them of each word's."""
        decoded = encoded.decoded_texts
        line, places = text.join(restyle(words, decoded, encoded.match(words), encoded.language))
        lead = " " if encoded.language not in UNSPACED_LANGUAGES and line else ""
        cores = [
            text.core(lead + line, start + len(lead), end + len(lead)) for start, end in places
        ]
        tokenized = self.tokenizer.encode(lead + line, add_special_tokens=False)
        return [*tokenized.ids, self.end], text.overlapping(cores, tokenized.offsets)

    def _trace(
        self,
        encoded: Encoded,
        words: Sequence[str],
        ids: list[int],
        owned: list[list[int]],
        states: Tensor,
        attention: Tensor,
    ) -> Trace:
        edges = _token_edges(attention) * FRAME_SECONDS
        spans: list[Span | None] = [
            (float(edges[rows[0]]), float(edges[rows[-1] + 1])) if rows else None for rows in owned
        ]
        rows, owners = np.array(rows_and_owners(owned, len(ids))).T

        def decode(source: np.ndarray) -> np.ndarray:
            padded = np.concatenate([source, encoded.states[len(source) :]])
            ((again, _),) = self._decode([(replace(encoded, states=padded, memo=None), ids)])
            return to_array(again)[rows]

        return Trace(
            words=words,
            spans=spans,
            ids=np.array(ids)[rows],
            owners=owners,
            states=to_array(states)[rows],
            head=self.on_arrays(self._head),
            encoded=encoded,
            source=encoded.states[: attention.shape[2]],
            decode=decode,
        )

    def _text(self, ids: list[int]) -> str:
        return self.tokenizer.decode(ids)

    def _spellings(self, alternative: str, ids: list[int]) -> list[list[int]]:
        lead = " " if self._text(ids[:1]).startswith(" ") else ""
        return [
            self.tokenizer.encode(lead + spelling, add_special_tokens=False).ids
            for spelling in {alternative, alternative.capitalize()}
        ]

    def _decode(self, batch: Sequence[tuple[Encoded, list[int]]]) -> list[tuple[Tensor, Tensor]]:
        """The state that predicts each token, and its attention to the clip's frames."""
        first = len(self._prompt(batch[0][0].language)) - 1
        room = self.network.decoder.positions - first - 1
        # Text too long for the decoder's positions goes through in parts.
        parts = [
            (clip, self.tensor(self._prompt(encoded.language) + ids[start : start + room][:-1]))
            for clip, (encoded, ids) in enumerate(batch)
            for start in range(0, len(ids), room)
        ]
        memories = [self._memory(batch[clip][0]) for clip, _ in parts]
        top, _, queries = self.network.decoder([fed for _, fed in parts], memories)
        states: list[list[Tensor]] = [[] for _ in batch]
        attention: list[list[Tensor]] = [[] for _ in batch]
        for row, ((clip, _), memory) in enumerate(zip(parts, memories, strict=True)):
            frames = max(1, int(batch[clip][0].seconds / FRAME_SECONDS))
            products = torch.stack(
                [
                    queries[d][row][0, h, first:] @ memory.layers[d][0][0, h, :frames].T
                    for d, h in self.timing_heads
                ]
            )
            states[clip].append(top[row][first:])
            attention[clip].append((products / queries[0][0].shape[-1] ** 0.5).softmax(2))
        return [(torch.cat(s), torch.cat(a, 1)) for s, a in zip(states, attention, strict=True)]

    def _head(self, states: Tensor) -> Tensor:
        return self.network.decoder.logits(states)[:, : self.end + 1].log_softmax(1)

    def _memory(self, encoded: Encoded) -> Memory:
        if encoded.memo is None:
            states = self.tensor(encoded.states)
            encoded.memo = self.network.decoder.remember(states, self.network.encoder.bias(states))
        return encoded.memo

    def _words(self, tokens: list[int], probabilities: list[float]) -> tuple[Word, ...]:
        """Words with their mean token probability, which is what Whisper programs report."""
        line = self.tokenizer.decode(tokens)
        # A token that ends inside a character decodes to a stand-in for that character.
        prefixes = [self.tokenizer.decode(tokens[:count]) for count in range(len(tokens) + 1)]
        offsets = [
            (len(before.rstrip("\ufffd")), len(after))
            for before, after in zip(prefixes, prefixes[1:], strict=False)
        ]
        units = text.locate(line)
        cores = [text.core(line, *unit) for unit in units]
        return tuple(
            Word(line[slice(*unit)], confidence=_mean([probabilities[row] for row in rows]))
            for unit, rows in zip(units, text.overlapping(cores, offsets), strict=True)
        )

    def _prompt(self, language: str) -> list[int]:
        task = []
        if self.language_ids:
            task = [self.language_ids[language], self._special("transcribe")]
        return [self._special("startoftranscript"), *task, self._special("notimestamps")]

    def _special(self, name: str) -> int:
        if (index := self.tokenizer.token_to_id(f"<|{name}|>")) is None:
            raise InputError(f"{self.name}: its tokenizer lacks <|{name}|>")
        return index


def _tokenizer(folder: Path) -> tokenizers.Tokenizer:
    if (folder / "tokenizer.json").is_file():
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
    else:
        from transformers import AutoTokenizer  # slow to import, and few models need it

        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
    tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a transcript is text
    # A fine-tune may have saved these from its training.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    if tokenizer.get_vocab_size(with_added_tokens=False) < 256:  # it must know every byte
        raise InputError(f"{folder}: has no vocabulary; it needs a tokenizer.json")
    return tokenizer


def _language_code(name: str | None) -> str:
    """The code for the "de", "<|de|>" or "german" that a fine-tune's settings may hold."""
    name = (name or "").strip("<|>").lower()
    if len(name) <= 3:
        return name
    from transformers.models.whisper.tokenization_whisper import TO_LANGUAGE_CODE  # slow

    return TO_LANGUAGE_CODE.get(name, "")


def _mean(values: list[float]) -> float | None:
    return sum(values) / len(values) if values else None


def _repeats(tokens: list[int]) -> int:
    """If decoding is stuck in a loop, the number of tokens after its first round."""
    for period in range(1, len(tokens) // 3 + 1):
        length = period * max(3, -(-LOOP_TOKENS // period))
        if length <= len(tokens) and tokens[-length:-period] == tokens[period - length :]:
            return length - period
    return 0


def _token_edges(attention: Tensor) -> np.ndarray:
    """The frame at which each token starts, by time warping over [heads, tokens, frames]."""
    spread = attention.std(1, keepdim=True, correction=0) + 1e-9
    gain = ((attention - attention.mean(1, keepdim=True)) / spread).mean(0).double().cpu().numpy()
    totals = np.pad(gain.cumsum(1), ((0, 0), (1, 0)))
    # best[f] is the gain of the tokens so far if the next one starts at frame f.
    best = np.zeros(totals.shape[1])
    starts = []
    for total in totals:
        starts.append(best - total)
        best = np.maximum.accumulate(starts[-1]) + total
    edges = [len(best) - 1]
    for start in reversed(starts):
        edges.append(int(start[: edges[-1] + 1].argmax()))
    return np.array(edges[::-1])
