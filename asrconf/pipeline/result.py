"""The list of utterances that the Python interface returns."""

import html

from asrconf import text
from asrconf.calibration.wer import Tally
from asrconf.transcript import Utterance, Word

MOST_SHOWN = 100


class Result(list[Utterance]):
    """A list of utterances, which shows its flags in a notebook."""

    @property
    def estimated_wer(self) -> float | None:
        """The WER to expect against a reference, as a fraction. None if it is not calibrated."""
        return Tally.of(self).wer

    def _repr_html_(self) -> str:
        tally = Tally.of(self)
        summary = f"Flagged {tally.flagged:,} of {tally.words:,} words."
        summary += "" if tally.wer is None else f" Estimated WER: {tally.wer:.1%}."
        summary += f" These are the first {MOST_SHOWN} utterances." * (len(self) > MOST_SHOWN)
        rows = "".join(
            f'<tr><td>{html.escape(each.id)}</td><td dir="auto" style="text-align: start">'
            f"{_line(each)}</td></tr>"
            for each in self[:MOST_SHOWN]
        )
        # The classes keep Jupyter from taking "$5 or $6" for mathematics.
        table = f'<table class="tex2jax_ignore mathjax_ignore">{rows}</table>'
        return f"{table}<p>{summary}</p>"


class Fixed(Result):
    """What `fix` and `retime` return. `write` leaves its flags out of subtitles and documents."""


def _line(utterance: Utterance) -> str:
    words = utterance.words or ()
    spaces = text.separators([word.text for word in words])
    parts = [space + _marked(word) for space, word in zip(spaces, words, strict=True)]
    for gap in reversed(utterance.gaps):
        parts.insert(gap.before, f" <mark><i>[missing: {html.escape(gap.heard)}]</i></mark> ")
    return "".join(parts)


def _marked(word: Word) -> str:
    if not word.flagged or word.confidence is None:
        return html.escape(word.text)
    title = html.escape(", ".join(word.alternatives))
    return f'<mark title="{title}">{html.escape(word.text)}<sub> {word.confidence:.0%}</sub></mark>'
