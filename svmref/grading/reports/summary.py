"""What the lecturer needs to know about a class, gathered from one result at a time."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from svmref.grading.lms.origin import Origin
from svmref.grading.lms.roster import Filled, Person
from svmref.grading.results import Mark, Result, Status
from svmref.wording import counted, listed

_BINS = 10
_LONGEST_FLAG, _FLAGS = 300, 10


@dataclass(slots=True)
class Student:
    """All that is kept of a result: no answers and no feedback."""

    id: str
    name: str
    status: Status
    origin: Origin = field(default_factory=Origin)
    score: float | None = None
    scores: tuple[float | None, ...] = ()  # per task; None until it is marked
    late: bool = False
    late_penalty: float = 0.0
    to_mark: int = 0
    flags: list[str] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)

    @property
    def submitted(self) -> bool:
        return self.status is not Status.NOT_SUBMITTED


@dataclass
class TaskSummary:
    name: str
    title: str
    max_score: float
    standings: Counter[str] = field(default_factory=Counter)

    @property
    def is_unmarked(self) -> bool:
        """A written question has no pass rate before anyone has marked it."""
        return set(+self.standings) - {"blank"} == {"undecided"}


@dataclass
class CommonMistake:
    name: str
    task: TaskSummary
    advice: str
    cards: tuple[str, ...]
    count: int = 0


def standing(mark: Mark) -> str:
    """One word for how a task went, in which a person's mark beats the judge's."""
    if mark.undecided:
        return "undecided"
    if mark.score >= mark.max_score and (mark.max_score or mark.state in ("right", "")):
        return "passed"
    if mark.score > 0:
        return "partly"
    return "blank" if mark.state == "not attempted" else "wrong"


class ClassSummary:
    def __init__(self) -> None:
        self.students: list[Student] = []
        self.tasks: list[TaskSummary] = []
        self._mistakes: dict[tuple[str, str], CommonMistake] = {}
        self._keys: dict[str, list[Student]] = defaultdict(list)

    def add(self, result: Result, origin: Origin, pages: list[str]) -> None:
        if not self.tasks:
            several = len({mark.notebook for mark in result.marks}) > 1
            self.tasks = [
                TaskSummary(f"{m.notebook}/{m.name}" if several else m.name, m.title, m.max_score)
                for m in result.marks
            ]
        name, late = result.name or origin.name, result.late or origin.late
        student = Student(result.student, name, result.status, origin, result.score, late=late)
        student.late_penalty, student.pages = result.late_penalty, pages
        self.students.append(student)
        if student.submitted:
            flags = [*origin.remarks, *result.repairs, *result.incidents]
            student.flags = [flag[:_LONGEST_FLAG] for flag in flags[:_FLAGS]]
            if len(flags) > _FLAGS:
                student.flags.append(f"And {len(flags) - _FLAGS} more.")
            if result.status is not Status.GRADED and not flags:
                student.flags.append(f"Status: {result.status}.")
        if result.status.has_score:
            self._count_marks(student, result.marks)
            if result.key:
                self._keys[result.key].append(student)

    def _count_marks(self, student: Student, marks: tuple[Mark, ...]) -> None:
        student.scores = tuple(None if m.undecided and not m.score else m.score for m in marks)
        student.to_mark = sum(mark.undecided for mark in marks)
        # A written question waits for everyone's mark, which says nothing about this student.
        if unjudged := [mark.name for mark in marks if mark.undecided and mark.kind != "manual"]:
            student.flags.append(f"Undecided, and 0 until you mark it: {listed(unjudged)}.")
        for task, mark in zip(self.tasks, marks, strict=True):
            task.standings[standing(mark)] += 1
            if mark.mistake and standing(mark) != "passed":
                first = CommonMistake(mark.mistake, task, mark.advice, mark.cards)
                self._mistakes.setdefault((task.name, mark.mistake), first).count += 1

    def flag_shared_keys(self) -> None:
        for key, sharers in self._keys.items():
            if len(sharers) > 1:
                everyone = listed([student.id for student in sharers])
                flag = f"The key “{key[:60]}” is used by {len(sharers)} students: {everyone}."
                for student in sharers:
                    student.flags.append(flag)

    def add_roster(self, filled: Filled) -> None:
        """Take in what the grade file showed, and give a row to those who only appear there."""
        for student in self.students:
            student.late = student.late or student.id in filled.late
            if why := filled.unmatched.get(student.id):
                student.flags.append(f"Not in the filled grade file: {why}.")
            if remark := filled.remarks.get(student.id):
                student.flags.append(remark)
        # The gradebook may know an absent student from another assignment.
        known = {student.id for student in self.students if not student.submitted}
        known |= {student_id.rpartition("_")[2] for student_id in known}
        self.students += [_absent(p) for p in filled.absent if not known & {p.id, p.name}]

    @property
    def max_score(self) -> float:
        return sum(task.max_score for task in self.tasks)

    @property
    def scores(self) -> list[float]:
        return [student.score for student in self.students if student.score is not None]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def histogram(self) -> list[int]:
        """Students in each tenth of the scale. The last holds full marks and extra credit too."""
        scale = _BINS / (self.max_score or 1)
        bins = Counter(min(int(score * scale + 1e-9), _BINS - 1) for score in self.scores)
        return [bins[tenth] for tenth in range(_BINS)]

    @property
    def mistakes(self) -> list[CommonMistake]:
        return sorted(self._mistakes.values(), key=lambda mistake: -mistake.count)

    @property
    def flagged(self) -> list[Student]:
        """Those without a score come first."""
        flagged = (student for student in self.students if student.flags)
        return sorted(flagged, key=lambda student: student.score is not None)

    @property
    def waiting(self) -> str:
        """A sentence on the answers that a person has yet to mark, if there are any."""
        if answers := sum(student.to_mark for student in self.students):
            return f"{counted(answers, 'answer')} to mark in Formgrader; each counts 0 until then."
        return ""


def _absent(person: Person) -> Student:
    return Student(person.id, person.name, Status.NOT_SUBMITTED)
