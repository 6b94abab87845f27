"""Matplotlib set to match the page, and to give the same bytes every time."""

import io
from collections.abc import Iterator, Mapping, Sized
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH_IN = 6.5
PANELS_ACROSS = 3
_LEGEND_CHARACTERS = 110  # that fit across the page, each key counting as eight
# Okabe and Ito's colours, which readers with any colour vision can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "osD^vP<X>"
_STYLE: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "font.size": 9.5,
    "text.parse_math": False,
    "svg.hashsalt": "motebench",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": 9.5,
    "axes.axisbelow": True,
    "grid.color": "#e2e2e2",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
}


@contextmanager
def drawing(height_in: float) -> Iterator["Figure"]:
    """Call `as_svg` before leaving the block."""
    from matplotlib import rc_context, rcParamsDefault
    from matplotlib.figure import Figure

    with rc_context({**rcParamsDefault, **_STYLE}):
        yield Figure((WIDTH_IN, height_in), layout="constrained")


def as_svg(figure: "Figure") -> bytes:
    buffer = io.BytesIO()
    figure.savefig(
        buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
    )
    return buffer.getvalue()


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def look(index: int) -> dict[str, str]:
    return {"color": colour(index), "marker": MARKERS[index % len(MARKERS)]}


def panel_rows(panels: Sized) -> int:
    return -(-len(panels) // PANELS_ACROSS)


def panel_grid(figure: "Figure", count: int, y_heading: str) -> Iterator[Any]:
    across = min(count, PANELS_ACROSS)
    for number in range(count):
        axes = figure.add_subplot(panel_rows(range(count)), across, number + 1)
        axes.set_ylabel("" if number % across else y_heading)
        axes.grid()
        yield axes


def add_legend(figure: "Figure", keys: Mapping[str, Any]) -> None:
    columns = max(1, _LEGEND_CHARACTERS // (8 + max(map(len, keys), default=0)))
    columns = -(-len(keys) // -(-len(keys) // columns)) if keys else 1  # rows of even length
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=columns)


def use_log_scale(axis: Any) -> None:
    """With plain numbers on the ticks: mathematical text is off, so that labels stay text."""
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    getattr(axis.axes, f"set_{axis.axis_name}scale")("log")
    if axis.get_data_interval()[1] < 1_000 * axis.get_minpos():
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
