"""An ESPnet model's tokens: characters, SentencePiece subwords or whole words."""

import io
from collections.abc import Sequence

from asrconf.errors import extra

with extra("research"):
    import sentencepiece

KINDS = ("char", "bpe", "word")
SPACE, WORD_START = "<space>", "\u2581"


class Vocabulary:
    """Ids are places in `tokens`, which are not SentencePiece's own ids."""

    def __init__(self, kind: str, tokens: Sequence[str], subwords: bytes | None = None) -> None:
        self.kind, self.tokens, self.subwords = kind, list(tokens), subwords
        self._ids = {token: index for index, token in enumerate(tokens)}
        self._splitter = subwords and sentencepiece.SentencePieceProcessor(model_proto=subwords)
        letters = "".join(token for token in tokens if not token.startswith("<"))
        # A vocabulary in capitals may still hold a few marks such as "[noise]".
        self._capitals = sum(map(str.isupper, letters)) > sum(map(str.islower, letters))

    @classmethod
    def learn(cls, kind: str, lines: Sequence[str], size: int) -> "Vocabulary":
        subwords = None
        if kind == "bpe":
            written = io.BytesIO()
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(lines),
                model_writer=written,
                vocab_size=max(size, len(set("".join(lines))) + 4),
                character_coverage=1.0,
                hard_vocab_limit=False,
                minloglevel=2,
            )
            subwords = written.getvalue()
            splitter = sentencepiece.SentencePieceProcessor(model_proto=subwords)
            units = {splitter.id_to_piece(index) for index in range(3, len(splitter))}
        elif kind == "char":
            units = {SPACE, *"".join(lines)} - {" "}
        else:
            units = {word for line in lines for word in line.split()}
        return cls(kind, ["<blank>", "<unk>", *sorted(units), "<sos/eos>"], subwords)

    def unlisted_subwords(self) -> list[str]:
        """The SentencePiece model's pieces that are not among the tokens. A right one has none."""
        if not self._splitter:
            return []
        pieces = map(self._splitter.id_to_piece, range(len(self._splitter)))
        return [each for each in pieces if each not in self._ids and not each.startswith("<")]

    def spell(self, words: Sequence[Sequence[str]]) -> list[list[int]]:
        """The ids of each word's spoken tokens; none for a word that the vocabulary lacks."""
        spellings = []
        for word in words:
            units = [unit for token in word for unit in self._units(token)]
            known = all(unit in self._ids for unit in units)
            spellings.append([self._ids[unit] for unit in units] if known else [])
        last = next((spelling for spelling in reversed(spellings) if spelling), [])
        if last and self.tokens[last[-1]] == SPACE:
            last.pop()
        return spellings

    def _units(self, token: str) -> list[str]:
        token = token.upper() if self._capitals else token
        if self._splitter:
            return self._splitter.encode(token, out_type=str)
        if self.kind == "word":
            return [token]
        return [*token, SPACE] if SPACE in self._ids else [*token]

    def text(self, ids: Sequence[int]) -> str:
        units = [" " if self.tokens[index] == SPACE else self.tokens[index] for index in ids]
        spoken = [unit for unit in units if not (unit.startswith("<") and unit.endswith(">"))]
        return (" " if self.kind == "word" else "").join(spoken).replace(WORD_START, " ").lower()
