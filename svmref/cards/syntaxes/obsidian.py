"""The cards of Obsidian's Spaced Repetition plugin."""

import re
from collections.abc import Iterator

from svmref.cards.source import COMMENT, Source, Stretch
from svmref.cards.syntaxes.entry import Blank, Entry

_TAG = re.compile(r"(?<!\S)#flashcards((?:/[\w-]+)*)(?![\w-])")
_TAG_IN_FRONT_MATTER = re.compile(r"^tags?:.*?(?:\n\s*-.*?)*?\bflashcards((?:/[\w-]+)*)", re.M)
# A block is a run of lines, none of them blank, a heading, a rule, or only tags and comments.
_BLOCK = re.compile(
    rf"(?:^(?!#{{1,6}} |---+[ \t]*$|(?:[ \t{COMMENT}]|#[\w/-]++)*+$).+\n?)+", re.MULTILINE
)
_LINE = re.compile(r".+")
_DIVIDER = re.compile(r"^[ \t]*(\?\??)[ \t]*$", re.MULTILINE)
_COLONS = re.compile(r"(?<!:):{2,3}(?!:)")
# The plugin lets a blank have a number and a hint: ==1;;answer;;hint== or ==answer==^[hint].
_HIGHLIGHT = re.compile(
    r"(?<!=)==(?![\s=])(?:\d+;;)?(.{1,1000}?)(?:;;[^=\n]{0,200})?(?<![\s=])==(?!=)"
    r"(?:\^\[[^\]\n]*\])?"
)
_LEADER = re.compile(r"[ \t]*(?:(?:[-*+]|\d+\.)[ \t]+)?(?:#flashcards\S*[ \t]+)?")
_CODE_NAME = re.compile(r"\b(?:std|boost|cv|self|crate)::|::\w+[(<]|\[::|::\d*\]")


def is_tagged(source: Source) -> bool:
    return bool(_TAG.search(source.covered) or _TAG_IN_FRONT_MATTER.search(source.front_matter))


def evidence(source: Source) -> int:
    """Highlights alone are no evidence: people highlight notes that hold no cards."""
    separators = sum(
        _separator(source, Stretch(*line.span())) is not None
        for line in _LINE.finditer(source.covered)
        if "::" in line[0].strip(": \t")
    )
    return separators + len(_DIVIDER.findall(source.covered)) + is_tagged(source)


def entries(source: Source) -> Iterator[Entry]:
    in_front_matter = _TAG_IN_FRONT_MATTER.search(source.front_matter)
    deck = in_front_matter[1] if in_front_matter else ""
    tags = list(_TAG.finditer(source.covered))[::-1]
    for block in _BLOCK.finditer(source.covered):
        while tags and tags[-1].start() <= block.start():
            deck = tags.pop()[1]
        yield from _block_entries(source, Stretch(*block.span()), tuple(deck.split("/")[1:]))


def _block_entries(source: Source, block: Stretch, deck: tuple[str, ...]) -> Iterator[Entry]:
    if divider := next(source.search(_DIVIDER, block), None):
        front = source.trimmed(block.start, divider.start())
        back = source.trimmed(divider.end(), block.end)
        yield Entry(block.start, front, back, both_ways=divider[1] == "??", deck=deck)
        return
    rest = block.start
    for line in source.search(_LINE, block):
        if colons := _separator(source, Stretch(*line.span())):
            yield from _highlighted(source, source.trimmed(rest, line.start()), deck)
            leader = _LEADER.match(source.covered, line.start())
            front = source.trimmed(leader.end() if leader else line.start(), colons.start())
            back = source.trimmed(colons.end(), line.end())
            yield Entry(line.start(), front, back, both_ways=colons[0] == ":::", deck=deck)
            rest = line.end()
    yield from _highlighted(source, source.trimmed(rest, block.end), deck)


def _separator(source: Source, line: Stretch) -> re.Match[str] | None:
    """The colons between question and answer: not those of std::vector or of a ::: fence."""
    if source.covered[line.start : line.end].lstrip().startswith(":::"):
        return None
    in_names = {at for name in source.search(_CODE_NAME, line) for at in range(*name.span())}
    found = [
        colons
        for colons in source.search(_COLONS, line)
        if source.covered[colons.start() - 1] == "?" or colons.start() not in in_names
    ]
    set_apart = [colons for colons in found if source.covered[colons.start() - 1] in " ?"]
    return next(iter(set_apart or found), None)


def _highlighted(source: Source, text: Stretch, deck: tuple[str, ...]) -> Iterator[Entry]:
    blanks = tuple(
        Blank(Stretch(*marked.span()), Stretch(*marked.span(1)))
        for marked in source.search(_HIGHLIGHT, text)
    )
    if blanks:
        yield Entry(text.start, text, blanks=blanks, deck=deck)
