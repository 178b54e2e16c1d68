r"""Markdown to HTML that is safe to show, with maths between \( \) and \[ \] for MathJax.

HTML in notes is text, but for a few tags that are written out afresh with no attributes.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape, unescape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from svmref import mathtext
from svmref.cards import tex
from svmref.cards.card import Card, Notes
from svmref.cards.pictures import Picture, read_picture
from svmref.cards.source import front_matter_end
from svmref.errors import InputError
from svmref.mathtext.macros import expand


@dataclass(frozen=True)
class Pictures:
    """How to refer to a picture, and whom to tell about one that cannot be shown."""

    address: Callable[[Picture], str] = lambda picture: picture.data_uri
    warn: Callable[[str], None] = lambda problem: None


INLINE_PICTURES = Pictures()


def front_html(card: Card, pictures: Pictures = INLINE_PICTURES) -> str:
    heading = "<p><strong>Spot the error.</strong></p>\n" if card.kind == "error" else ""
    return heading + _Page(card.front, card, pictures).html()


def back_html(card: Card, pictures: Pictures = INLINE_PICTURES) -> str:
    return _Page(card.back, card, pictures).html()


def markdown_html(text: str) -> str:
    """Markdown that belongs to no file, and so has no pictures."""
    return _Page(text, None, INLINE_PICTURES).html()


def notes_html(notes: Notes) -> str:
    """The whole file, with an element whose id is `card.anchor` at the start of each card."""
    skipped = front_matter_end(notes.text)
    text = "\n" * notes.text.count("\n", 0, skipped) + notes.text[skipped:]
    anchors = {card.line: card.anchor for card in notes.cards}
    return _Page(text, notes, INLINE_PICTURES).html(anchors)


class _Page:
    def __init__(self, text: str, origin: Card | Notes | None, pictures: Pictures):
        self.text, self.origin, self.pictures = text, origin, pictures
        self.spans = [span for span in mathtext.find_spans(text) if span.kind != "code"]

    def html(self, anchors: dict[int, str] | None = None) -> str:
        tokens = _MARKDOWN.parse(mathtext.mask(self.text, self.spans))
        if anchors:
            tokens = self._with_anchors(tokens, anchors)
        html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {"page": self})
        return re.sub(
            r"<p>\s*</p>\n?", "", mathtext.restore(html, self.spans, lambda _: "")
        ).strip()

    def prose(self, masked: str) -> str:
        # MathJax looks for no delimiter across a tag, so it typesets only what we have vetted.
        inert = escape(masked, quote=False).replace("\\", "<span>\\</span>")
        return mathtext.restore(inert.replace("$$", "<span>$</span>$"), self.spans, self._maths)

    def verbatim(self, masked: str) -> str:
        return mathtext.restore(masked, self.spans, lambda span: self.text[span.start : span.end])

    def picture(self, address: str, description: str) -> str:
        if self.origin is None:
            return self.prose(description)
        try:
            picture = read_picture(address, self.origin.file, self.origin.root)
        except InputError as error:
            problem = f"the picture {address[:200]} is left out: {error.problem.rstrip('.')}."
            self.pictures.warn(problem)
            return f"<em>({self.prose(problem)})</em>"
        alt = escape(self.verbatim(description))
        return f'<img class="picture" src="{escape(self.pictures.address(picture))}" alt="{alt}">'

    def _maths(self, span: mathtext.Span) -> str:
        formula = tex.for_mathjax(expand(span.tex, self.origin.macros if self.origin else ()))
        if not formula:  # a comment, or only definitions
            return ""
        if not tex.is_safe(formula):
            return f"<code>{escape(span.tex)}</code>"
        formula = escape(formula, quote=False)
        return rf"\[{formula}\]" if span.display else rf"\({formula}\)"

    def _with_anchors(self, tokens: list[Token], anchors: dict[int, str]) -> list[Token]:
        """Put each anchor before the innermost block that holds its line."""
        covered = mathtext.cover(self.text, self.spans)
        lines, done = [1], 0  # the line of the file on which each masked line begins
        for end in re.finditer("\n", covered):
            lines.append(lines[-1] + self.text.count("\n", done, end.end()))
            done = end.end()
        lines.append(lines[-1] + 1)
        waiting, placed = sorted(anchors.items(), reverse=True), []
        for token in tokens:
            if token.map and token.type in ("paragraph_open", "heading_open", "table_open"):
                while waiting and waiting[-1][0] < lines[token.map[1]]:
                    placed.append(Token("tag", "", 0, content=_anchor(waiting.pop()[1])))
            placed.append(token)
        return placed + [Token("tag", "", 0, content=_anchor(name)) for _, name in waiting]


def _anchor(name: str) -> str:
    return f'<span id="{escape(name)}"></span>'


_HARMLESS = "b|i|u|s|em|strong|sub|sup|ins|del|mark|kbd|small|br"
_EXTRAS = re.compile(
    rf"""<(?P<tag>/?(?:{_HARMLESS}))\s*/?>
    | <img\s[^<>]*?\bsrc=(?P<quote>["'])(?P<src>[^<>]*?)(?P=quote)[^<>]*>
    | !\[\[(?P<embed>[^\]|\n]+)[^\]\n]*\]\]
    | \[\[(?:[^\]\[|\n]+\|)?(?P<wiki>[^\W\d][^\]\[\n,]*)\]\]""",
    re.VERBOSE | re.IGNORECASE,
)


def _extras(state: StateInline, silent: bool) -> bool:
    """Harmless tags, <img>, and Obsidian's ![[picture]] and [[link]]."""
    found = _EXTRAS.match(state.src, state.pos, state.posMax)
    if found is None or (found["wiki"] and state.src[state.pos - 1 : state.pos].isalnum()):
        return False
    tag = (found["tag"] or "").lower()
    needs_closing = tag.isalpha() and tag not in ("br", "mark")
    if needs_closing and f"</{tag}>" not in state.src[state.pos : state.pos + 5000].lower():
        return False  # as in "the <b> element"
    if not silent:
        if tag:
            state.push("tag", "", 0).content = f"<{tag}>"
        elif found["wiki"]:
            state.push("text", "", 0).content = found["wiki"]
        else:
            state.push("image", "img", 0).attrs = {"src": unescape(found["src"] or found["embed"])}
    state.pos = found.end()
    return True


def _render(
    _: Any, tokens: Sequence[Token], index: int, options: Any, env: dict[str, _Page]
) -> str:
    token, page = tokens[index], env["page"]
    match token.type:
        case "text":
            return page.prose(token.content)
        case "softbreak":
            return "<br>\n" if isinstance(page.origin, Card) and page.origin.keeps_lines else "\n"
        case "code_inline":
            return f"<code>{escape(page.verbatim(token.content))}</code>"
        case "fence" | "code_block":
            return f"<pre><code>{escape(page.verbatim(token.content))}</code></pre>\n"
        case "image":
            return page.picture(str(token.attrs["src"]), token.content)
        case "link_open":
            address = str(token.attrs["href"])
            if not re.match(r"https?://|mailto:", address, re.IGNORECASE):
                return "<a>"  # a file's neighbours are not there in Anki or on the review page
            return f'<a href="{escape(address)}" rel="noreferrer noopener" target="_blank">'
    return token.content


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_MARKDOWN.inline.ruler.before("link", "extras", _extras)
for _type in (
    "text",
    "softbreak",
    "code_inline",
    "fence",
    "code_block",
    "image",
    "link_open",
    "tag",
):
    _MARKDOWN.add_render_rule(_type, _render)
