from typing import Annotated

from typer import Argument

from motebench.cli import options


def command(
    target: Annotated[str, Argument(help="Such as mica2-tinysec.")],
    task: Annotated[str, Argument(help="Such as aes128.encrypt.")],
    testbed: options.TestbedFile = None,
    meter: options.MeterModel = None,
    settings: options.Settings = None,
    seed: options.Seed = 0,
    quick: options.Quick = False,
    as_json: options.Json = False,
) -> None:
    """Measure one task, and keep nothing."""
    import json
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from motebench.cli.terminal import print_summary, progress_display
    from motebench.experiment.loading import adjusted, one_task, parse_overrides
    from motebench.runner.running import run_experiment
    from motebench.storage.summary import as_records
    from motebench.testbed.spec import load_testbed

    loaded = adjusted(one_task(target, task), parse_overrides(settings or ()), quick)
    bench = load_testbed(testbed, meter)
    with TemporaryDirectory() as results, progress_display() as progress:
        run = run_experiment(loaded, bench, Path(results), seed, progress)
    if as_json:
        print(json.dumps(as_records(run.rows), indent=1))
    else:
        print_summary(run)
    run.raise_for_failures()
