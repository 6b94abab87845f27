"""Finds tasks by name, and settles their levels."""

import importlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import ModuleType

from motebench.errors import MotebenchError, unknown
from motebench.tasks.model import CPU_OF_TARGET, Factor, Level, Levels, Task

# Modules of this package. Each has `tasks(target)`, and may have `vector_checks(target)`.
FAMILIES = (
    "symmetric",
    "tinysec",
    "key_exchange",
)


class NotOnTarget(MotebenchError):
    """The task or variant exists, but not on this target."""


def families() -> list[ModuleType]:
    return [importlib.import_module(f"motebench.tasks.{name}") for name in FAMILIES]


def check_target(target: str) -> None:
    if target not in CPU_OF_TARGET:
        raise MotebenchError(unknown("target", target, CPU_OF_TARGET))


@cache
def _bundled_tasks(target: str) -> Mapping[str, Task]:
    check_target(target)
    return {task.name: task for family in families() for task in family.tasks(target)}


def task_names(target: str | None = None) -> list[str]:
    targets = CPU_OF_TARGET if target is None else [target]
    return sorted({name for each in targets for name in _bundled_tasks(each)})


def find_task(name: str, target: str, user_algorithms: Sequence[object] = ()) -> Task:
    tasks = _bundled_tasks(target)
    if task := tasks.get(name) or _by_alias(name, tasks.values()):
        return task
    if elsewhere := [other for other in CPU_OF_TARGET if name in _bundled_tasks(other)]:
        raise NotOnTarget(f"{target} has no task {name!r}; it runs on {', '.join(elsewhere)}")
    raise MotebenchError(unknown("task", name, {*task_names(), *tasks}))


def _by_alias(name: str, tasks: Iterable[Task]) -> Task | None:
    return next((task for task in tasks if name in task.aliases), None)


def complete_levels(task: Task, given: Levels) -> dict[str, Level]:
    """Every factor of the task, in its order. Numbers may be given as text."""
    names = [factor.name for factor in task.factors]
    for name in given:
        if name not in names:
            raise MotebenchError(f"{task.name}: {unknown('factor', name, names)}")
    return {
        factor.name: _valid_level(task, factor, given.get(factor.name, factor.default))
        for factor in task.factors
    }


def _valid_level(task: Task, factor: Factor, given: Level) -> Level:
    text = str(given).strip().lower()
    numbers = [level for level in factor.allowed if isinstance(level, int)]
    if numbers and text.removeprefix("-").isdecimal() and len(text) < 100:
        nearest = min(numbers, key=lambda number: abs(number - int(text)))
        if nearest == int(text):
            return nearest
        raise MotebenchError(
            f"{task.name}: {factor.name} cannot be {text}; "
            f"the nearest valid level is {nearest} (choices: {_choices(factor)})"
        )
    if isinstance(factor.allowed, range):
        raise MotebenchError(
            f"{task.name}: {factor.name} is a whole number, {_choices(factor)}, not {given!r}"
        )
    for level in factor.allowed:
        if str(level).lower() == text:
            return level
    if (factor.name, text) == ("variant", "asm"):
        raise NotOnTarget(f"{task.name} has no variant 'asm' on {task.target}; it has 'c'")
    raise MotebenchError(f"{task.name}: {unknown(factor.name, given, factor.allowed)}")


def _choices(factor: Factor) -> str:
    allowed = factor.allowed
    if isinstance(allowed, range) and allowed.step == 1:
        return f"{allowed[0]} to {allowed[-1]}"
    return ", ".join(map(str, allowed))
