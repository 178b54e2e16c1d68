"""Folds `∂L/∂b` and `∇_w L` into single names, "d/db" and "d/dw"."""

from svmref.symbolic.syntax.nesting import Group, Item
from svmref.symbolic.syntax.scanning import Token


def fold_derivative(items: list[Item]) -> list[Item]:
    """The items with a leading derivative of a named function written as one name."""
    match items:
        case [Token("FRAC"), Group(items=[top, *named]), Group(items=[bottom, *variable]), *rest]:
            if not (_is_d(top) and _is_d(bottom)):
                return items
            after = rest if named and not _after_name(named) else _after_name(named or rest)
        case [Token("PARTIAL"), Group("_", variable), *rest]:
            after = _after_name(rest)
        case [top, Token("NAME"), Token(text="/"), bottom, Token("NAME") as name, *after] if _is_d(
            top
        ) and _is_d(bottom):
            variable = [name]
        case _:
            return items
    if after is None or not variable or variable[0].kind != "NAME":
        return items
    return [Token("NAME", "d/d" + variable[0].text, items[0].at), *variable[1:], *after]


def _is_d(item: Item) -> bool:
    return item.text in ("partial", "d")


def _after_name(items: list[Item]) -> list[Item] | None:
    """What follows a name with its scripts and arguments, such as `L_P(w, b)`."""
    if not items or items[0].kind != "NAME":
        return None
    rest = items[1:]
    while rest and (rest[0].kind == "SCRIPT" or rest[0].text == "("):
        rest = rest[1:]
    return rest
