"""Turns the text of one notes file into cards."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from svmref.cards.card import Card, Kind, Notes
from svmref.cards.formulas import record_formulas, typeable
from svmref.cards.metadata import Label, read_metadata
from svmref.cards.source import Source, Stretch, without_asides
from svmref.cards.syntaxes import detection
from svmref.cards.syntaxes.entry import Blank, Entry
from svmref.mathtext import FILLERS
from svmref.mathtext.macros import Macro, definitions, expand

MOST_BLANKS = 100  # in one text, each of whose cards repeats the whole of it


@dataclass(frozen=True)
class _Face:
    """One card of an entry, before it has an id."""

    front: str
    back: str
    answer: Stretch
    name: str  # tells it from the entry's other cards
    clues: tuple[tuple[str, ...], ...]  # surest first


def parse_notes(
    text: str, file: Path, root: Path, syntax: str | None = None, macros: tuple[Macro, ...] = ()
) -> Notes:
    """`macros` are those of the folder, to which the file may add its own."""
    source = Source(text, file)
    metadata = read_metadata(source)
    syntax = syntax or metadata.syntax or detection.detect(source)
    if syntax == "obsidian":
        source.hide_asides()
        metadata = read_metadata(source)
    entries = detection.entries(source, syntax) if syntax else []
    macros += tuple(macro for span in source.spans for macro in definitions(span.tex))
    labels = [metadata.labels.pop(source.line_of(entry.start), None) for entry in entries]
    for stray in metadata.labels.values():
        raise source.error("no card follows this card comment.", stray.start)

    note_ids = list(_note_ids(source, entries, labels))
    formulas = record_formulas(source, list(zip(note_ids, entries, strict=True)), metadata.roles)
    formulas = {at: replace(each, tex=expand(each.tex, macros)) for at, each in formulas.items()}
    title = _title(source)
    deck = _deck(metadata.deck, file.relative_to(root), title)
    cards = []
    for note_id, entry, label in zip(note_ids, entries, labels, strict=True):
        faces = _blank_faces(source, entry, label) if entry.blanks else _faces(source, entry)
        for face in faces:
            answer = typeable(source, face.answer)
            named = label and (label.blanks or len(entry.blanks) < 2)
            cards.append(
                Card(
                    id=f"{note_id}.{face.name}" if face.name else note_id,
                    note_id=note_id,
                    kind=_kind(entry, face),
                    front=face.front,
                    back=face.back,
                    file=file,
                    line=source.line_of(entry.start),
                    root=root,
                    deck=entry.deck or deck,
                    tasks=label.tasks if label else (),
                    formula=formulas.get(answer.start) if answer else None,
                    macros=macros,
                    labelled=label is not None,
                    keeps_lines=syntax == "obsidian",
                    clues=() if named else _clues(face, label.id if label else file.stem),
                )
            )
    syntax = syntax if cards else None
    return Notes(file, root, text, title, syntax, tuple(cards), tuple(formulas.values()), macros)


def _digest(*parts: str) -> str:
    """The same however the lines are wrapped, and however the accents are encoded."""
    words = "\0".join(" ".join(part.split()) for part in parts)
    data = unicodedata.normalize("NFC", words).encode(errors="replace")  # a name may not be UTF-8
    return hashlib.sha256(data).hexdigest()[:16]


def _clues(face: _Face, scope: str) -> tuple[str, ...]:
    in_this_file = (_digest(scope, *clue) for clue in face.clues)
    return (*in_this_file, _digest(*face.clues[0]))  # the last outlives a new file name


def _note_ids(source: Source, entries: list[Entry], labels: list[Label | None]) -> Iterator[str]:
    """An id that was not given comes from the file's name and the question, never the answer."""
    seen: Counter[str] = Counter()
    for entry, label in zip(entries, labels, strict=True):
        if label:
            yield label.id
            continue
        question = _digest(source.file.stem, _filled(source, entry, lambda _: "…"))
        seen[question] += 1
        yield question if seen[question] == 1 else f"{question}-{seen[question]}"


def _faces(source: Source, entry: Entry) -> list[_Face]:
    assert entry.back is not None
    front, back = (_markdown(source[side], entry) for side in (entry.front, entry.back))
    if not (front and back):
        raise source.error(f"this card has no {'answer' if front else 'question'}.", entry.start)
    # A long answer knows its card when the question is reworded; a short one may be anyone's.
    by_answer = (("answered by", back),) if len(back) >= 40 else ()
    faces = [_Face(front, back, entry.back, "", ((front, back), (front,), *by_answer))]
    if entry.both_ways:
        clues = ("reversed", front, back), ("reversed", front), ("reversed to", back)
        faces.append(_Face(back, front, entry.front, "reversed", clues))
    return faces


def _blank_faces(source: Source, entry: Entry, label: Label | None) -> list[_Face]:
    """One plain card for each blank, so that none depends on its number."""
    count, names = len(entry.blanks), label.blanks if label else ()
    if count > MOST_BLANKS:
        raise source.error(f"a card may have at most {MOST_BLANKS} blanks.", entry.start)
    if names and not len(set(names)) == len(names) == count:
        raise source.error(f'"blanks:" must give {count} different names.', entry.start)
    outline = _filled(source, entry, lambda _: "…")
    faces = []
    for number, blank in enumerate(entry.blanks):
        answer = source[blank.answer]
        if not answer.strip():
            raise source.error("this blank is empty.", blank.marked.start)
        front, back = (_with_blank(source, entry, blank, shown) for shown in (False, True))
        name = names[number] if names else str(number + 1) if count > 1 else ""
        clues = (front, answer), (front,), (outline, "is", answer), (outline, str(number))
        faces.append(_Face(front, back, blank.answer, name, clues))
    return faces


def _with_blank(source: Source, entry: Entry, asked: Blank, shown: bool) -> str:
    def fill(blank: Blank) -> str:
        answer = source[blank.answer]
        if blank.in_maths:
            # Braces keep a blank whole after ^ or _, but would spoil the spacing of a lone \le.
            if blank is asked:
                return rf"{{\boxed{{{answer}}}}}" if shown else r"{\boxed{\;?\;}}"
            return f" {answer} " if re.fullmatch(r"\\[A-Za-z]+|.", answer) else f"{{{answer}}}"
        if blank is not asked:
            return answer
        if source.covered[blank.marked.start] == FILLERS["code"]:  # where no tag is read
            return answer if shown else "[…]"
        return f"<mark>{answer if shown else '[…]'}</mark>"

    return _filled(source, entry, fill)


def _filled(source: Source, entry: Entry, fill: Callable[[Blank], str]) -> str:
    text, done = "", entry.front.start
    for blank in entry.blanks:
        text += source.text[done : blank.marked.start] + fill(blank)
        done = blank.marked.end
    return _markdown(text + source.text[done : entry.front.end], entry)


def _markdown(text: str, entry: Entry) -> str:
    return (re.sub(r"\n {0,3}> ?", "\n", text) if entry.quoted else without_asides(text)).strip()


def _kind(entry: Entry, face: _Face) -> Kind:
    if entry.blanks:
        return "blank"
    if entry.spot_the_error:
        return "error"
    return "picture" if "![" in face.front else "question"


def _title(source: Source) -> str:
    first = next(source.headings(), None)
    if first is None or first[1] != "#" or "??" in first[2]:
        return source.file.stem
    return source[source.trimmed(*first.span(2))] or source.file.stem


def _deck(name: str | None, path: Path, title: str) -> tuple[str, ...]:
    """Anki sorts decks by name, so a file's number goes before its title."""
    number = re.match(r"\d+", path.stem)
    if number and title != path.stem:
        title = f"{number[0]} " + re.sub(r"^(?:Chapter )?\d+[.:]? +", "", title)
    return (*(name.split("::") if name else path.parent.parts), title)
