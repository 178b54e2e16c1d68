"""Counts, lists, points and cells, written the same way in every message and report."""

from collections.abc import Sequence

_LISTED = 12


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """A list for a terminal: short, and free of the control codes that a name might hold."""
    shown = ("".join(c if c.isprintable() else "?" for c in name) for name in names[:_LISTED])
    more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return ", ".join(shown) + more


def points(value: float, places: int = 2) -> str:
    """2 and 2.5, never 2.0 or 2.4999999999."""
    return f"{round(value, places) + 0.0:.{places}f}".rstrip("0").rstrip(".")


def as_spreadsheet_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    runs = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if runs else cell
