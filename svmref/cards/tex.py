"""Rewrites a formula so that a stock MathJax, such as Anki's, shows it and does nothing else."""

import re

_MISSING_MACROS = {
    "argmin": r"\operatorname*{arg\,min}",
    "argmax": r"\operatorname*{arg\,max}",
    "bm": r"\boldsymbol",
    "mathbbm": r"\mathbb",
    "mathds": r"\mathbb",
    "coloneqq": r"\mathrel{:=}",
    "lang": r"\langle",
    "rang": r"\rangle",
    **{name: rf"\operatorname{{{name}}}" for name in ("sign", "sgn", "tr", "diag", "rank")},
    **{letter: rf"{{\mathbb{{{letter}}}}}" for letter in "RNZQCE"},
}
# These make links, set styles or attributes, load code, or could spell out one that does.
_UNSAFE = re.compile(
    r"""\\(?:href|url|require|class|style|cssId|data|html[A-Z]\w*|mmlToken|setOptions
        |includegraphics|input|include|write|openin|read|csname|catcode
        |[gex]?def|let|(?:re)?new(?:command|environment|tagform)|DeclareMathOperator
        |DeclarePairedDelimiter\w*|definecolor|Newextarrow)(?![A-Za-z])
    | \\(?:unicode|bbox|enclose)\s*\[ | url\s*\( | javascript:""",
    re.VERBOSE,
)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|[{}&]", re.DOTALL)


def is_safe(tex: str) -> bool:
    return not _UNSAFE.search(tex)


def for_mathjax(tex: str) -> str:
    """One line of TeX that needs no macro beyond MathJax's own."""
    tex = re.sub(r"(?<![\\\d])%.*\n", "\n", tex)
    tex = re.sub(r"(?<!\\)%", r"\\%", tex)  # "$5%$" is meant as a percentage
    tex = re.sub(r"\\label\{[^{}]*\}", "", tex)  # MathJax refuses to meet a label twice
    tex = _TOKEN.sub(lambda token: _MISSING_MACROS.get(token[0][1:], token[0]), tex)
    tex = re.sub(r"\s+", " ", tex)
    bare = _outside_groups(tex)
    if "\\\\" in bare or "\\cr" in bare or "&" in bare:  # MathJax 3 has rows only in environments
        environment = "aligned" if "&" in bare else "gathered"
        return rf"\begin{{{environment}}}{{}}{tex}\end{{{environment}}}"
    return tex


def _outside_groups(tex: str) -> set[str]:
    depth, tokens = 0, set()
    for token in _TOKEN.findall(tex):
        depth += (token in ("{", "\\begin")) - (token in ("}", "\\end"))
        if depth == 0:
            tokens.add(token)
    return tokens
