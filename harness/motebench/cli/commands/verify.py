from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from motebench.cli import options


def command(
    files: Annotated[list[Path], Argument(help="JSON files of known answers.")],
    target: Annotated[str, Option(help="Such as mica2-tinysec.")],
    settings: options.Settings = None,
    experiment: Annotated[
        str | None, Option(help="An experiment file whose own algorithms the files may name.")
    ] = None,
) -> None:
    """Run known answers on an emulated mote."""
    from motebench import verify
    from motebench.errors import MotebenchError
    from motebench.experiment.loading import load_experiment, parse_overrides
    from motebench.experiment.points import own_algorithms
    from motebench.tasks.catalogue import vector_checks
    from motebench.tasks.vectors import read_vectors

    variants = verify.chosen_variants(parse_overrides(settings or ()))
    own = own_algorithms(load_experiment(experiment)) if experiment else []
    checks = vector_checks(target, own)
    work = [(file, verify.check_for(file, checks)) for file in map(read_vectors, files)]
    total = verify.Outcome()
    with verify.Executor(verify.emulated_motes(target)) as execute:
        for file, check in work:
            for variant in variants:
                outcome = verify.verify(file, check, variant, execute)
                print(f"{file.path} ({variant}): {outcome}", *outcome.failures, sep="\n  ")
                total.add(outcome)
    print(f"{target}, emulated, builtin: {total}")
    if total.failures:
        raise MotebenchError(f"{len(total.failures)} of the known answers failed")
    if not total.passed:
        raise MotebenchError("every vector was skipped, so nothing is verified")
