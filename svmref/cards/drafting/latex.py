"""Rewrites the commonest commands in LaTeX's prose, which a card would show as they are typed."""

import re

from svmref.mathtext import find_spans, mask, restore

_REWRITINGS = (
    (r"\\label\{[^{}]*\}|\\(?:noindent|(?:small|med|big)skip)\b|\\\\\s*$", ""),
    (r"\\(?:emph|textit)\{([^{}]*)\}", r"*\1*"),
    (r"\\textbf\{([^{}]*)\}", r"**\1**"),
    (r"\\(?:texttt|textsc|underline)\{([^{}]*)\}", r"\1"),
    (r"\\item\s*\[([^\[\]]+?):?\]", r"\\item \1:"),
    (r"(?<!\\)~", " "),
    (r"(?<!-)---(?!-)", "—"),
    (r"(?<!-)--(?!-)", "–"),
    (r"``([^`]*?)''", r"“\1”"),
)


def prose_as_markdown(line: str) -> str:
    spans = [span for span in find_spans(line, latex=True) if span.kind == "maths"]
    masked = mask(line, spans)
    for command, markdown in _REWRITINGS:
        masked = re.sub(command, markdown, masked)
    return restore(masked, spans, lambda span: line[span.start : span.end])
