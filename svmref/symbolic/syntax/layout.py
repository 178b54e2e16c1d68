"""Finds the parts of a statement: its clauses and, in a problem, the sense and the variables."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from svmref.symbolic.limits import MAX_CLAUSES
from svmref.symbolic.syntax.nesting import CLOSERS, Group, Item, ends_operand
from svmref.symbolic.syntax.scanning import Token
from svmref.symbolic.verdicts import UnreadableError

_INDICES = r"[i-nt](?: , [i-n])*"
_SIZE = r"(?:[NnmMlDdp]|ell)"
_ONE_TO_N = rf"1 (?:(?:, )?(?:2 )?(?:, )?\.\.\. (?:, )?|: ){_SIZE}"
_RANGE = (
    rf"(?:{_INDICES} (?:=|in) (?:{_ONE_TO_N}|(?:\\?\{{|\[) (?:{_ONE_TO_N}|(?:1 , )?{_SIZE}) "
    rf"(?:\\?\}}|\]))|1 <= {_INDICES} <= {_SIZE})"
)
_EVERY = rf"(?:(?:forall|for all) (?:{_RANGE}|{_INDICES}(?! (?:in|[<>!=]=?|_) ))|{_RANGE})"
_REAL = r"\w+(?: _ \w \})?(?: , \w+)* in R(?: \^ [^}]* \})?(?! \+)"
# "For all i" is how a free index is read anyway, and every symbol is real.
_SAYS_NOTHING = re.compile(rf"(?:{_EVERY}|\( {_EVERY} \)|{_REAL})(?: :)? ")
_SEPARATORS = ("COMMA", "AND", "BREAK", "ST", "SO", "WHERE", "WRT")


@dataclass
class Clause:
    items: list[Item]
    joint: str = ""  # the kind of token that came before it


@dataclass
class Layout:
    clauses: list[Clause]
    sense: str | None = None
    variables: list[list[Item]] = field(default_factory=list)


def lay_out(items: list[Item]) -> Layout:
    """In a problem the first clause is the objective, and the others are constraints."""
    items = _trimmed(_without_quantifiers(items))
    sense, under, items = _heading(_without_name_of_optimum(items))
    if sense and len(items) == 1 and isinstance(items[0], Group) and items[0].text == "\\{":
        inside = items[0].items  # min {objective : constraints}
        items = [Token("ST", "s.t.", item.at) if item.kind == "COLON" else item for item in inside]
    layout = Layout([], sense)
    in_variables = False
    for clause in _clauses(items, is_problem=sense is not None):
        in_variables = clause.joint == "WRT" or (in_variables and clause.joint in ("COMMA", "AND"))
        if in_variables and sense:
            under.append(clause.items)
        else:
            layout.clauses.append(clause)
    if not layout.clauses:
        raise UnreadableError("There is no formula here", items[0].at if items else 0)
    for entry in under:
        bounded = _has_relation(entry) and not _SAYS_NOTHING.fullmatch(_spelled(entry))
        if bounded:
            layout.clauses.append(Clause(entry, "ST"))
        layout.variables.append(_variable_in(entry))
    if len(layout.clauses) > MAX_CLAUSES:
        at = layout.clauses[MAX_CLAUSES].items[0].at
        raise UnreadableError(f"A statement may have {MAX_CLAUSES} parts", at)
    return layout


def split_before_problems(items: list[Item]) -> list[list[Item]]:
    """Cuts a derivation wherever a new problem starts, as in `max … ⟺ min …`."""
    parts: list[list[Item]] = [[]]
    for place, item in enumerate(items):
        if item.kind in ("SENSE", "EXTREME") and _heading(items[place:])[0]:
            before = parts[-1]
            while before and before[-1].kind in ("GAP", "BREAK", "COMMA", "SO"):
                before = before[:-1]
            if before and before[-1].text == "=" and _heading(_trimmed(before))[0]:
                before = before[:-1]
            if before and len(before) < len(parts[-1]):
                parts[-1:] = [before, []]
        parts[-1].append(item)
    if len(parts) > MAX_CLAUSES:
        raise UnreadableError(f"A derivation may have {MAX_CLAUSES} lines", parts[-1][0].at)
    return parts


def _spelled(items: list[Item]) -> str:
    return "".join(
        f"{item.text} {_spelled(item.items)}{CLOSERS.get(item.text, '}')} "
        if isinstance(item, Group)
        else f"{item.text} " * (item.kind != "GAP")
        for item in items
    )


def _without_quantifiers(items: list[Item]) -> list[Item]:
    pieces = [_spelled([item]) for item in items]
    spelled = "".join(pieces)
    kept: list[Item] = []
    offset = skip_to = 0
    for place, (item, piece) in enumerate(zip(items, pieces, strict=True)):
        starts = not place or item.kind == "FORALL" or item.text in ("(", "i")
        starts = starts or items[place - 1].kind in (*_SEPARATORS, "GAP")
        match = _SAYS_NOTHING.match(spelled, offset) if starts and offset >= skip_to else None
        if match:
            _refuse_samples_up_to_d(match[0], spelled, item.at)
            skip_to = match.end()
            kept.append(Token("COMMA", ",", item.at))
        elif offset >= skip_to:
            kept.append(item)
        offset += len(piece)
    return kept


def _refuse_samples_up_to_d(quantifier: str, spelled: str, at: int) -> None:
    """`y_i …, i = 1, …, D` is not "for all i"."""
    for letter in re.findall(r"\b[i-n]\b", quantifier) if " D " in quantifier else ():
        if re.search(rf"\b(?:y|alpha|lambda|xi|zeta) _ {letter} ", spelled):
            raise UnreadableError(f"{letter} runs over the N samples, not up to D", at)


def _trimmed(items: list[Item]) -> list[Item]:
    start, end = 0, len(items)
    while start < end and items[start].kind in ("GAP", "BREAK", "COLON", "COMMA"):
        start += 1
    while start < end and (
        items[end - 1].kind in ("GAP", "BREAK", "COMMA") or items[end - 1].text == "."
    ):
        end -= 1
    return items[start:end]


def _without_name_of_optimum(items: list[Item]) -> list[Item]:
    """Drops the left side of `(w*, b*) = argmin …`, unless the chain goes on to another side."""
    equals = next((place for place, item in enumerate(items) if item.kind == "REL"), 0)
    if not equals or items[equals].text != "=" or _heading(items)[0]:
        return items
    sense, _, rest = _heading(items[equals + 1 :])
    objective = _clauses(rest, is_problem=True)[:1] if sense else []
    return items[equals + 1 :] if objective and not _has_relation(objective[0].items) else items


def _heading(items: list[Item]) -> tuple[str | None, list[list[Item]], list[Item]]:
    """The sense of a problem, the entries written under it, and the rest."""
    if not items or items[0].kind not in ("SENSE", "EXTREME"):
        return None, [], items
    word, rest = items[0], _trimmed(items[1:])
    first = rest[0] if rest else None
    if isinstance(first, Group) and first.text == "_":
        entries = _split(first.items)
        if entries and re.match(r"(1 <= )?[i-l] ", _spelled(entries[0])):
            return None, [], items
        return word.text, entries, _trimmed(rest[1:])
    while isinstance(first, Group) and len(first.items) == 1:
        first = first.items[0]
    if word.kind == "EXTREME" and isinstance(first, Group) and len(_split(first.items)) > 1:
        return None, [], items
    if first and first.kind == "WRT":
        ends = [n for n, item in enumerate(rest) if item.kind in ("COLON", "GAP", "BREAK")]
        if ends:
            return word.text, _split(rest[1 : ends[0]]), _trimmed(rest[ends[0] :])
    return word.text, [], rest


def _split(items: list[Item]) -> list[list[Item]]:
    if len(items) == 1 and isinstance(items[0], Group) and items[0].text in ("(", "\\{"):
        items = items[0].items
    cuts = [n for n, item in enumerate(items) if item.kind in ("COMMA", "AND", "BREAK", "COLON")]
    entries = [items[start + 1 : end] for start, end in pairwise([-1, *cuts, len(items)])]
    return [entry for entry in entries if entry]


def _variable_in(entry: list[Item]) -> list[Item]:
    if isinstance(entry[0], Group) and entry[0].items:
        entry = entry[0].items
    start = next((n for n, item in enumerate(entry) if item.kind == "NAME"), 0)
    end = next((n for n in range(start + 1, len(entry)) if entry[n].kind == "REL"), len(entry))
    return entry[start:end]


def _has_relation(items: list[Item]) -> bool:
    return any(item.kind == "REL" for item in items)


def _clauses(items: list[Item], is_problem: bool) -> list[Clause]:
    pieces = [Clause([])]
    for item in items:
        if item.kind not in (*_SEPARATORS, "GAP"):
            if pieces[-1].items or item.kind != "COLON":
                pieces[-1].items.append(item)
        elif pieces[-1].items:
            pieces.append(Clause([], item.kind))
        elif item.kind != "GAP" and (pieces[-1].joint == "GAP" or item.kind in _SEPARATORS[3:]):
            pieces[-1].joint = item.kind
    clauses: list[Clause] = []
    for place, piece in enumerate(pieces):
        if not piece.items:
            continue
        after_objective = is_problem and len(clauses) == 1
        if clauses and _continues(clauses[-1], piece, pieces[place + 1 :], after_objective):
            clauses[-1].items += piece.items
        else:
            clauses.append(piece)
    for clause in clauses:
        clause.items = _without_infinite_bound(_trimmed(clause.items) or clause.items)
    return clauses


def _without_infinite_bound(items: list[Item]) -> list[Item]:
    """`0 ≤ α < ∞` says only `0 ≤ α`."""
    unbounded = _spelled(items[-2:]) in ("< infty ", "<= infty ") and _has_relation(items[:-2])
    return items[:-2] if unbounded else items


def _continues(clause: Clause, piece: Clause, later: list[Clause], after_objective: bool) -> bool:
    """Whether a line break or a wide space falls inside one clause."""
    if piece.joint not in ("GAP", "BREAK"):
        return False
    first, last = piece.items[0], clause.items[-1]
    if first.kind in ("REL", "OP", "SCRIPT") or not (ends_operand(last) or last.text == "."):
        return True
    aligned = bool(later and later[0].joint == "GAP" and later[0].items)
    related = _has_relation(piece.items) or (aligned and later[0].items[0].kind == "REL")
    stands_alone = related and (after_objective or _has_relation(clause.items))
    if first.kind == "SIGN":
        # `a = b \\ + c = d` carries on, but `a ≥ 0 \\ -b ≤ 0` does not.
        return not (_has_relation(piece.items) and stands_alone and piece.joint == "BREAK")
    return piece.joint == "GAP" and not stands_alone
