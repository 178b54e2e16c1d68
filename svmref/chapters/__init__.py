"""The course's tasks: declarations only, one file for each chapter."""

from difflib import get_close_matches

from svmref.chapters import (
    bias,
    duality,
    hard_margin,
    kernels,
    margins,
    soft_margin,
    solver,
    squared_slack,
)
from svmref.checking.task import Task

CHAPTERS: dict[str, tuple[Task, ...]] = {
    "01-margins": margins.TASKS,
    "02-hard-margin": hard_margin.TASKS,
    "03-soft-margin": soft_margin.TASKS,
    "04-duality": duality.TASKS,
    "05-bias": bias.TASKS,
    "06-kernels": kernels.TASKS,
    "07-squared-slack": squared_slack.TASKS,
    "08-solver": solver.TASKS,
}

_TASKS = {task.id: task for tasks in CHAPTERS.values() for task in tasks}
_CHAPTER_OF = {task.id: chapter for chapter, tasks in CHAPTERS.items() for task in tasks}


def task(id: str) -> Task:
    if id not in _TASKS:
        near = get_close_matches(str(id), _TASKS, n=1)
        raise KeyError(
            f"There is no task {id!r}." + (f" Did you mean {near[0]!r}?" if near else "")
        )
    return _TASKS[id]


def chapter_of(id: str) -> str:
    return _CHAPTER_OF[task(id).id]
