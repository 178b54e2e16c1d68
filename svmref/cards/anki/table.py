"""The .tsv form, for Anki's text import and for other programs."""

import csv
import io
from pathlib import Path

from svmref.cards.anki.note import Note

_MARK = "#generator:svmref"
_HEADER = f"""\
#separator:tab
#html:true
{_MARK}, format 1
#notetype:Basic
#guid column:3
#deck column:4
#tags column:5
"""


def table_text(notes: list[Note]) -> str:
    table = io.StringIO()
    csv.writer(table, delimiter="\t", lineterminator="\n").writerows(
        (note.front, note.back, note.guid, note.deck, " ".join(note.tags)) for note in notes
    )
    return _HEADER + table.getvalue()


def is_ours(file: Path) -> bool:
    with file.open("rb") as table:
        return f"\n{_MARK}".encode() in table.read(len(_HEADER))
