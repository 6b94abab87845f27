"""An analysis as JSON, or as text for a terminal."""

import json

from motebench.imported.analyze import Analysis, Figures
from motebench.imported.units import with_prefix

_COLUMNS = (
    ("duration", "duration_s", "s"),
    ("current", "mean_current_a", "A"),
    ("charge", "charge_c", "C"),
    ("energy", "energy_j", "J"),
    ("above idle", "net_energy_j", "J"),
)


def as_json(analysis: Analysis) -> str:
    fields = {k: v for k, v in vars(analysis).items() if k not in ("spans", "envelope")}
    return json.dumps(fields, default=vars, allow_nan=False)


def as_text(analysis: Analysis) -> str:
    rows = {str(number): window for number, window in enumerate(analysis.windows, 1)}
    if analysis.total:
        rows["all"] = analysis.total
    parts = (_summary(analysis), _table(rows) if rows else [], analysis.notes)
    text = "\n\n".join("\n".join(lines) for lines in parts if lines)
    # Names come from the file, and must not reach the terminal as control codes.
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def _amount(value: float | None, unit: str | None) -> str:
    if value is None:
        return "-"
    if unit in ("A", "V", "s", "C", "J", "ohm"):
        return with_prefix(value, str(unit))
    return f"{value:.5g} {unit or ''}".rstrip()


def _summary(analysis: Analysis) -> list[str]:
    others = [c for c in analysis.channels if c not in (analysis.channel, analysis.marker)]
    facts = {
        "channel": analysis.channel + (f" (others: {', '.join(others)})" if others else ""),
        "marker": analysis.marker,
        "samples": f"{analysis.sample_count:,}",
        "interval": _amount(analysis.sample_interval_s, "s"),
        "mean": _amount(analysis.mean, analysis.unit),
        "over range": analysis.overrange_count,
        "lost": analysis.lost_count,
        "gaps": analysis.gap_count,
        "supply": analysis.supply_v and _amount(analysis.supply_v, "V"),
        "burden": analysis.burden_ohm and _amount(analysis.burden_ohm, "ohm"),
        "idle": analysis.idle_a and _amount(analysis.idle_a, "A"),
    }
    return [f"{name:<11}{value}" for name, value in facts.items() if value]


def _table(windows: dict[str, Figures]) -> list[str]:
    shown = [c for c in _COLUMNS if any(getattr(w, c[1]) is not None for w in windows.values())]
    rows = [["window", "start", "samples", *(title for title, _, _ in shown)]]
    for name, window in windows.items():
        figures = (_amount(getattr(window, key), unit) for _, key, unit in shown)
        rows.append(
            [name, with_prefix(window.start_s, "s", 7), f"{window.sample_count:,}", *figures]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    faults = ["", *(", ".join(window.faults) for window in windows.values())]
    return [
        "  ".join([*map(str.rjust, row, widths), fault]).rstrip()
        for row, fault in zip(rows, faults, strict=True)
    ]
