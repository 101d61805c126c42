"""Subtitles that show each spoken word several times: roll-up captions and moving highlights."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from asrconf import text
from asrconf.io.formats.subtitles import cues
from asrconf.io.formats.subtitles.caption import Caption, joined
from asrconf.io.patching.excerpts import Excerpt
from asrconf.io.patching.layout import Time
from asrconf.transcript import Seconds

# A cue that starts later than this after the last one ended does not carry its text on.
CARRIED_OVER: Seconds = 1.0
ROLLED_LINES = 4


def merge_highlights(captions: Sequence[Caption]) -> Sequence[Caption]:
    """One cue for each line that is shown again and again, with one word after another marked."""
    runs: list[list[Caption]] = []
    line, marked, advances = None, -1, 0
    for caption in captions:
        body = caption.body.text
        tag = re.search(r"<(?:[ubi]|font|c)\b", body)
        place = len(_untagged(body[: tag.start()])) if tag else caption.highlight
        is_same = line == (line := _untagged(body).split())
        if is_same and (place is None or place > marked) and _follows(runs[-1][-1], caption):
            advances += place is not None and marked >= 0
            runs[-1].append(caption)
        else:
            runs.append([caption])
            marked = -1
        marked = marked if place is None else place
    if 4 * advances <= len(captions):
        return captions
    return [
        _rewritten(replace(joined(*run), end=run[-1].end), run[0].body.sub(cues.TAG))
        for run in runs
    ]


def unroll(captions: Sequence[Caption]) -> Sequence[Caption]:
    """Roll-up captions without the lines that each carries on from the one before."""
    bodies = (_untagged(caption.body.text).split("\n") for caption in captions)
    lines = [[words for line in body if (words := line.split())] for body in bodies]
    repeated = [0] + [
        _overlap(*texts) if _follows(*pair) else 0
        for texts, pair in zip(itertools.pairwise(lines), itertools.pairwise(captions), strict=True)
    ]
    rolling = [
        count < sum(map(len, own)) for count, own in zip(repeated, lines, strict=False) if count
    ]
    # People repeat themselves too, but not in most cues.
    if len(rolling) < 2 or not any(rolling) or 2 * len(rolling) < sum(map(bool, lines)) - 1:
        return captions
    return _unrolled(captions, repeated)


def _unrolled(captions: Sequence[Caption], repeated: Sequence[int]) -> list[Caption]:
    """The cues less their first `repeated` words, which become echoes of the earlier cues."""
    found: list[tuple[Caption, list[tuple[int, Excerpt]], list[Time]]] = []
    owners: list[tuple[int, int]] = []  # of the last cue's words: a cue of `found`, and an index
    for caption, count in zip(captions, repeated, strict=True):
        body = caption.body.sub(cues.TAG)
        words = [*re.finditer(r"\S+", body.text)]
        owners = owners[len(owners) - count :]
        for number, group in itertools.groupby(zip(owners, words, strict=False), lambda x: x[0][0]):
            run = [*group]
            found[number][1].append((run[0][0][1], body.cut(run[0][1].start(), run[-1][1].end())))
        if new := words[count:]:
            sizes = [len(text.split(cues.unescape(word[0]))) for word in new[:-1]]
            owners += [(len(found), index) for index in itertools.accumulate(sizes, initial=0)]
        if new or not found:
            own = body.cut(new[0].start(), new[-1].end()) if new else Excerpt()
            found.append((_rewritten(caption, own), [*caption.places.echoes], []))
        found[-1][2].extend(caption.places.times)
    return [
        replace(cue, places=replace(cue.places, blocks=(), echoes=echoes, times=times))
        for cue, echoes, times in found
    ]


def _untagged(body: str) -> str:
    return re.sub(cues.TAG, "", body)


def _follows(previous: Caption, caption: Caption) -> bool:
    return caption.start - (previous.end or previous.start) < CARRIED_OVER


def _overlap(previous: list[list[str]], current: list[list[str]]) -> int:
    """How many of a cue's first words are the last lines of the cue before."""
    words = [word for line in current for word in line]
    tails = (previous[-count:] for count in range(1, min(len(previous), ROLLED_LINES) + 1))
    flat = ([word for line in tail for word in line] for tail in tails)
    counts = [len(tail) for tail in flat if words[: len(tail)] == tail]
    # Where a line was really said twice, the reading that leaves something new is right.
    return max((count for count in counts if count < len(words)), default=max(counts, default=0))


def _rewritten(caption: Caption, body: Excerpt) -> Caption:
    """The cue with another text, and without its number, which would now skip."""
    return replace(caption, body=body, layout={**caption.layout, "name": ""})
