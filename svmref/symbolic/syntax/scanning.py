"""Cuts text into tokens, and drops what only affects its look: fonts, spacing, environments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from svmref.symbolic.limits import MAX_CHARACTERS, MAX_DIGITS
from svmref.symbolic.syntax.characters import as_latex
from svmref.symbolic.syntax.vocabulary import COMMANDS, PHRASES, SIGNS, WORDS
from svmref.symbolic.verdicts import UnreadableError


class Token(NamedTuple):
    kind: str
    text: str
    at: int
    glued: bool = False  # no space stands between this token and the one before


def _any_of(spellings: Iterator[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_PIECE = re.compile(
    rf"""(?P<layout>(\\left\s*\\\{{\s*(?=\\begin)|\\(right|left)\s*\.|\bnp\.(linalg\.)?
        |\\?arg(?=\}}?(\s|\\[,;! ])*\\m(in|ax)|(\s|\\[,;! ])+m(in|ax))
        |\\(label|tag|hspace|vspace|phantom|color|textcolor|overset|stackrel)\*?\{{[^{{}}]*\}}))
    |\\+(?P<edge>begin|end)\s*\{{(?P<environment>[A-Za-z]+)\*?\}}(\{{[lcr|@ 0-9]+\}})?
    |(?P<slashes>\\+)(?P<command>operatorname\*|[A-Za-z]+|\[-?[0-9.]+[a-z]{{2}}\]|[^\\]|$)
    |(?P<number>([0-9]+(\.[0-9]+)?|(?<![\w.)}}])\.[0-9]+)(e-?[0-9]{{1,2}}(?![0-9]))?)
    |(?<![A-Za-z])(?P<phrase>(?i:{"|".join(PHRASES)}))(?![A-Za-z])
    |(?P<letters>[A-Za-z]+)
    |(?P<sign>{_any_of(iter(SIGNS))})
    |(?P<space>\s+)
    |(?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_WORD_OR_LETTER = re.compile(_any_of(word for word in WORDS if len(word) > 2) + "|.")


def scan(text: str) -> list[Token]:
    if len(text) > MAX_CHARACTERS:
        raise UnreadableError(f"A formula may have {MAX_CHARACTERS:,} characters", MAX_CHARACTERS)
    latex, places = as_latex(text)
    tokens: list[Token] = []
    glued = False
    for match in _PIECE.finditer(latex):
        in_text = [token.text for token in tokens[-2:]] == ["text", "{"]
        for kind, spelling, offset in _meanings(match, in_text, places[match.start()]):
            if kind != "SPACE":
                tokens.append(Token(kind, spelling, places[match.start() + offset], glued))
            glued = kind not in ("SPACE", "GAP")
    return _with_matrices(_without_fonts(tokens))


def _meanings(match: re.Match[str], in_text: bool, at: int) -> Iterator[tuple[str, str, int]]:
    piece = match[0]
    if match["edge"]:
        is_matrix = match["environment"].endswith("matrix")
        yield (match["edge"].upper() if is_matrix else "SPACE"), "", 0
    elif match["slashes"]:
        yield from _command(len(match["slashes"]), match["command"], at)
    elif match["number"]:
        if len(piece) > MAX_DIGITS:
            raise UnreadableError(f"A number may have {MAX_DIGITS} digits", at)
        yield "NUMBER", piece, 0
    elif match["phrase"]:
        yield *next(PHRASES[key] for key in PHRASES if re.fullmatch(key, piece, re.I)), 0
    elif match["letters"]:
        yield from _letters(piece, in_text, 0)
    elif match["sign"]:
        yield *SIGNS[piece], 0
    elif match["other"]:
        raise UnreadableError(f"The character {piece!r} is not understood", at)
    else:
        yield ("GAP" if "\n" in piece and match["space"] else "SPACE"), "", 0


def _letters(run: str, in_text: bool, offset: int) -> Iterator[tuple[str, str, int]]:
    if run in WORDS or in_text:
        yield *WORDS.get(run, ("NAME", run)), offset
        return
    for part in _WORD_OR_LETTER.finditer(run):
        is_transpose = part[0] == "T" and 0 < part.start() < len(run) - 1  # wTx
        kind = "TAG" if is_transpose else "NAME"
        yield *WORDS.get(part[0], (kind, part[0])), offset + part.start()


def _command(slashes: int, name: str, at: int) -> Iterator[tuple[str, str, int]]:
    name = name.removesuffix("*") if len(name) > 1 else name
    # Markdown exports double the backslash of a command, so that it looks like a line break.
    doubled = slashes == 2 and name in COMMANDS and name not in "(["
    if slashes > 1 and not doubled:
        yield "BREAK", "", 0
        if slashes % 2 == 0:
            yield from _after_break(name, slashes, at)
            return
    if name in COMMANDS:
        yield *COMMANDS[name], 0
    elif not name.strip():
        yield "GAP", "", 0
    else:
        raise UnreadableError(f"The command \\{name[:30]} is not understood", at)


def _after_break(piece: str, offset: int, at: int) -> Iterator[tuple[str, str, int]]:
    if not re.fullmatch(r"\[.+\]", piece):
        for match in _PIECE.finditer(piece):
            for kind, text, inner in _meanings(match, False, at):
                yield kind, text, offset + inner


def _without_fonts(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    closes_font: list[bool] = []
    font = accent = ""
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.kind == "FONT":
            font = token.text
        elif token.kind == "ACCENT":
            accent = token.text + " "
        elif token.text == "{":
            closes_font.append(previous is not None and previous.kind in ("FONT", "ACCENT"))
            if not closes_font[-1]:
                kept.append(token)
        elif token.text == "}" and closes_font and closes_font.pop():
            font = ""
        else:
            if accent and token.kind != "NAME":
                raise UnreadableError("An accent belongs on a single letter", token.at)
            if font == "bold" and token.text == "1":
                token = token._replace(kind="NAME", text="ones")
            kept.append(token._replace(text=accent + token.text))
            font = accent = ""
    if accent or font or any(closes_font):
        raise UnreadableError("A font or accent command is left unfinished", tokens[-1].at)
    return kept


def _with_matrices(tokens: list[Token]) -> list[Token]:
    """Writes a one-row or one-column matrix as a list, and drops alignment marks elsewhere."""
    kept: list[Token] = []
    separators: set[str] | None = None
    for token in tokens:
        if token.kind == "BEGIN":
            separators = set()
            kept.append(Token("OPEN", "(", token.at))
        elif token.kind == "END":
            if separators is None or len(separators) > 1:
                raise UnreadableError("Only a matrix of one row or one column is read", token.at)
            separators = None
            kept.append(Token("CLOSE", ")", token.at))
        elif separators is not None and token.kind in ("BREAK", "AMPERSAND"):
            separators.add(token.kind)
            kept.append(Token("COMMA", ",", token.at))
        else:
            kept.append(token._replace(kind="GAP") if token.kind == "AMPERSAND" else token)
    return kept
