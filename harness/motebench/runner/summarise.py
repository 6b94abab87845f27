"""From a run's measurements to the rows of its summary."""

from motebench.analysis.figures import Figure, Overhead, metered_figures
from motebench.analysis.uncertainty import Estimate, within
from motebench.experiment.model import Experiment
from motebench.firmware import TARGETS
from motebench.runner.ledger import Ledger, Ledgers
from motebench.runner.network_ledger import network_figures
from motebench.runner.preparation import EMPTY_TASK
from motebench.storage.manifest import Manifest, PointEntry
from motebench.storage.summary import Row
from motebench.units import METRIC_UNITS


def summarise(manifest: Manifest, experiment: Experiment, ledgers: Ledgers) -> list[Row]:
    """A point that failed has no rows, and nor has a computation whose empty task failed."""
    complete = [p for p in manifest.points if p.id not in manifest.failures]
    metered = {point: ledger for point, ledger in ledgers.items() if isinstance(ledger, Ledger)}
    empties = {
        point.target: _overhead(point, metered[point.id])
        for point in complete
        if point.task == EMPTY_TASK
    }
    rows = []
    for point in complete:
        if point.id not in metered:
            figures = network_figures(point, complete, ledgers)
            rows += [_row(point, m, figure, manifest, experiment) for m, figure in figures.items()]
        elif point.computes and point.target not in empties:
            manifest.failures[point.id] = "the empty task, which gives its overhead, failed"
        elif point.task != EMPTY_TASK:
            figures = _figures(point, metered[point.id], empties.get(point.target))
            figures |= _memory(point, manifest)
            order = [metric for metric in METRIC_UNITS if metric in figures]
            rows += [_row(point, m, figures[m], manifest, experiment) for m in order]
    return rows


def _overhead(point: PointEntry, ledger: Ledger) -> Overhead:
    return Overhead(ledger.whole_measurements(), point.id, ledger.protocol.captures)


def _figures(point: PointEntry, ledger: Ledger, overhead: Overhead | None) -> dict[str, Figure]:
    assert ledger.plan
    measurements = ledger.whole_measurements()
    figures = metered_figures(measurements, point.id, ledger.protocol.captures)
    if point.computes and overhead:
        figures = overhead.taken_from(figures, ledger.plan.repeat)
        figures.setdefault("cycles", _timed_cycles(point.target, figures["duration"]))
    deepest = max(m.conditions.stack_bytes for m in measurements)
    stack = max(0, deepest - ledger.plan.overhead_stack)
    return figures | {"stack": Figure(Estimate(stack), len(measurements))}


def _timed_cycles(target: str, duration: Figure) -> Figure:
    clock_hz, tolerance = TARGETS[target].clock_hz, TARGETS[target].clock_tolerance
    clock = within(clock_hz, "time base", f"{target} clock", clock_hz * tolerance)
    return Figure(duration.estimate * clock, duration.n)


def _memory(point: PointEntry, manifest: Manifest) -> dict[str, Figure]:
    """Unknown where one ready-made image serves as the bare one too."""
    if point.image == manifest.bare_images.get(point.target, point.image):
        return {}
    image, bare = manifest.images[point.image], manifest.images[manifest.bare_images[point.target]]
    return {
        "rom": Figure(Estimate(image.rom_bytes - bare.rom_bytes)),
        "ram": Figure(Estimate(image.ram_bytes - bare.ram_bytes)),
    }


def _row(
    point: PointEntry, metric: str, figure: Figure, manifest: Manifest, experiment: Experiment
) -> Row:
    published = experiment.published_for(point.target, point.task, point.levels, metric)
    return Row(
        point=point.id,
        target=point.target,
        task=point.task,
        levels=point.levels,
        metric=metric,
        estimate=figure.estimate,
        unit=METRIC_UNITS[metric],
        n=figure.n,
        source=manifest.source,
        runtime=manifest.images[point.image].runtime,
        truth=figure.truth,
        published=published.value if published else None,
    )
