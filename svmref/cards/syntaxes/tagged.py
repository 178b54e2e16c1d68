"""The Q:, A: and C: cards of hashcards."""

import re
from collections.abc import Iterator

from svmref.cards.source import Source, Stretch
from svmref.cards.syntaxes.entry import Blank, Entry

_MARKS = re.compile(r"^(?:(?P<tag>[QAC]):(?!:|\\[A-Z])|---+[ \t]*$)", re.MULTILINE)
_BRACKETS = re.compile(r"!\[\[.*?\]\]|!\[[^\]]*\]|\\.|[\[\]]")
_TEX_BRACKETS = re.compile(
    r"(?:\\sqrt|\\\\|\\x[a-z]+arrow)\s*\[[^\]]*\]|\\(?:left|right|[bB]igg?[lr]?)\s*[\[\]]|\\.|[\[\]]"
)


def evidence(source: Source) -> int:
    marks = list(_MARKS.finditer(source.covered))
    tags = [mark["tag"] for mark in marks]
    # "A:", "B:" and "C:" may be no more than the options of a quiz.
    blanks = sum("[" in source[text] for mark, text in _sections(source) if mark["tag"] == "C")
    return tags.count("Q") + blanks


def entries(source: Source) -> Iterator[Entry]:
    sections = iter(_sections(source))
    for mark, text in sections:
        if mark["tag"] == "A":
            raise source.error("this A: has no Q: before it.", mark.start())
        if mark["tag"] == "C":
            yield Entry(mark.start(), text, blanks=_blanks(source, text))
        elif mark["tag"] == "Q":
            answer = next(sections, None)
            if answer is None or answer[0]["tag"] != "A":
                raise source.error("this Q: has no A: after it.", mark.start())
            yield Entry(mark.start(), text, answer[1])


def _sections(source: Source) -> Iterator[tuple[re.Match[str], Stretch]]:
    marks = list(_MARKS.finditer(source.covered))
    for number, mark in enumerate(marks, 1):
        end = marks[number].start() if number < len(marks) else len(source.text)
        text = source.trimmed(mark.end(), end)
        # A heading with nothing under it introduces the next card, and is no part of this one.
        while (last := source.covered.rfind("\n", text.start, text.end)) >= 0:
            if not re.match(r"\n#{1,6} ", source.covered[last : last + 8]):
                break
            text = source.trimmed(text.start, last)
        yield mark, text


def _blanks(source: Source, text: Stretch) -> tuple[Blank, ...]:
    """Brackets in maths are intervals and the like, unless the card has no others."""
    blanks = [
        blank
        for blank in _pairs(source.search(_BRACKETS, text), in_maths=False)
        if not re.match(r"\((?:\w+:|[^\s)]*[./#])", source.covered[blank.marked.end : text.end])
    ]
    for kind, marks in (("maths", _TEX_BRACKETS), ("code", _BRACKETS)):
        blanks = blanks or [
            blank
            for span in source.spans_in(text)
            if span.kind == kind
            for blank in _pairs(marks.finditer(source.text, span.start, span.end), kind == "maths")
        ]
    if not blanks:
        raise source.error("this C: card has no [blank].", text.start)
    return tuple(blanks)


def _pairs(marks: Iterator[re.Match[str]], in_maths: bool) -> Iterator[Blank]:
    """The outermost pairs of brackets that hold something. The [ of [0, 1) pairs with nothing."""
    opened: list[int] = []
    pairs: list[Stretch] = []
    for mark in marks:
        if mark[0] == "[":
            opened.append(mark.start())
        elif mark[0] == "]" and opened:
            start = opened.pop()
            while pairs and pairs[-1].start > start:
                pairs.pop()
            if mark.string[start + 1 : mark.start()].strip():
                pairs.append(Stretch(start, mark.end()))
    return (Blank(pair, Stretch(pair.start + 1, pair.end - 1), in_maths) for pair in pairs)
