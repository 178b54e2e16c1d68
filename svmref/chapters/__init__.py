"""The course's tasks: declarations only, one file for each chapter."""

from difflib import get_close_matches

from svmref.checking.task import Task

CHAPTERS: dict[str, tuple[Task, ...]] = {}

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
