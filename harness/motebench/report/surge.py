"""What the sections on Surge share."""

from collections.abc import Iterable

from motebench.network.scenarios.surge import SCENARIO
from motebench.report.results import PointResult

SHADE = "#e8e8e8"


def surge_points(points: Iterable[PointResult]) -> list[PointResult]:
    """Those that ran to the end."""
    return [point for point in points if point.entry.task == SCENARIO.name and point.rows]
