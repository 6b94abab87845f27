"""Metrics that a report works out from the measured ones."""

from dataclasses import replace

from motebench.analysis.uncertainty import Estimate
from motebench.experiment.model import Battery
from motebench.storage.summary import Row
from motebench.units import REPORT_UNITS, unit_size


def capacity_c(battery: Battery) -> float:
    return battery.capacity_mah * unit_size("mAh", "C")


def with_derived(rows: dict[str, Row], battery: Battery) -> dict[str, Row]:
    if not rows:
        return rows
    model = next(iter(rows.values()))
    measured = {metric: row.estimate for metric, row in rows.items()}
    derived = {}
    charge, duration = measured.get("charge"), measured.get("duration")
    if duration and duration.value > 0:
        if isinstance(payload := model.levels.get("payload"), int):
            derived["payload_rate"] = Estimate(8 * payload) / duration
        if charge and charge.value > 0:
            derived["mean_current"] = charge / duration
            derived["per_battery"] = Estimate(capacity_c(battery)) / charge
    if "ram" in measured and "stack" in measured:
        derived["peak_ram"] = measured["ram"] + measured["stack"]
    blank = replace(model, truth=None, published=None)
    return rows | {
        metric: replace(blank, metric=metric, estimate=estimate, unit=REPORT_UNITS[metric])
        for metric, estimate in derived.items()
    }
