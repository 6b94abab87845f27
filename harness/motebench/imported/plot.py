"""Draws a record with its windows."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from motebench.errors import MotebenchError
from motebench.imported.analyze import Analysis
from motebench.imported.record import Options
from motebench.imported.units import prefix_for, with_prefix

_FORMATS = (".png", ".pdf", ".svg")
_MAX_LABELS = 10
_TRACE, _WHOLE, _SPOILT = "#0b4f8a", "#56b4e9", "#d55e00"


def check_destination(destination: Path) -> None:
    if destination.suffix.lower() not in _FORMATS:
        raise MotebenchError(f"--plot takes a file ending in {', '.join(_FORMATS)}")
    if not destination.parent.is_dir():
        raise MotebenchError(f"--plot: there is no folder {destination.parent}")


def draw(analysis: Analysis, options: Options, title: str) -> Figure:
    envelope = analysis.envelope
    assert envelope is not None, "analyze() must be asked for the outline"
    unit = "A" if options.shunt_ohm else analysis.unit
    peak = np.fmax.reduce(np.abs([envelope.low, envelope.high]), axis=None)
    prefix, factor = prefix_for(peak) if unit in ("A", "V") else ("", 1.0)
    time_prefix, time_factor = prefix_for(np.abs(envelope.times_s).max())

    figure = Figure(figsize=(10, 4), dpi=130, layout="constrained")
    axes = figure.add_subplot()
    times, low, high = envelope.times_s / time_factor, envelope.low / factor, envelope.high / factor
    if envelope.samples_per_point == 1:
        axes.plot(times, low, color=_TRACE, linewidth=0.9, drawstyle="steps-mid")
    else:
        axes.fill_between(times, low, high, color=_TRACE, linewidth=0.6, step="post")
    for name, level, style in (
        ("threshold", options.threshold_a, "--"),
        ("idle", analysis.idle_a, ":"),
    ):
        if level is not None:
            axes.axhline(level / factor, color="0.3", linewidth=0.9, linestyle=style, label=name)
    _shade_windows(axes, analysis, time_factor)
    axes.margins(x=0, y=0.15)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel(f"Time ({time_prefix}s)")
    quantity = "Current" if unit == "A" else analysis.channel
    axes.set_ylabel(f"{quantity} ({prefix}{unit})" if unit else quantity, parse_math=False)
    axes.set_title(f"{title}: {analysis.channel}", loc="left", parse_math=False)
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def _shade_windows(axes: Axes, analysis: Analysis, time_factor: float) -> None:
    across = axes.get_xaxis_transform()
    spans = [(w.start_s / time_factor, w.duration_s / time_factor) for w in analysis.spans]
    pairs = list(zip(spans, analysis.windows, strict=True))
    for spoilt, colour, label in ((False, _WHOLE, "window"), (True, _SPOILT, "no figure")):
        if bars := [span for span, window in pairs if bool(window.faults) == spoilt]:
            axes.broken_barh(
                bars,
                (0, 1),
                transform=across,
                color=colour,
                alpha=0.25,
                lw=0,
                label=label,
                zorder=0,
            )
    for (start, width), window in pairs if len(pairs) <= _MAX_LABELS else []:
        if window.energy_j is not None:
            text = with_prefix(window.energy_j, "J", 4)
        elif window.charge_c is not None:
            text = with_prefix(window.charge_c, "C", 4)
        else:
            text = "\n".join(window.faults)
        axes.text(start + width / 2, 0.98, text, transform=across, ha="center", va="top", size=9)
