"""One student's result, and the folder that keeps a class's results between runs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from svmref.textfiles import write_whole

FORMAT = 1


class Status(StrEnum):
    GRADED = "graded"
    REPAIRED = "repaired"
    PARTLY_READ = "partly read"  # the file was cut short; what survived was graded
    UNREADABLE = "could not be read"
    WRONG_CHAPTER = "wrong chapter"
    NOT_SUBMITTED = "not submitted"
    FAILED = "grading failed"  # our fault, not the student's; the next run tries again

    @property
    def has_score(self) -> bool:
        """Without one, a report leaves the score empty: it is not an earned zero."""
        return self in (Status.GRADED, Status.REPAIRED, Status.PARTLY_READ)


@dataclass(frozen=True)
class Mark:
    """One cell that carries points. Only `feedback` is HTML; all other text must be escaped."""

    name: str  # nbgrader's grade id, which for an svmref task is the task's id
    notebook: str
    kind: Literal["task", "test", "manual"]  # svmref's; an instructor's asserts; marked by a person
    title: str
    max_score: float
    auto_score: float | None = None  # None until a person marks it
    state: str = ""  # a value of svmref.checking's State; empty for a written answer to mark
    answer: str = ""  # the source of the student's answer cells
    answer_cells: tuple[str, ...] = ()  # their grade ids
    output: str = ""  # what they printed or raised, cut to a few thousand characters
    feedback: str = ""
    mistake: str | None = None
    advice: str = ""  # what the named mistake is, for the lecturer
    cards: tuple[str, ...] = ()
    # These three come from the gradebook, as it stands when the result is read.
    manual_score: float | None = None
    extra_credit: float = 0.0
    comment: str = ""

    @property
    def score(self) -> float:
        """As nbgrader counts it: a person's mark beats the automatic one, and extra credit
        waits until there is either."""
        given = self.auto_score if self.manual_score is None else self.manual_score
        return 0.0 if given is None else given + self.extra_credit

    @property
    def undecided(self) -> bool:
        """It waits for a person: a written answer, or one that the judge could not decide."""
        return self.manual_score is None and (self.auto_score is None or self.state == "not judged")


@dataclass(frozen=True)
class Result:
    student: str  # the folder's name in submitted/, which is nbgrader's student id
    status: Status
    marks: tuple[Mark, ...]  # every graded cell of the assignment, in order, whatever the status
    repairs: tuple[str, ...] = ()  # sentences: what was mended, or why nothing could be graded
    incidents: tuple[str, ...] = ()  # sentences: cells that hung, crashed or met a limit
    key: str | None = None  # the student's key for hand problems, in normal form
    fingerprint: str = ""  # of everything that the marks depend on
    # These come from the gradebook and submitted/, as they stand when the result is read.
    name: str = ""
    late: bool = False
    late_penalty: float = 0.0

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks)

    @property
    def score(self) -> float | None:
        """The total after any late penalty, as `nbgrader export` has it."""
        if not self.status.has_score:
            return None
        return max(0.0, sum(mark.score for mark in self.marks) - self.late_penalty)


@dataclass(frozen=True)
class Graded:
    """A fresh result, with what nbgrader keeps beside the marks."""

    result: Result
    files: Mapping[str, bytes] = field(default_factory=dict)  # of the folder in autograded/
    untouched: frozenset[tuple[str, str]] = frozenset()  # blank answers: notebook and grade id


class ResultStore:
    """A file per student, so that a killed run loses nothing and reports can stream."""

    def __init__(self, course: Path, assignment: str):
        self.folder = course / ".svmref" / "results" / assignment

    def save(self, result: Result) -> None:
        fields = {"format": FORMAT, **vars(result)}
        write_whole(self._path(result.student), json.dumps(fields, default=vars))

    def load(self, student: str) -> Result | None:
        """None for a file that is missing, damaged or of another format: it is graded again."""
        try:
            fields = json.loads(self._path(student).read_bytes())
            if fields.pop("format") != FORMAT:
                return None
            fields["status"] = Status(fields["status"])
            fields["marks"] = [Mark(**_with_tuples(mark)) for mark in fields["marks"]]
            return Result(**_with_tuples(fields))
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return None

    def forget(self, student: str) -> None:
        self._path(student).unlink(missing_ok=True)

    def _path(self, student: str) -> Path:
        return self.folder / f"{student}.json"


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()
    }
