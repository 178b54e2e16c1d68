"""The one way in which an outcome is shown: HTML for Jupyter and pages, text for terminals.

The HTML inherits the page's text colour and tints its background, so it suits any theme.
"""

import base64
import re
from collections.abc import Iterable
from html import escape

from svmref.checking.outcome import Exhibit, Outcome, State

BLUE, GREY = "0,114,178", "140,140,140"
_LOOKS = {
    State.NOT_ATTEMPTED: ("○", GREY),
    State.ERROR: ("!", "213,94,0"),
    State.WRONG: ("✗", "213,94,0"),
    State.PARTLY_RIGHT: ("◐", "230,159,0"),
    State.RIGHT: ("✓", "0,158,115"),
    State.NOT_JUDGED: ("?", BLUE),
}
_VERBATIM = (
    "background:none;color:inherit;padding:0;font-family:var(--jp-code-font-family,monospace)"
)


def headline(outcome: Outcome) -> str:
    unit = "point" if outcome.points == 1 else "points"
    marks = f"{round(outcome.score, 2):g} of {outcome.points:g} {unit}"
    return f"{_LOOKS[outcome.state][0]} {outcome.task}: {outcome.state.value} ({marks})"


def as_text(outcome: Outcome) -> str:
    return f"{headline(outcome)}\n{outcome.message}"


def as_html(outcome: Outcome, picture: bool = True, footnote: str = "") -> str:
    png = outcome.picture() if picture and outcome.picture else None
    colour = _LOOKS[outcome.state][1]
    return panel(headline(outcome), outcome.remarks, outcome.exhibits, png, colour, footnote)


def panel(
    title: str,
    remarks: Iterable[str] = (),
    exhibits: Iterable[Exhibit] = (),
    png: bytes | None = None,
    colour: str = BLUE,
    footnote: str = "",
) -> str:
    """A titled box of sentences, with the evidence and the picture side by side below them."""
    body = "".join(f'<div style="margin-top:.35em">{sentence_html(text)}</div>' for text in remarks)
    rows = "".join(map(_row, exhibits))
    below = f'<div style="max-width:100%;overflow-x:auto">{rows}</div>' if rows else ""
    if png:
        source = "data:image/png;base64," + base64.b64encode(png).decode()
        below += f'<img src="{source}" alt="A plot of these numbers" style="max-width:100%">'
    if below:
        layout = "display:flex;flex-wrap:wrap;gap:.5em 2em;align-items:flex-start;margin-top:.5em"
        body += f'<div style="{layout}">{below}</div>'
    if footnote:
        body += f'<div style="margin-top:.5em;opacity:.75">{sentence_html(footnote)}</div>'
    box = (
        f"border-left:4px solid rgb({colour});background:rgba({colour},.09);"
        "padding:.6em .9em;max-width:60em;line-height:1.45;border-radius:0 4px 4px 0"
    )
    return f'<div class="svmref-feedback" style="{box}"><b>{escape(title)}</b>{body}</div>'


def sentence_html(text: str) -> str:
    return re.sub(r"`([^`]+)`", rf'<code style="{_VERBATIM}">\1</code>', escape(text, quote=False))


def _row(exhibit: Exhibit) -> str:
    text = escape(exhibit.text, quote=False)
    if exhibit.maths:
        shown = rf'<div style="padding:.3em 0">\(\displaystyle {text}\)</div>'
    else:
        style = f"{_VERBATIM};margin:0;border:0;white-space:pre-wrap"
        shown = f'<pre style="{style}">{text}</pre>'
    label = (
        f'<div style="flex:0 0 7.5em;text-align:right;opacity:.75">{escape(exhibit.label)}</div>'
    )
    return f'<div style="display:flex;gap:1em;align-items:baseline">{label}{shown}</div>'
