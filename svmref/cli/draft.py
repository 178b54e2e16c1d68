"""`svmref draft`."""

import argparse
import sys
from pathlib import Path

from svmref.cli.command import DONE, Commands, add_command
from svmref.errors import InputError
from svmref.textfiles import MEGABYTE, read_text


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "draft",
        run,
        "propose cards from notes that have no card markup",
        ["svmref draft lecture.txt > cards.md"],
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="plain text, Markdown or LaTeX")


def run(arguments: argparse.Namespace) -> int:
    from svmref.cards.drafting.proposing import as_notes, propose, with_refutations

    file = arguments.file
    text = read_text(file, limit=2 * MEGABYTE)
    latex = file.suffix.lower() == ".tex"
    drafts = propose(text, latex=latex)
    if not drafts:
        raise InputError('found no question, "term: definition" or labelled formula.', file)
    drafts = with_refutations(drafts, refuted_formulas(text, latex))
    print(as_notes(drafts, file.stem), end="")
    missing = sum(draft.answer_missing for draft in drafts)
    refuted = sum(bool(draft.refutations) for draft in drafts)
    summary = (
        f"Cards drafted: {len(drafts)}. Answer missing: {missing}. Formula refuted: {refuted}."
    )
    print(summary + " Search for CHECK." * bool(missing or refuted), file=sys.stderr)
    return DONE


def refuted_formulas(text: str, latex: bool) -> list[tuple[int, str]]:
    """The line of each formula that the proofreader refutes, and why."""
    from svmref.symbolic.proofreading import proofread

    return [(f.line, f.message) for f in proofread(text, latex=latex) if f.verdict == "refuted"]
