"""`svmref deck`."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from svmref.cards.syntaxes import NAMES
from svmref.cli.command import DONE, Commands, add_command


def register(commands: Commands) -> None:
    parser = add_command(
        commands,
        "deck",
        run,
        "write the course's cards, or your own, as a deck for Anki",
        ["svmref deck -o svm.apkg", "svmref deck my-notes/ -o biology.tsv"],
    )
    parser.add_argument(
        "notes",
        nargs="*",
        type=Path,
        metavar="NOTES",
        help="files or folders (default: the course)",
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE", help="an .apkg or a .tsv"
    )
    parser.add_argument(
        "--syntax", choices=NAMES, help="how cards are marked (default: detected in each file)"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace FILE even if svmref did not write it"
    )


def run(arguments: argparse.Namespace) -> int:
    from svmref.cards.anki.exporting import check_output, media_folder, write_deck
    from svmref.cards.loading import load_deck

    output = arguments.output
    check_output(output, arguments.force)
    deck = load_deck(arguments.notes, arguments.syntax)
    export = write_deck(deck, output)
    for warning in dict.fromkeys((*deck.warnings, *export.warnings)):
        print(f"svmref: {warning}", file=sys.stderr)

    read = [notes for notes in deck.notes if notes.cards]
    if arguments.notes and len(read) <= 20:
        for notes in read:
            print(f"{notes.file}: {_count(len(notes.cards), 'card')}, {notes.syntax} syntax")
    elif arguments.notes:
        for syntax, files in Counter(notes.syntax for notes in read).items():
            print(f"{_count(files, 'file')} in {syntax} syntax")
    print(f"Wrote {_count(len(export.notes), 'card')} to {output}. In Anki, choose File > Import.")
    if export.media and output.suffix.lower() == ".tsv":
        print(f"Copy the pictures in {media_folder(output)} into Anki's collection.media folder.")
    return DONE


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
