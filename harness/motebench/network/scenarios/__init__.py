"""The scenarios. The module NAME here defines `SCENARIO`, which is the task `network.NAME`."""

import importlib
import pkgutil

from motebench.errors import MotebenchError, unknown
from motebench.network.scenario import TARGET, Scenario
from motebench.tasks import NotOnTarget

PREFIX = "network."


def is_scenario(task: str) -> bool:
    return task.startswith(PREFIX)


def scenario_names() -> list[str]:
    return [PREFIX + module.name for module in pkgutil.iter_modules(__path__)]


def find_scenario(name: str, target: str = TARGET) -> Scenario:
    if name not in scenario_names():
        raise MotebenchError(unknown("task", name, scenario_names()))
    if target != TARGET:
        raise NotOnTarget(f"{target} has no task {name!r}; it runs on {TARGET}")
    scenario: Scenario = importlib.import_module(f"{__name__}.{name.removeprefix(PREFIX)}").SCENARIO
    return scenario
