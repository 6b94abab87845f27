"""The output of `motebench compare`."""

import json

from rich import box
from rich.table import Table

from motebench.cli.terminal import output_console, varying_factors
from motebench.comparison import Change, Comparison
from motebench.formatting import with_interval


def print_comparison(comparison: Comparison) -> None:
    changes = comparison.changes
    factors = varying_factors([change.before for change in changes])
    headings = ("Target", "Task", *factors, "Metric", "First", "Second", "Ratio", "")
    table = Table(*headings, box=box.SIMPLE_HEAD)
    for change in changes:
        before, after = change.before, change.after
        table.add_row(
            before.target,
            before.task,
            *(str(before.levels.get(name, "")) for name in factors),
            before.metric,
            with_interval(before.estimate, before.unit),
            with_interval(after.estimate, after.unit),
            with_interval(change.ratio, "1") if change.ratio else "–",
            "higher" if change.worse else "",
        )
    console = output_console()
    console.print(table)
    console.print(f"{comparison.provenance} ± is a 99% interval.")
    for point in comparison.missing:
        console.print(f"Only in the first run: {point}")


def print_comparison_json(comparison: Comparison) -> None:
    rows = [_record(change) for change in comparison.changes]
    print(json.dumps({"rows": rows, "missing": comparison.missing}, indent=1))


def _record(change: Change) -> dict[str, object]:
    before, ratio = change.before, change.ratio
    record: dict[str, object] = {"target": before.target, "task": before.task, **before.levels}
    record |= {"metric": before.metric, "unit": before.unit}
    for name, row in (("first", before), ("second", change.after)):
        record[name] = {"value": row.estimate.value, "source": row.source, "runtime": row.runtime}
    for name, estimate in (("difference", change.difference), ("ratio", ratio)):
        record[name] = estimate and {
            "value": estimate.value,
            "ci_low": estimate.low,
            "ci_high": estimate.high,
        }
    return record | {"over_threshold": change.worse}
