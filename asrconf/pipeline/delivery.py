"""All that a run writes: the results, filtered or not, with their rejects, summary and plot."""

import itertools
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from asrconf.calibration.filtering import Costs, reason
from asrconf.calibration.selection import check_share, is_sure
from asrconf.calibration.wer import Tally, summary_record
from asrconf.errors import InputError, extra
from asrconf.io import streams
from asrconf.io.files import STANDARD, check_outputs, write_whole
from asrconf.io.formats import native
from asrconf.pipeline import condensed, outputs, verdicts
from asrconf.runner.spool import Spool
from asrconf.transcript import REJECT_REASON, Utterance

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
# The formats that have room for why an utterance was rejected.
WITH_REASONS = ("native", "nemo", "lhotse", "huggingface", "csv-listing", "tsv-listing", "kaldi")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    paths: Sequence[Path] = ()
    to: str | None = None  # the format of those paths whose names do not tell
    min_confidence: float | None = None
    target_wer: float | None = None
    rejects: Path | None = None
    plot: Path | None = None
    summary: Path | None = None
    fail_above: float | None = None
    changes: Path | None = None  # a native file of all the utterances, to undo `fix` from
    allow_commands: bool = False
    mark: bool = True  # whether subtitles and documents show the flags
    as_json: bool = False  # whether the result is printed as one JSON object

    def __post_init__(self) -> None:
        self.check_filter()
        check_share("WER to fail above", self.fail_above)
        if self.rejects and self.target_wer is None and self.min_confidence is None:
            raise InputError("--rejects needs --target-wer or --min-confidence")
        if self.plot and self.plot.suffix.lower() not in PLOT_SUFFIXES:
            raise InputError(f"{self.plot}: end the plot's name in {', '.join(PLOT_SUFFIXES)}")
        if self.plot:
            with extra("plot", "--plot"):
                import matplotlib  # noqa: F401

    def check_filter(self) -> None:
        check_share("confidence", self.min_confidence)
        check_share("target WER", self.target_wer)
        if self.rejects and self.rejects_format(self.rejects) not in WITH_REASONS:
            raise InputError(
                f"{self.rejects}: has no room for reasons; "
                "end the name in .jsonl, .manifest.json, .csv or .tsv, or in none for Kaldi"
            )

    @property
    def needs_wer(self) -> bool:
        wanted = (self.target_wer, self.plot, self.summary, self.fail_above)
        return any(each is not None for each in wanted)

    @property
    def prints(self) -> bool:
        """Whether standard output holds a result, and so must hold nothing else."""
        return self.as_json or STANDARD in (*self.paths, self.rejects, self.summary)

    def check(self, inputs: Iterable[str | Path | None]) -> None:
        """Refuse what cannot be written, before any work is done."""
        taken, rejects = list(inputs), [self.rejects] if self.rejects else []
        outputs.check(self.paths, taken, self.to)
        outputs.check(rejects, [*taken, *self.paths])
        printed = STANDARD if self.as_json else None
        others = [path for path in (self.plot, self.summary, self.changes, printed) if path]
        check_outputs(others, [*taken, *self.paths, *rejects])

    def write(self, utterances: Iterable[Utterance]) -> None:
        """Write everything, or nothing if no utterance is good enough. They are read many times."""
        # A filter chooses data, in which whatever a subtitle leaves out is missing.
        data = outputs.Mapped(condensed.as_verbatim, utterances)
        costs = Costs.of(data) if self.target_wer is not None or self.plot else None
        is_kept, kept = self._select(data, costs), utterances
        if is_kept is not None:
            kept = Spool(itertools.compress(utterances, is_kept))
            log.info("%s", _describe(Tally.of(kept), Tally.of(utterances)))
        if self.changes:
            outputs.write(self.changes, utterances, format="native")
        if self.rejects and is_kept is not None:
            reasoned, format = outputs.Mapped(_with_reason, data), self.rejects_format(self.rejects)
            outputs.write_all([self.rejects], reasoned, self.allow_commands, format, True, ~is_kept)
        if self.summary:
            record = _summary(utterances)
            record |= {} if is_kept is None else {"kept": Tally.of(kept).to_record()}
            write_whole(self.summary, [json.dumps(record, indent=1, ensure_ascii=False), "\n"])
        if self.plot and costs:
            from asrconf.pipeline.plot import plot_hours  # needs the plot extra

            plot_hours(self.plot, {"estimated": costs.curve()}, self.target_wer)
        outputs.write_all(self.paths, utterances, self.allow_commands, self.to, self.mark, is_kept)
        if self.as_json:
            write_whole(STANDARD, _as_json(kept))

    def _select(self, utterances: Iterable[Utterance], costs: Costs | None) -> np.ndarray | None:
        """Whether to keep each utterance; None if there is no filter."""
        place, kept = f"{self.paths[0]}: not written, since " if self.paths else "", None
        if self.min_confidence is not None and (self.paths or self.rejects or costs):
            kept = np.array([is_sure(each, self.min_confidence) for each in utterances], bool)
            if not kept.any():
                raise InputError(
                    f"{place}no utterance has a confidence of "
                    f"{self.min_confidence:g} or more and no gap; lower --min-confidence"
                )
        if self.target_wer is not None and costs:
            costs = costs if kept is None else replace(costs, words=costs.words * kept)
            if not (kept := costs.within(self.target_wer)).any():
                best = f"; the best has {costs.least_wer:.2%}" if costs.least_wer else ""
                raise InputError(
                    f"{place}no utterance has an estimated WER under "
                    f"{100 * self.target_wer:g}%{best}; raise --target-wer"
                )
        return kept

    def rejects_format(self, path: Path) -> str:
        """That of its name, or of the results if their names end alike."""
        ((_, format),) = outputs.formats_of([path], None)
        if self.to in WITH_REASONS and any(each.suffix == path.suffix for each in self.paths):
            return self.to or format
        return f"{format}-listing" if format in ("csv", "tsv") else format


def _summary(utterances: Iterable[Utterance]) -> dict[str, object]:
    return summary_record(utterances) | verdicts.summary(utterances)


def _as_json(utterances: Iterable[Utterance]) -> Iterator[str]:
    """What `--json` prints: the summary, with the native file's records under "results"."""
    yield json.dumps(_summary(utterances), ensure_ascii=False).removesuffix("}")
    yield ', "results": ['
    for number, line in enumerate(native.write(map(streams.without_audio, utterances))):
        yield ("," if number else "") + "\n" + line.rstrip("\n")
    yield "\n]}\n"


def _with_reason(utterance: Utterance) -> Utterance:
    fields = {**utterance.extras.get("fields", {}), REJECT_REASON: reason(utterance)}
    return replace(utterance, extras={**utterance.extras, "fields": fields})


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60:,} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def _describe(kept: Tally, everything: Tally) -> str:
    length = f"{duration(kept.seconds)} of {duration(everything.seconds)}"
    wer = "" if kept.wer is None else f", with an estimated WER of {kept.wer:.1%}"
    return f"Kept {length}, in {kept.utterances:,} of {everything.utterances:,} utterances{wer}"
