"""The edits that make a file say what a transcript says."""

import html
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from asrconf import text
from asrconf.io.patching import marks, origins, wording
from asrconf.io.patching.excerpts import Edit, Excerpt, Place, UnpatchableError, apply, in_order
from asrconf.io.patching.layout import Entry, Layout
from asrconf.io.patching.retiming import retimed
from asrconf.transcript import Seconds, Utterance

_TAG = re.compile(r"<[^<>]{1,90}>|\{\\[^{}]{0,80}\}")
_OPENING_TAG = re.compile(r"<((?:\w+:)?(?:[ibu]|font|span))\b[^<>]*>\Z")


def edits(layout: Layout, utterances: Sequence[Utterance], comments: bool = False) -> list[Edit]:
    """The edits of a layout's text, in order. With `comments`, flags and gaps become notes."""
    return _Comparison(layout, comments).edits(utterances)


class _Comparison:
    def __init__(self, layout: Layout, comments: bool) -> None:
        self.layout, self.syntax, self.text = layout, layout.syntax, layout.text()
        self.comments = comments
        # For each old name, the one that the patched file gives its lines at this point.
        self.speakers: dict[str | None, str | None] = {}
        # The entry after which a new turn is named.
        self.model = next(
            (x for x in layout.entries if x.names and x.blocks and x.speech.text), None
        )
        self.listed = {name for name, _ in layout.roster}  # and not renamed
        self.unlisted: dict[str, None] = {}
        self.now: Seconds | None = None  # the last start that is known
        self.shift = 0  # of the cues' numbers, after those that came and went

    def edits(self, utterances: Sequence[Utterance]) -> list[Edit]:
        groups = self._groups(utterances)
        found = [*self._roster(groups)]
        said: dict[int, str] = {}
        for entry, group in zip(self.layout.entries, groups, strict=True):
            own = [each for each in group if not self._is_emptied(entry, each)]
            # An LRC file gives a chorus once, for all the times that it is sung.
            key = entry.speech.pieces[0].start if entry.speech.text else -1
            line, is_repeat = own[0].text if own else "", key in said and key >= 0
            if said.setdefault(key, line) != line and is_repeat:
                raise UnpatchableError("it holds a line once whose repeats now differ")
            if not own:
                found += self._removed(entry)
            elif is_repeat:
                found += retimed(entry, own[0], self.syntax.has_cues)
            else:
                found += self._changed(entry, own[0])
            found += [self._copied(entry, each) for each in own[1:]]
        if agents := self.layout.agents:
            found += map(agents.declare, self.unlisted)
        return self._without_empty_tags(found)

    def _groups(self, utterances: Sequence[Utterance]) -> list[list[Utterance]]:
        """The utterances that stand for each entry. A new one joins the entry before it."""
        groups: list[list[Utterance]] = [[] for _ in self.layout.entries]
        indexes = [origins.index_of(each) for each in utterances]
        last = next((index for index in indexes if index is not None), 0)
        for each, index in zip(utterances, indexes, strict=True):
            if not 0 <= (last := last if index is None else index) < len(groups):
                raise UnpatchableError(f"it has no line for {each.id}")
            groups[last].append(each)
        return groups

    def _roster(self, groups: Sequence[Sequence[Utterance]]) -> Iterator[Edit]:
        """Rename the speakers whose lines all have one new name, where the file lists them."""
        names: dict[str | None, set[str | None]] = {}
        for entry, group in zip(self.layout.entries, groups, strict=True):
            names.setdefault(entry.utterance.speaker, set()).update(u.speaker for u in group[:1])
        for old, place in self.layout.roster:
            if len(new := names.get(old, set())) == 1 and (name := next(iter(new))):
                self.speakers[old] = name
                self.listed -= {old} - {name}
                yield from self._named(place, name) if name != old else ()

    def _is_emptied(self, entry: Entry, new: Utterance) -> bool:
        """Whether corrections left at most punctuation in a cue or a line that can go."""
        if entry.stays_if_empty or _spellings(new) == _spellings(entry.utterance):
            return False
        left = "".join(token.text for token in self._tokens(entry, new))
        return not regex.search(r"\P{P}", re.sub(r"</?[ibu]>", "", left))

    def _removed(self, entry: Entry) -> list[Edit]:
        if entry.above_translation:
            return [*self._renumbered(entry), Edit(*entry.above_translation, "")]
        if not entry.blocks and entry.echoes:
            raise UnpatchableError("a cue was left out that shares its lines with others")
        if not entry.blocks:
            return self._reworded(entry, replace(entry.utterance, words=(), gaps=()))
        self.shift -= len(entry.numbers)
        if entry.names:  # the lines that went by this name now need it themselves
            self.speakers[entry.utterance.speaker] = None
        breaks = self.syntax.joint.count("\n")
        joint = re.compile(rf"(?:[ \t]*\n){{0,{breaks}}}")
        ends = [found.end() for _, end in entry.blocks if (found := joint.match(self.text, end))]
        starts = [start for start, _ in entry.blocks]
        # Of the blank lines above and below a paragraph, one goes with it.
        if not self.syntax.has_cues and self.text.endswith("\n\n", 0, starts[0]):
            starts[0] -= self.text[ends[0] : ends[0] + 1] in ("\n", "")
        return [Edit(start, end, "") for start, end in zip(starts, ends, strict=True)]

    def _copied(self, entry: Entry, new: Utterance) -> Edit:
        """A new cue, row or line below an entry, in the same style."""
        moves_on = len(entry.blocks) > 1 and len({time.seconds for time in entry.times}) > 2
        if not entry.blocks or moves_on:  # as a highlight does, from cue to cue
            raise UnpatchableError("a cue was added beside one that shares its lines")
        self.shift += len(entry.numbers)
        changes = [*self._changed(entry, new), *(Edit(*each, "") for each in entry.ids)]
        changes += retimed(entry, new, is_cue=True)  # no copy starts when its model does
        changes = self._without_empty_tags(changes)
        joint = self.syntax.joint + "\n" * self._stands_apart(entry)
        copy = "".join(joint + self._copy(block, changes) for block in entry.blocks)
        last = max(end for _, end in entry.blocks)
        return Edit(last, last, copy)

    def _copy(self, place: Place, changes: Sequence[Edit]) -> str:
        """A stretch of the text, with those of the changes that lie in it."""
        start, end = place
        inside = [each for each in changes if start <= each.start and each.end <= end]
        moved = [replace(e, start=e.start - start, end=e.end - start) for e in inside]
        return apply(self.text[start:end], moved)

    def _changed(self, entry: Entry, new: Utterance) -> list[Edit]:
        self.now = self.now if new.start is None else new.start
        return [
            *self._renumbered(entry),
            *self._renamed(entry, new),
            *self._reworded(entry, new),
            *retimed(entry, new, self.syntax.has_cues),
        ]

    def _renumbered(self, entry: Entry) -> list[Edit]:
        numbers = entry.numbers if self.shift else ()
        return [Edit(a, b, str(int(self.text[a:b]) + self.shift)) for a, b in numbers]

    def _renamed(self, entry: Entry, new: Utterance) -> list[Edit]:
        old, name = entry.utterance.speaker, new.speaker
        given = old if entry.names else self.speakers.get(old, old)
        if entry.names or self.syntax.names_carry_on:
            self.speakers[old] = name
        if not name or name == given:
            return []
        if entry.names:
            return [edit for place in entry.names for edit in self._named(place, name)]
        if agents := self.layout.agents:
            self.unlisted |= {} if name in self.listed else {name: None}
            return [agents.assign(entry, name, name in self.listed)]
        start = min((piece.start for piece in entry.speech.pieces if not piece.spell), default=None)
        label = self._label(entry, new, name)
        return [] if start is None else [Edit(start, start, label, leads=True, hides=True)]

    def _label(self, entry: Entry, new: Utterance, name: str) -> str:
        """What opens a new turn: a copy of what opens another, or else the format's own label."""
        model = self.model
        if not model or self.syntax.has_cues or entry.times:
            name = " ".join(name.split())
            return self.syntax.label(name) if self.syntax.label else self.syntax.escape(f"{name}: ")
        changes = [edit for place in model.names for edit in self._named(place, name)]
        changes += retimed(model, replace(new, start=self.now), is_cue=True)
        blank = "\n" if self._stands_apart(model) and not self._stands_apart(entry) else ""
        return blank + self._copy((model.blocks[0][0], model.speech.pieces[0].start), changes)

    def _stands_apart(self, entry: Entry) -> bool:
        """Whether a line of text has a blank line above it. The first goes by the next like it."""
        first, others = self.layout.entries[0], itertools.islice(self.layout.entries, 1, None)
        if entry is first:
            entry = next((x for x in others if bool(x.names) == bool(first.names)), first)
        start = entry.blocks[0][0] if entry.blocks and not self.syntax.has_cues else 0
        return self.text.endswith("\n\n", 0, start)

    def _named(self, place: Excerpt, name: str) -> list[Edit]:
        # People rename speakers to hide who they are.
        edit = Edit(0, len(place.text), " ".join(name.split()), hides=True)
        return place.trace([edit], self.syntax.escape)

    def _reworded(self, entry: Entry, new: Utterance) -> list[Edit]:
        rows = _rows(new) if self.syntax.line_break and not entry.echoes else None
        is_same = _spellings(new) == _spellings(entry.utterance) and not self._notes(new)
        if is_same and (rows is None or rows == _rows_of(entry.utterance)):
            return []
        tokens, old = self._tokens(entry, new), text.split(entry.speech.text)
        tokens = tokens if rows is None else wording.in_rows(tokens, rows)
        found = entry.speech.trace(wording.edits(entry.speech, tokens), self.syntax.spell)
        for first, echo in entry.echoes:
            own = wording.echoed(old, tokens, first, len(text.split(echo.text)))
            found += echo.trace(wording.edits(echo, own), self.syntax.spell)
        return [*map(self._marked, found)]

    def _notes(self, new: Utterance) -> dict[int, tuple[str, ...]]:
        return marks.notes(new) if self.comments or self.syntax.mark else {}

    def _tokens(self, entry: Entry, new: Utterance) -> list[wording.Token]:
        """The words to write, without the tags that the file has around them already."""
        words, notes = _spellings(new), self._notes(new)
        tags = {*_TAG.findall(" ".join(_spellings(entry.utterance)))}
        tags -= {*_TAG.findall(entry.speech.text)}

        def untagged(found: re.Match[str]) -> str:
            is_voice = re.match(r"</?v[\s.>]", found[0])  # speakers are named elsewhere
            return "" if found[0] in tags or is_voice else found[0]

        return [
            wording.Token(unit, notes.get(index, ()), hides)
            for index, (word, hides) in enumerate(zip(words, text.placeholders(words), strict=True))
            for unit in text.split(_TAG.sub(untagged, word))
        ]

    def _marked(self, edit: Edit) -> Edit:
        """The edit, with the format's mark in place of its notes."""
        if not edit.notes or not self.syntax.mark:
            return edit
        spelling = self.text[edit.start : edit.end] if edit.text is None else edit.text
        return replace(edit, text=spelling.join(self.syntax.mark), notes=())

    def _without_empty_tags(self, changes: list[Edit]) -> list[Edit]:
        """The edits in order, with more that delete each pair of tags whose text is deleted."""
        more = []
        for edit in (each for each in changes if each.text == "" and self.syntax.has_cues):
            start, end = edit.start, edit.end
            while tag := _OPENING_TAG.search(self.text, max(start - 200, 0), start):
                if not self.text.startswith(closing := f"</{tag[1]}>", end):
                    break
                more += [Edit(tag.start(), start, ""), Edit(end, end + len(closing), "")]
                start, end = tag.start(), end + len(closing)
        return in_order([*changes, *more])


def _rows(utterance: Utterance) -> list[int] | None:
    """The number of words in each of a cue's rows, if a person laid it out on the review page."""
    return _rows_of(utterance) if "review" in utterance.extras else None


def _rows_of(utterance: Utterance) -> list[int] | None:
    cue = utterance.extras.get("cue")
    if not isinstance(body := cue.get("text") if isinstance(cue, dict) else None, str):
        return None
    rows = re.split(r"\n|<[bB][rR] ?/?>|\\N", body)
    return [len(text.split(html.unescape(_TAG.sub("", row)))) for row in rows]


def _spellings(utterance: Utterance) -> list[str]:
    return [word.text for word in utterance.words or ()]
