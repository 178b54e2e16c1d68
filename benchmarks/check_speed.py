"""Times the checks of the model answers, and each solved notebook in a real kernel.

From the repository's root: python -m benchmarks.check_speed
"""

import statistics
import tempfile
import time

import nbformat
from nbclient import NotebookClient

from svmref import bundled
from svmref.chapters import CHAPTERS
from tests.chapters.answers import solution


def check_milliseconds(task, student):
    """A warm check for a new student: the cases are drawn, but this answer's text is not cached."""
    key = f"student-{student}"
    answer = solution(task, key)
    if task.kind == "derivation":
        lines = [answer] if isinstance(answer, str) else answer
        answer = [line + r"\," * student for line in lines]
    start = time.process_time()
    assert task.judge(answer, key=key).passed
    return 1000 * (time.process_time() - start)


def notebook_seconds(chapter):
    notebook = nbformat.read(bundled.folder("solutions") / f"{chapter}.ipynb", as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        return time.perf_counter() - start


def main():
    print("| chapter | tasks | all checks, ms | slowest check, ms | Run All, s |")
    print("|---|--:|--:|--:|--:|")
    every = []
    for chapter, tasks in CHAPTERS.items():
        times = [statistics.median(check_milliseconds(t, n) for n in range(5)) for t in tasks]
        every += times
        seconds = notebook_seconds(chapter)
        print(f"| {chapter} | {len(tasks)} | {sum(times):.0f} | {max(times):.0f} | {seconds:.1f} |")
    print(f"\nThe median check takes {statistics.median(every):.1f} ms.")


if __name__ == "__main__":
    main()
