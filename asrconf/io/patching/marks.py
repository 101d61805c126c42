"""What a file tells its reader about flagged words and gaps."""

from dataclasses import replace

from asrconf import text
from asrconf.transcript import Gap, Seconds, Utterance, Word

# Stands in a subtitle where words seem to be missing. It is not speech if the file is read again.
GAP = "(...)"


def open_gaps(utterance: Utterance) -> tuple[Gap, ...]:
    """The gaps to mark. What a person exported from the review page is written clean."""
    return () if "review" in utterance.extras else utterance.gaps


def with_gaps_as_words(utterance: Utterance) -> Utterance:
    """The utterance with a flagged word in each gap, for formats that can only underline."""
    if not (gaps := open_gaps(utterance)):
        return utterance
    words = [*(utterance.words or ())]
    for gap in sorted(gaps, key=lambda each: each.before)[::-1]:
        words.insert(gap.before, Word(GAP, gap.start, gap.end, flagged=True))
    return replace(utterance, words=tuple(words), gaps=())


def notes(utterance: Utterance) -> dict[int, tuple[str, ...]]:
    """Comments on the flags and gaps, by the index of the word that each belongs to."""
    words, gaps = utterance.words or (), open_gaps(utterance)
    if not words or not (gaps or any(word.flagged for word in words)):
        return {}
    hidden = text.placeholders([word.text for word in words])
    found: dict[int, tuple[str, ...]] = {
        index: (_on_word(word, utterance),)
        for index, word in enumerate(words)
        if word.flagged and not hidden[index]
    }
    # What is heard beside a placeholder may be the very words that it hides.
    for gap in (
        each for each in gaps if not any(hidden[max(each.before - 1, 0) : each.before + 1])
    ):
        index = min(gap.before, len(words) - 1)
        side = "before" if index == gap.before else "after"
        note = f'{_at(gap.start)}"{gap.heard}" seems to be missing {side} this word.'
        found[index] = (*found.get(index, ()), note)
    return found


def _on_word(word: Word, utterance: Utterance) -> str:
    note = f"{_at(utterance.start if word.start is None else word.start)}This word may be wrong"
    if word.confidence is not None and utterance.calibrated:
        note += f" ({word.confidence:.0%} likely to be right)"
    others = ", ".join(f'"{each}"' for each in word.alternatives if each)
    return f"{note}. It may be {others}." if others else f"{note}."


def _at(time: Seconds | None) -> str:
    if time is None:
        return ""
    minutes, seconds = divmod(int(max(time, 0)), 60)
    return f"At {minutes // 60}:{minutes % 60:02}:{seconds:02}: "
