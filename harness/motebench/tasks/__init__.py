"""The catalogue of tasks."""

from motebench.tasks.catalogue import NotOnTarget, complete_levels, find_task, task_names
from motebench.tasks.user import UserAlgorithm

__all__ = ["NotOnTarget", "UserAlgorithm", "complete_levels", "find_task", "task_names"]
