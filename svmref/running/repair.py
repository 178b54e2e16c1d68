"""Rebuilds a student's notebook on its template, keeping all that the student wrote."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from svmref.running.cells import KEY_VARIABLE, Cell
from svmref.running.matching import match_cells, same_text
from svmref.running.reading import Notebook
from svmref.running.template import Template

_NOTES = {
    "metadata": "Recognised cells that had lost their metadata",
    "type": "Gave cells their type back",
    "copies": "Merged cells that stood more than once",
    "order": "Put cells back in order",
    "edited": "Restored locked cells that had been edited, running the edited text first",
    "missing": "Put back deleted cells",
    "unanswered": "Found no answer cell, and so used the blank one, for",
}


@dataclass(frozen=True)
class Repaired:
    cells: tuple[Cell, ...]  # every cell of the template once, among the student's added cells
    repairs: tuple[str, ...]
    answered: int  # how many answer cells differ from the blank
    lost: int  # how many answer cells were not found at all


def fits(notebook: Notebook, template: Template) -> bool:
    """Whether this is a copy of the template, however damaged, and not some other notebook."""
    labels = {label for cell in notebook.cells for label in (cell.id, cell.grade_id) if label}
    if template.cells and template.cells[0].id in labels:
        return True
    if any(task in labels or f"{task}_answer" in labels for task in template.tasks):
        return True
    code = (cell for cell in notebook.cells if cell.kind != "markdown")
    if template.tasks and (checked := {task for cell in code for task in cell.tasks_mentioned}):
        return not checked.isdisjoint(template.tasks)
    found = {place for place in match_cells(notebook.cells, template.cells) if place is not None}
    # Every chapter has the same key cell, and any cell can stand in for a written answer.
    return any(
        cell.is_test or "def " in cell.source or cell.grade_id in labels - {KEY_VARIABLE}
        for cell in (template.cells[place] for place in found)
        if cell.is_test or cell.is_answer
    )


def repair(notebook: Notebook, template: Template) -> Repaired:
    cells, blanks = notebook.cells, template.cells
    places = match_cells(cells, blanks)
    copies: dict[int, list[int]] = {}
    for position, place in enumerate(places):
        if place is not None:
            copies.setdefault(place, []).append(position)
    best = {place: _best_copies(found, cells, blanks[place]) for place, found in copies.items()}
    in_order = _longest_ordered_run(sorted((p, place) for place in best for p in best[place]))
    chosen = {place: in_order.get(place, found[-1]) for place, found in best.items()}

    notes: dict[str, list[str]] = {kind: [] for kind in _NOTES}
    rebuilt = []
    for place, blank in enumerate(blanks):
        theirs = cells[chosen[place]] if place in chosen else None
        rebuilt.append(_rebuild(blank, theirs, template))
        if blank.grade_id:
            repeated, moved = len(copies.get(place, ())) > 1, place not in in_order
            for kind in _damage(blank, theirs, repeated, moved):
                notes[kind].append(blank.grade_id)

    def is_their_own(position: int) -> bool:
        place = places[position]
        if place is None:
            return True
        known = (blanks[place].source, cells[chosen[place]].source)
        return not any(same_text(cells[position].source, source) for source in known)

    added = [position for position in range(len(cells)) if is_their_own(position)]
    before = _places_of_added(added, chosen, in_order, blanks)
    result: list[Cell] = []
    for place, group in enumerate([*rebuilt, []]):
        result += [_as_added(cells[position]) for position in before.get(place, ())] + group
    answered = sum(
        blank.is_answer and not same_text(blank.source, group[-1].source)
        for blank, group in zip(blanks, rebuilt, strict=True)
    )
    repairs = tuple(f"{_NOTES[kind]}: {_list(names)}." for kind, names in notes.items() if names)
    return Repaired(tuple(result), repairs, answered, len(notes["unanswered"]))


def _best_copies(positions: list[int], cells: Sequence[Cell], blank: Cell) -> list[int]:
    """Of an answer, the copies that the student wrote in; of any other cell, the untouched ones."""
    wanted = [p for p in positions if same_text(cells[p].source, blank.source) != blank.is_answer]
    return wanted or positions


def _longest_ordered_run(pairs: list[tuple[int, int]]) -> dict[int, int]:
    """Of (position, place) pairs, the most that are in the template's order: place to position."""
    runs: list[list[tuple[int, int]]] = []
    for position, place in pairs:
        length = bisect_left(runs, place, key=lambda run: run[-1][0])
        runs[length : length + 1] = [[*(runs[length - 1] if length else ()), (place, position)]]
    return dict(runs[-1]) if runs else {}


def _places_of_added(
    added: list[int], chosen: dict[int, int], in_order: dict[int, int], blanks: Sequence[Cell]
) -> dict[int, list[int]]:
    """Before which cell of the template each added cell runs."""
    standing = sorted((position, place) for place, position in chosen.items())
    before: dict[int, list[int]] = {}
    for position in added:
        later = [place for other, place in standing if other > position]
        earlier = [place for other, place in standing if other < position and place in in_order]
        start = earlier[-1] + 1 if earlier else 0
        end = next((place for place in later if place in in_order), len(blanks))
        # Cells that are put back here: the added cell follows the supplied ones and the blank
        # answers, which would undo it, and precedes the tests, which may need it.
        target = next((place for place in range(start, end) if blanks[place].is_test), end)
        # It stays above an answer that was moved, whose helper it may be.
        if later and blanks[later[0]].is_answer:
            target = min(target, later[0])
        before.setdefault(target, []).append(position)
    return before


def _rebuild(blank: Cell, theirs: Cell | None, template: Template) -> list[Cell]:
    if blank.is_locked:
        trusted = replace(blank, source=template.locked_sources.get(blank.grade_id, blank.source))
        # Editors that ignore the lock invite an import or an answer in a supplied cell.
        if theirs and blank.kind == "code" and not same_text(theirs.source, blank.source):
            return [_as_added(theirs), trusted]
        return [trusted]
    if theirs is None:
        return [blank]
    kind = blank.kind if blank.grade_id else theirs.kind
    return [replace(blank, kind=kind, source=theirs.source, attachments=theirs.attachments)]


def _as_added(cell: Cell) -> Cell:
    return Cell(cell.kind, cell.source, attachments=cell.attachments, added=True)


def _damage(blank: Cell, theirs: Cell | None, repeated: bool, moved: bool) -> list[str]:
    if theirs is None:
        return ["unanswered" if blank.is_answer else "missing"]
    faults = {
        "metadata": theirs.grade_id != blank.grade_id,
        "type": theirs.kind != blank.kind,
        "copies": repeated,
        "order": moved,
        "edited": blank.is_locked and not same_text(theirs.source, blank.source),
    }
    return [kind for kind, found in faults.items() if found]


def _list(names: list[str]) -> str:
    return (
        ", ".join(names) if len(names) <= 4 else f"{', '.join(names[:3])} and {len(names) - 3} more"
    )
