"""`svmref check`."""

import argparse
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from svmref.cli.command import BAD_INPUT, DONE, FAILED, Commands, add_command
from svmref.cli.limits import add_time_limit
from svmref.errors import InputError

if TYPE_CHECKING:
    from svmref.checking.outcome import Outcome
    from svmref.running.execution import NotebookRun
    from svmref.running.progress import Coursework

_BAR_WIDTH = 24


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "check",
        run,
        "run your notebooks afresh and show the state of each task",
        ["svmref check", "svmref check svm-course/01-margins.ipynb"],
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="notebooks or folders (default: ./svm-course if it exists, or else this folder)",
    )
    add_time_limit(parser, "30")


def run(arguments: argparse.Namespace) -> int:
    from svmref.running.launcher import Launcher
    from svmref.running.limits import Limits
    from svmref.running.route import Route
    from svmref.workspace import DEFAULT_FOLDER

    paths = arguments.paths or [DEFAULT_FOLDER if DEFAULT_FOLDER.is_dir() else Path()]
    notebooks, unreadable = _open_all(paths)
    outcomes: list[Outcome] = []
    with Launcher(Route(), Limits(arguments.time_limit or Limits.seconds)) as launcher:
        for notebook in notebooks:
            checked = notebook.run(launcher)
            print(_report(notebook, checked), end="\n\n", flush=True)
            outcomes += checked.outcomes
    if outcomes:
        print(f"{_bar(outcomes)} {_tally(outcomes)}")
    for error in unreadable:
        print(f"svmref: {error}", file=sys.stderr)
    if unreadable:
        return BAD_INPUT
    return DONE if all(outcome.passed for outcome in outcomes) else FAILED


def _open_all(paths: list[Path]) -> tuple[list["Coursework"], list[InputError]]:
    """One unreadable notebook in a folder does not keep the others from being checked."""
    from svmref.running.progress import NotCourseworkError, notebooks_under, open_coursework

    notebooks: dict[Path, Coursework] = {}
    unreadable: list[InputError] = []
    for path in paths:
        if not path.is_dir():
            notebooks.setdefault(path.resolve(), open_coursework(path))
            continue
        found = False
        for file in notebooks_under(path):
            try:
                notebooks.setdefault(file.resolve(), open_coursework(file))
            except NotCourseworkError:
                continue
            except InputError as error:
                unreadable.append(error)
            found = True
        if not found:
            problem = "holds none of the course's notebooks; `svmref start` lays them out."
            raise InputError(problem, path.absolute())
    return list(notebooks.values()), unreadable


def _report(notebook: "Coursework", checked: "NotebookRun") -> str:
    from svmref.checking.feedback import as_text
    from svmref.checking.outcome import State

    outcomes = checked.outcomes
    width = max(len(outcome.task) for outcome in outcomes)
    lines = [f"{notebook.path}: {_tally(outcomes)}"]
    lines += [
        f"  {o.task:<{width}}  {o.state.value:<15} {round(o.score, 2):>4g} / {o.points:g}"
        for o in outcomes
    ]
    if notebook.repairs:
        lines += ["", "  Mended for this run (your file is unchanged):"]
        lines += [f"    {note}" for note in notebook.repairs]
    if problems := [*checked.incidents, *checked.errors]:
        lines += ["", *(textwrap.indent(problem, "  ") for problem in problems)]
    for outcome in outcomes:
        if outcome.state not in (State.RIGHT, State.NOT_ATTEMPTED):
            lines += ["", "  " + as_text(outcome).replace("\n", "\n    ")]
    return "\n".join(lines)


def _tally(outcomes: list["Outcome"]) -> str:
    passed = sum(outcome.passed for outcome in outcomes)
    score, points = sum(o.score for o in outcomes), sum(o.points for o in outcomes)
    return f"{passed} of {len(outcomes)} tasks pass, {round(score, 2):g} of {points:g} points"


def _bar(outcomes: list["Outcome"]) -> str:
    filled = _BAR_WIDTH * sum(outcome.passed for outcome in outcomes) // len(outcomes)
    return f"[{'#' * filled}{'.' * (_BAR_WIDTH - filled)}]"
