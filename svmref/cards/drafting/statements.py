"""Finds what unmarked notes state without asking: definitions, and formulas under a label."""

import re

from svmref.cards.drafting.pieces import Piece
from svmref.cards.source import MATHS

_DEFINITION = re.compile(
    r"(?P<term>[^:.?!,;|]+?)\s*(?::(?:\*\*)?|\s[—–]|(?<=\*\*)\s+-)\s+(?P<meaning>\S.*)"
)
_GLOSSARY_LINE = re.compile(r"(?P<term>.+?) --? +(?P<meaning>.+)")
_NOT_A_TERM = re.compile(
    r"""(?:notes?|nb|examples?|hint|todo|warning|tip|source|see|date|author|title|tags|proof|step
    |remark|solution|reading|lecturer|homework|exam|due)(?:[ ]\d+|[ ]also)?$|\[[ x]\][ ]
    |(?:so|hence|then|thus|for|if|we|it|this|there|here|in)\b|.*\b(?:is|are|that|follows)$""",
    re.IGNORECASE | re.VERBOSE,
)
_UNFINISHED = re.compile(
    r"\b(?:is|are|as|by|that|have|gets?|gives|to|of|be|so|then|and|hence)$", re.I
)
LONGEST_TERM = 6  # words


def definition(piece: Piece) -> tuple[str, str] | None:
    """The two sides of "term: meaning"."""
    pattern = _GLOSSARY_LINE if piece.in_glossary else _DEFINITION
    found = pattern.fullmatch(piece.words) if piece.kind in ("prose", "item") else None
    if found is None:
        return None
    term = found["term"].strip("*_ ")
    if not term or len(term.split()) > LONGEST_TERM or _NOT_A_TERM.match(term):
        return None
    return piece.text[: found.end("term")].strip("*_ "), piece.text[found.start("meaning") :]


def is_title(piece: Piece) -> bool:
    """A heading, or what plain text has instead: a few words by themselves, with no full stop."""
    if piece.kind != "prose":
        return piece.kind == "heading"
    words = piece.words.strip("*_")
    return (
        piece.after_gap
        and not piece.in_glossary
        and len(words.split()) <= 8
        and words[:1].isupper()
        and not re.search(rf"[.:;,?!]|{MATHS}$", words)
        and not _UNFINISHED.search(words)
    )


def is_label(piece: Piece) -> bool:
    """Whether `piece` would name or introduce a formula that follows it."""
    return piece.kind in ("heading", "prose", "item") and not piece.words.endswith((".", "!"))


def carries_on(piece: Piece) -> bool:
    """Whether `piece` belongs with the formula before it."""
    return bool(re.match(r"(?:subject to|s\.t\.|such that|where|with|and)\b", piece.text, re.I))
