"""The .apkg form: notes, subdecks and pictures in one file."""

import hashlib
import io
import itertools
import json
import sqlite3
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import genanki

from svmref.cards.anki.changes import NEVER_EDITED, change_times
from svmref.cards.anki.note import Note

MARK = b"svmref deck, format 1"

# Frozen: to Anki, a new id, field or template name is another note type, and no note would update.
NOTE_TYPE = genanki.Model(
    1_781_204_913,
    "svmref",
    fields=[{"name": name} for name in ("Front", "Back", "InPlace", "Extra", "Spare")],
    templates=[
        {
            "name": "Card",
            "qfmt": "{{Front}}",
            "afmt": '{{^InPlace}}{{Front}}<hr id="answer">{{/InPlace}}{{Back}}{{Extra}}',
        }
    ],
    # No text colour is set, so that words and maths follow Anki's theme.
    css="""\
.card { font: 20px/1.5 system-ui, sans-serif; text-align: left; max-width: 40em; margin: 1em auto;
  padding: 0 1em; }
mark { color: inherit; background: rgba(90, 150, 255, 0.3); padding: 0 0.2em; border-radius: 4px; }
img { display: block; margin: 0.5em auto; border-radius: 6px; }
pre, mjx-container[display] { overflow-x: auto; overflow-y: hidden; }
table { border-collapse: collapse; }
th, td { border: 1px solid gray; padding: 0.2em 0.6em; }
""",
)


class _DatedNote(genanki.Note):  # type: ignore[misc]
    """genanki gives a whole package one time; Anki needs one for each note."""

    def __init__(self, note: Note, changed: int, position: int):
        in_place = "yes" if note.card.kind == "blank" else ""
        fields = [note.front, note.back, in_place, "", ""]
        super().__init__(NOTE_TYPE, fields, tags=note.tags, guid=note.guid, due=position)
        self.changed = changed

    def write_to_db(self, cursor: sqlite3.Cursor, _: float, deck: int, ids: Iterator[int]) -> None:
        super().write_to_db(cursor, self.changed, deck, ids)


def package_bytes(notes: list[Note], media: dict[str, bytes]) -> bytes:
    names = dict.fromkeys(note.deck for note in notes)
    decks = {name: genanki.Deck(_deck_id(name), name) for name in names}
    for position, (note, changed) in enumerate(zip(notes, change_times(notes), strict=True), 1):
        decks[note.deck].add_note(_DatedNote(note, changed, position))
    # genanki's own writer leaves a copy of the deck in the temporary folder.
    with closing(sqlite3.connect(":memory:")) as collection:
        ids = itertools.count(int(time.time() * 1000) - 2 * len(notes))
        # The note type's time never moves, so a user's own styling of it survives an import.
        genanki.Package(list(decks.values())).write_to_db(collection.cursor(), NEVER_EDITED, ids)
        collection.commit()
        database = collection.serialize()
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = MARK
        archive.writestr("collection.anki2", database)
        archive.writestr("media", json.dumps(dict(enumerate(media))))
        for number, content in enumerate(media.values()):
            archive.writestr(str(number), content)
    return package.getvalue()


def is_ours(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.comment == MARK
    except zipfile.BadZipFile:
        return False


def _deck_id(name: str) -> int:
    return 2**31 + int.from_bytes(hashlib.sha256(name.encode()).digest()[:5])
