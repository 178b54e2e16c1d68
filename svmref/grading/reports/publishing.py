"""Writes every report of a graded assignment, in one pass over the results."""

import csv
import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from svmref.grading.lms.origin import SUBMITTED, Origin, read_origin
from svmref.grading.lms.roster import Filled, Grade, Roster
from svmref.grading.reports.feedback import feedback_pages
from svmref.grading.reports.pages import render
from svmref.grading.reports.summary import ClassSummary
from svmref.grading.results import Result, Status
from svmref.textfiles import write_whole
from svmref.wording import as_spreadsheet_text, listed, points


def publish(
    course: Path,
    assignment: str,
    results: Iterable[Result],
    roster: Roster | None = None,
    submitted: Path = SUBMITTED,
) -> list[str]:
    """Returns the lines that tell the grader what was written, and what needs a look."""
    folder = course / "reports" / assignment
    folder.mkdir(parents=True, exist_ok=True)
    summary = ClassSummary()
    partial = folder / ".feedback.zip.part"
    try:
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            for result in results:
                origin = read_origin(course / submitted / result.student / assignment)
                pages = _write_feedback(course, assignment, result, origin, archive)
                summary.add(result, origin, pages)
        partial.replace(folder / "feedback.zip")
    finally:
        partial.unlink(missing_ok=True)
    summary.flag_shared_keys()

    lines = [
        f"Class report: {folder / 'index.html'}",
        f"Grades:       {folder / 'grades.csv'}",
        f"Feedback:     {folder / 'feedback.zip'}",
    ]
    upload = folder / f"upload-{roster.path.name.removeprefix('upload-')}" if roster else None
    if roster and upload:
        filled = _fill(roster, summary)
        write_whole(upload, filled.content)
        summary.add_roster(filled)
        lines += [f"To upload:    {upload}", *_roster_lines(filled, summary)]
    elif earlier := [file.name for file in folder.glob("upload-*")]:
        lines.append(f"Not brought up to date, for want of --roster: {listed(earlier)}.")
    write_whole(folder / "grades.csv", _grades_table(summary))
    report = render("class.html", assignment=assignment, summary=summary, upload=upload)
    write_whole(folder / "index.html", report)
    if summary.waiting:
        lines.append(summary.waiting)
    if flagged := [student.id for student in summary.flagged]:
        lines.append(f"Worth a look, as the class report explains: {listed(flagged)}.")
    return lines


def _write_feedback(
    course: Path, assignment: str, result: Result, origin: Origin, archive: zipfile.ZipFile
) -> list[str]:
    if result.status is Status.NOT_SUBMITTED:
        return []
    names = []
    for notebook, page in feedback_pages(assignment, result):
        name = f"{notebook}.html"
        write_whole(course / "feedback" / result.student / assignment / name, page)
        archive.writestr((origin.return_prefix or f"{result.student}/") + name, page)
        names.append(name)
    return names


def _fill(roster: Roster, summary: ClassSummary) -> Filled:
    total = summary.max_score
    return roster.fill(
        [Grade(s.id, s.origin, s.score, total) for s in summary.students if s.submitted]
    )


def _roster_lines(filled: Filled, summary: ClassSummary) -> list[str]:
    groups = {
        "Not matched to a row, so not filled in": list(filled.unmatched),
        "No score, so left as they were": [
            student.id
            for student in summary.students
            if student.submitted and student.score is None
        ],
        "No submission, so left as they were": [
            f"“{p.name}”" if "," in p.name else p.name or p.id for p in filled.absent
        ],
    }
    notes = [f"  {label}: {listed(names)}." for label, names in groups.items() if names]
    return [f"  Filled in {filled.summary}.", *notes]


def _grades_table(summary: ClassSummary) -> bytes:
    def number(value: float | None) -> str:
        return "" if value is None else points(value, places=4)

    table = io.StringIO()
    writer = csv.writer(table)
    tasks = [as_spreadsheet_text(task.name) for task in summary.tasks]
    writer.writerow(
        ["student", "status", "score", "max_score", *tasks, "name", "late", "late_penalty"]
    )
    total = number(summary.max_score)
    for student in summary.students:
        scores = map(number, student.scores or [None] * len(tasks))
        outcome = [as_spreadsheet_text(student.id), student.status, number(student.score), total]
        lateness = ["yes" if student.late else "", number(student.late_penalty or None)]
        writer.writerow([*outcome, *scores, as_spreadsheet_text(student.name), *lateness])
    return table.getvalue().encode(errors="replace")
