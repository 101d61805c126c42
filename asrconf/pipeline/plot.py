"""The plot of hours kept against WER."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from asrconf.io.files import write_whole

Curve = Sequence[tuple[float, float]]  # each point is a WER and the hours kept


def plot_hours(path: Path, curves: Mapping[str, Curve], target: float | None = None) -> None:
    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    for (name, curve), style in zip(curves.items(), ("-", "--", ":"), strict=False):
        axes.plot([wer for wer, _ in curve], [hours for _, hours in curve], style, label=name)
    if target is not None:
        axes.axvline(target, color="grey", linewidth=1, label=f"target, {100 * target:g}%")
    axes.set(xlabel="WER of the audio that is kept", ylabel="Hours kept", xlim=0, ylim=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=120)
    write_whole(path, [picture.getvalue()])
