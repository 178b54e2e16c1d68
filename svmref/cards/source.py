"""A notes file made ready for searching: maths, code, comments and front matter are covered."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from svmref.errors import InputError
from svmref.mathtext import FILLERS, Span, cover, find_spans

MATHS, COMMENT = FILLERS["maths"], FILLERS["comment"]

_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(?=(?![QAC]:)[\w\"-]+[ \t]*[:=])(?P<fields>.*?)\n\1[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_HEADING = re.compile(r"^(#{1,6})[ \t]+(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Stretch:
    start: int
    end: int


def front_matter_end(text: str) -> int:
    """The length of the YAML or TOML block that opens the file, or 0."""
    block = _FRONT_MATTER.match(text)
    return block.end() if block and not re.search(r"^[QAC]: ", block["fields"], re.M) else 0


class Source:
    """Search `covered` for markup, then take the same offsets from `text`."""

    def __init__(self, text: str, file: Path):
        self.text, self.file = text, file
        self.front_matter = text[: front_matter_end(text)]
        body = re.sub(r".", " ", self.front_matter) + text[len(self.front_matter) :]
        self.spans = find_spans(body)
        self.covered = cover(body, self.spans).replace("\N{NO-BREAK SPACE}", " ")
        self._span_starts = [span.start for span in self.spans]
        self._line_ends = [end.start() for end in re.finditer("\n", text)]

    def __getitem__(self, stretch: Stretch) -> str:
        return self.text[stretch.start : stretch.end]

    def line_of(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1

    def error(self, problem: str, offset: int) -> InputError:
        return InputError(problem, self.file, self.line_of(offset))

    def spans_in(self, stretch: Stretch) -> list[Span]:
        first, last = (bisect_left(self._span_starts, at) for at in (stretch.start, stretch.end))
        return self.spans[first:last]

    def search(self, pattern: re.Pattern[str], stretch: Stretch) -> Iterator[re.Match[str]]:
        return pattern.finditer(self.covered, stretch.start, stretch.end)

    def headings(self) -> Iterator[re.Match[str]]:
        """Group 1 is the hashes and group 2 the words."""
        return _HEADING.finditer(self.covered)

    def trimmed(self, start: int, end: int) -> Stretch:
        """Without the space and the comments at either end."""
        piece, padding = self.covered[start:end], f" \t\n{COMMENT}"
        start += len(piece) - len(piece.lstrip(padding))
        return Stretch(start, start + len(piece.strip(padding)))
