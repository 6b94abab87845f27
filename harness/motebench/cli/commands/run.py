from pathlib import Path
from typing import Annotated

from typer import Argument

from motebench.cli import options


def command(
    experiment: Annotated[str, Argument(metavar="EXP", help="A bundled name or a TOML file.")],
    testbed: options.TestbedFile = None,
    meter: options.MeterModel = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    quick: options.Quick = False,
    results: options.Results = Path("results"),
    reports: options.Reports = Path("reports"),
    workers: options.WorkerCount = None,
    cluster: options.Cluster = None,
) -> None:
    """Run an experiment, store its results and write its report."""
    from motebench.cli.terminal import conclude, progress_display
    from motebench.experiment.loading import load_experiment, parse_overrides
    from motebench.report.checking import check_report
    from motebench.runner.running import run_experiment
    from motebench.runner.workers import Placement
    from motebench.storage.files import check_writable
    from motebench.testbed.spec import load_testbed

    check_writable(results)
    check_writable(reports)
    loaded = load_experiment(experiment, parse_overrides(settings or ()), quick)
    check_report(loaded)
    bench = load_testbed(testbed, meter)
    with progress_display() as progress:
        run = run_experiment(loaded, bench, results, seed, progress, Placement(workers, cluster))
    conclude(run, reports)
