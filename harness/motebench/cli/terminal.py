"""Progress and summaries on the terminal. Standard output holds results alone."""

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.logging import RichHandler
from rich.table import Table

from motebench.batch.running import Outcome
from motebench.errors import MotebenchError
from motebench.formatting import with_interval
from motebench.report.collection import write_all
from motebench.report.publishing import write_report
from motebench.runner.progress import Progress
from motebench.storage.run import Run
from motebench.storage.summary import Row

PLAIN_INTERVAL_S = 10.0
_HEADINGS = {
    "energy": "Energy",
    "net_energy": "Above idle",
    "duration": "Duration",
    "cycles": "Cycles",
}


@contextmanager
def progress_display() -> Iterator[Progress]:
    """Bars on a terminal, and a plain line now and then in a log file."""
    console = Console(stderr=True, markup=False, highlight=False)
    logger = logging.getLogger("motebench")
    plain = not console.is_terminal
    handler = logging.StreamHandler() if plain else RichHandler(console=console, show_path=False)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        if plain:
            yield _PlainProgress()
        else:
            with _bars(console) as progress:
                yield progress
    finally:
        logger.removeHandler(handler)


class _PlainProgress:
    def __init__(self) -> None:
        self._last_s = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() - self._last_s >= PLAIN_INTERVAL_S:
            self._last_s = time.monotonic()
            print(f"{time.strftime('%H:%M:%S')} {stage}: {done} of {total}", file=sys.stderr)


@contextmanager
def _bars(console: Console) -> Iterator[Progress]:
    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
    counts = bars.MofNCompleteColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, *counts, console=console, transient=True) as display:
        bar = display.add_task("Starting", total=None)
        yield lambda stage, done, total: display.update(
            bar, description=stage, completed=done, total=total
        )


def output_console() -> Console:
    return Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 240)


def print_summary(run: Run) -> None:
    points: dict[str, dict[str, Row]] = {}
    for row in run.rows:
        points.setdefault(row.point, {})[row.metric] = row
    if not points:
        return
    firsts = [next(iter(metrics.values())) for metrics in points.values()]
    factors = varying_factors(firsts)
    present = list(dict.fromkeys(row.metric for row in run.rows))
    leading = list(dict.fromkeys(row.metric for row in firsts))  # one for each network task
    others = leading if len(leading) > 1 else present[:4]
    metrics = [metric for metric in _HEADINGS if metric in present] or others
    warnings = {p.id: f" ({p.warning})" for p in run.manifest.points if p.warning}
    headings = [_HEADINGS.get(metric, metric) for metric in metrics]
    table = Table("Target", "Task", *factors, *headings, box=box.SIMPLE_HEAD)
    for first, rows in zip(firsts, points.values(), strict=True):
        table.add_row(
            first.target,
            first.task + warnings.get(first.point, ""),
            *(str(first.levels.get(name, "")) for name in factors),
            *(with_interval(rows[m].estimate, rows[m].unit) if m in rows else "–" for m in metrics),
        )
    runtimes = " and ".join(sorted({row.runtime for row in run.rows}))
    quick = ", quick protocol" if run.manifest.quick else ""
    console = output_console()
    console.print(table)
    console.print(f"{run.manifest.source_label}, {runtimes} runtime{quick}; ± is a 99% interval")


def varying_factors(rows: Sequence[Row]) -> list[str]:
    names = dict.fromkeys(name for row in rows for name in row.levels)
    return [name for name in names if len({r.levels[name] for r in rows if name in r.levels}) > 1]


def conclude(run: Run, reports: Path) -> None:
    print_summary(run)
    print(f"Results: {run.folder}")
    print(f"Report: {write_report(run, reports)}")
    run.raise_for_failures()


def conclude_batch(outcomes: Sequence[Outcome], reports: Path) -> None:
    runs = {o.run.manifest.name: o.run for o in outcomes if o.run and o.run.finished}
    if runs:
        print(f"Reports: {write_all(list(runs.values()), reports)[-1]}")
    for outcome in outcomes:
        verdict = "FAILED" if outcome.problems else "done"
        folder = outcome.run.folder if outcome.run else ""
        print(f"{outcome.prepared.loaded.name:<20} {verdict:<7} {folder}")
        for problem in outcome.problems:
            print(f"    {problem}")
    if failed := sum(bool(outcome.problems) for outcome in outcomes):
        raise MotebenchError(
            f"{failed} of {len(outcomes)} runs had failures; the same command tries them again"
        )
