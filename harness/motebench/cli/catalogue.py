"""The text of `motebench list` and `motebench describe`."""

import textwrap
import tomllib
from pathlib import Path

from motebench.errors import MotebenchError, unknown
from motebench.experiment.bundled import bundled_files
from motebench.network.scenarios import find_scenario, is_scenario, scenario_names
from motebench.tasks import find_task, task_names
from motebench.tasks.model import CPU_OF_TARGET, Factor
from motebench_instruments.registry import meter_models


def overview() -> str:
    experiments = [f"  {name:<20}{_title(path)}" for name, path in bundled_files().items()]
    sections = {
        "Experiments": "\n".join(experiments),
        "Targets": _wrapped(list(CPU_OF_TARGET)),
        "Network tasks": _wrapped(scenario_names()),
        "Meters": _wrapped(meter_models()),
        "Tasks (`motebench describe TASK` gives a task's factors)": "\n".join(_algorithms()),
    }
    return "\n\n".join(f"{heading}\n{body}" for heading, body in sections.items())


def _title(experiment: Path) -> str:
    """Parsing the tables as well would be a fifth of the command's time."""
    return str(tomllib.loads(experiment.read_text("utf-8").partition("\n[")[0])["title"])


def _wrapped(names: list[str]) -> str:
    return textwrap.fill(", ".join(names), 96, initial_indent="  ", subsequent_indent="  ")


def _algorithms() -> list[str]:
    operations: dict[str, list[str]] = {}
    warnings: dict[str, str] = {}
    for target in CPU_OF_TARGET:
        for name in task_names(target):
            algorithm, _, operation = name.partition(".")
            if algorithm not in warnings:
                warnings[algorithm] = find_task(name, target).warning
            operations.setdefault(algorithm, []).append(operation)
    return [
        f"  {algorithm:<26}{', '.join(dict.fromkeys(names))}"
        + (f"  ({warnings[algorithm]})" if warnings[algorithm] else "")
        for algorithm, names in sorted(operations.items())
    ]


def describe_task(name: str) -> str:
    tasks = [find_task(name, target) for target in CPU_OF_TARGET if name in task_names(target)]
    tasks += [find_scenario(name)] if is_scenario(name) else []
    if not tasks:
        raise MotebenchError(unknown("task", name, task_names()))
    first = tasks[0]
    lines = [f"{first.name}: {first.title}" + (f" ({first.warning})" if first.warning else "")]
    lines += [first.standing] if first.standing else []
    for task in tasks:
        lines += [f"  {task.target}", *(f"    {_factor(factor)}" for factor in task.factors)]
    return "\n".join(lines)


def _factor(factor: Factor) -> str:
    allowed = factor.allowed
    if isinstance(allowed, range):
        step = f" in steps of {allowed.step}" if allowed.step > 1 else ""
        levels = f"{allowed[0]} to {allowed[-1]}{step}"
    else:
        levels = ", ".join(map(str, allowed))
    return f"{factor.name}: {levels} (default {factor.default})"
