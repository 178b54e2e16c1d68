"""The course's derivation tasks, by id."""

from svmref.chapters import CHAPTERS

TASKS = {
    task.id: task for tasks in CHAPTERS.values() for task in tasks if task.kind == "derivation"
}
