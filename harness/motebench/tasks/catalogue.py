"""Finds tasks by name, and settles their levels."""

import importlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from types import ModuleType

from motebench.errors import MotebenchError, unknown
from motebench.tasks import symmetric, symmetric_vectors, tinysec, tinysec_vectors
from motebench.tasks.model import CPU_OF_TARGET, Factor, Level, Levels, Task
from motebench.tasks.user import UserAlgorithm, descriptors_of
from motebench.tasks.vectors import VectorCheck

# Modules of this package. Each has `tasks(target)`, and may have `vector_checks(target)`.
FAMILIES = (
    "symmetric",
    "tinysec",
    "key_exchange",
    "radio",
    "sensing",
    "hardware_aes",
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


def _all_tasks(target: str, user_algorithms: Sequence[UserAlgorithm]) -> Mapping[str, Task]:
    tasks = _bundled_tasks(target)
    if not user_algorithms:
        return tasks
    added = descriptors_of(user_algorithms)
    composed = (*symmetric.tasks(target, added), *tinysec.tasks(target, added))
    return {**tasks, **{task.name: task for task in composed}}


def task_names(
    target: str | None = None, user_algorithms: Sequence[UserAlgorithm] = ()
) -> list[str]:
    targets = CPU_OF_TARGET if target is None else [target]
    return sorted({name for each in targets for name in _all_tasks(each, user_algorithms)})


def vector_checks(
    target: str, user_algorithms: Sequence[UserAlgorithm] = ()
) -> Mapping[str, VectorCheck]:
    """By the name in a vector file's "algorithm"."""
    check_target(target)
    cpu = CPU_OF_TARGET[target]
    checks = {**symmetric_vectors.checks(cpu, descriptors_of(user_algorithms))}
    checks |= tinysec_vectors.checks(cpu)
    for family in families():
        if hasattr(family, "vector_checks"):
            checks |= family.vector_checks(target)
    return checks


def find_task(name: str, target: str, user_algorithms: Sequence[UserAlgorithm] = ()) -> Task:
    tasks = _all_tasks(target, user_algorithms)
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
    if isinstance(allowed, range):
        steps = f" in steps of {allowed.step}" if allowed.step > 1 else ""
        return f"{allowed[0]} to {allowed[-1]}{steps}"
    return ", ".join(map(str, allowed))
