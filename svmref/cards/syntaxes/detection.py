"""Chooses one syntax for a file, because the marks of each are ordinary text in the others."""

from svmref.cards.source import Source
from svmref.cards.syntaxes import NAMES, headings, obsidian, quoted, tagged
from svmref.cards.syntaxes.entry import Entry

_SYNTAXES = dict(zip(NAMES, (quoted, tagged, obsidian, headings), strict=True))


def detect(source: Source) -> str | None:
    """The syntax with the most marks. Stray colons never outvote a syntax that is unmistakable."""
    evidence: dict[str, int] = {name: module.evidence(source) for name, module in _SYNTAXES.items()}
    others = any(count for name, count in evidence.items() if name != "obsidian")
    if others and not (obsidian.is_tagged(source) and evidence["obsidian"] > 1):
        evidence["obsidian"] = 0
    best = max(evidence, key=evidence.__getitem__)
    return best if evidence[best] else None


def entries(source: Source, syntax: str) -> list[Entry]:
    return list(_SYNTAXES[syntax].entries(source))
