"""The summary slide of "TinySec: Performance Characteristics", which spans several experiments."""

from collections.abc import Sequence
from dataclasses import dataclass

from motebench.analysis.uncertainty import Estimate
from motebench.report.comparison import mean
from motebench.report.document import DASH, Block, Cell, Column, Heading, Table
from motebench.report.results import (
    PointResult,
    Results,
    Where,
    estimate_cell,
    joint_provenance,
    quoted_cell,
)
from motebench.units import PAIRED

_PLAIN = {"security": "none"}
_LEVELS = {"auth": "TinySec-Auth", "ae": "TinySec-AE"}


@dataclass(frozen=True)
class _Overhead:
    title: str
    experiment: str
    metric: str
    where: Where
    talk: tuple[float | None, float]  # percent, for each of `_LEVELS`; None is "negligible"
    note: str
    sign: int = 1


_OVERHEADS = (
    _Overhead(
        "Predicted",
        "energy_ae",
        "duration",
        {"payload": [24]},
        (1.5, 8),
        "the time on air of 24 bytes. The talk's is from the packet's size alone",
    ),
    _Overhead(
        "Latency",
        "tinysec_latency",
        "latency_change",
        {},
        (1.7, 7.3),
        "the mean over route lengths. It holds back-offs, which security does not lengthen",
    ),
    _Overhead(
        "Bandwidth",
        "tinysec_throughput",
        "throughput_change",
        {"equal": ["payload"], "senders": range(6, 11)},
        (None, 6),
        "the throughput that is lost, as a mean over six to ten senders",
        sign=-1,
    ),
    _Overhead(
        "Energy", "energy_ae", "energy", {"payload": [24]}, (3, 10), "that of 24 bytes on air"
    ),
)


def talk_summary(everything: Sequence[Results]) -> list[Block]:
    """Nothing if none of its experiments was run."""
    runs = {results.run.manifest.name: results for results in everything}
    used = [runs[each.experiment] for each in _OVERHEADS if each.experiment in runs]
    if not used:
        return []
    columns = [Column(("Security",), numeric=False)]
    columns += [Column((f"{o.title} (%)", side)) for o in _OVERHEADS for side in ("ours", "talk")]
    rows = []
    for index, (level, title) in enumerate(_LEVELS.items()):
        rows.append([Cell(title)])
        for overhead in _OVERHEADS:
            quoted = overhead.talk[index]
            rows[-1].append(_ours(overhead, runs.get(overhead.experiment), level))
            rows[-1].append(Cell("negligible") if quoted is None else quoted_cell(quoted))
    provenance = joint_provenance(used)
    caption = (
        "The talk's summary: the overhead of each mode over a packet without security. A dash "
        f"stands for a point that was not run. {provenance} Intervals are 99%."
    )
    notes = [f"{o.title}: {o.note} ({o.experiment})." for o in _OVERHEADS]
    return [Heading("TinySec's overheads", 2, listed=False), Table(caption, columns, rows, notes)]


def _ours(overhead: _Overhead, results: Results | None, level: str) -> Cell:
    if results is None:
        return DASH
    points = results.select({**overhead.where, "security": [level]})
    increase = mean([_increase(results, point, overhead.metric) for point in points])
    return estimate_cell(increase * overhead.sign, 0.01) if increase else DASH


def _increase(results: Results, point: PointResult, metric: str) -> Estimate | None:
    if metric not in PAIRED:
        return results.increase(point, metric, _PLAIN)
    return point.rows[metric].estimate if metric in point.rows else None
