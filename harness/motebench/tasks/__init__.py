"""The catalogue of tasks."""

from motebench.tasks.catalogue import NotOnTarget, complete_levels, find_task, task_names

__all__ = ["NotOnTarget", "complete_levels", "find_task", "task_names"]
