"""A card as Anki stores it."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass

from svmref.cards.card import Card
from svmref.cards.pictures import Picture
from svmref.cards.rendering import Pictures, back_html, front_html

# Anki acts on these wherever they stand in a field; [latex] even runs a program.
_ANKI_TAG = re.compile(r"\[(?=/?(?:latex|\$\$?)\]|sound:|anki:|\[type:)", re.IGNORECASE)
# Night mode does not invert pictures, so black lines on a clear ground would vanish.
_PICTURE = '<img style="background:white;max-width:100%"'


@dataclass(frozen=True)
class Note:
    card: Card
    front: str
    back: str

    @property
    def guid(self) -> str:
        return _hash("svmref", self.card.id)

    @property
    def deck(self) -> str:
        return "::".join(_plain(name) for name in self.card.deck)

    @property
    def tags(self) -> list[str]:
        chapter = _plain(self.card.file.stem).replace(" ", "_")
        return [chapter, *(f"task::{task}" for task in self.card.tasks)]

    @property
    def fingerprint(self) -> str:
        """Changes exactly when Anki's copy needs an update."""
        return _hash(self.front, self.back, *self.tags)


def as_note(card: Card, address: Callable[[Picture], str], warn: Callable[[str], None]) -> Note:
    pictures = Pictures(address, lambda problem: warn(f"{card.file}:{card.line}: {problem}"))
    return Note(card, _field(front_html(card, pictures)), _field(back_html(card, pictures)))


def _field(html: str) -> str:
    """On one line, and free of the characters with which Anki parts fields."""
    html = re.sub(r"(?s)<pre>.*?</pre>", lambda code: code[0].replace("\n", "<br>"), html)
    html = re.sub(r"[\x00-\x1f\x85\u2028\u2029]", " ", html.replace("\t", "&#9;"))
    return _ANKI_TAG.sub("&#91;", html).replace('<img class="picture"', _PICTURE)


def _plain(name: str) -> str:
    """Nothing that a web view or a spreadsheet would act on."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    words = re.sub(r'[<>"$\\*`]|::', " ", printable).split()
    return " ".join(words).lstrip("=+-@# ") or "Notes"


def _hash(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]
