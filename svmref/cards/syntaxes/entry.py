"""What every syntax reports: where in the file a card's parts are."""

from dataclasses import dataclass

from svmref.cards.source import Stretch


@dataclass(frozen=True)
class Blank:
    marked: Stretch  # with its brackets or other marks
    answer: Stretch
    in_maths: bool = False


@dataclass(frozen=True)
class Entry:
    """A question with its answer, or a text with blanks."""

    start: int
    front: Stretch
    back: Stretch | None = None
    blanks: tuple[Blank, ...] = ()
    both_ways: bool = False
    spot_the_error: bool = False
    quoted: bool = False  # each line begins with ">"
    deck: tuple[str, ...] = ()
