"""Tells a student's own code from libraries, and watches whom one call of it calls."""

import linecache
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import FrameType

_LIBRARY_FOLDERS = (Path(__file__).parent.parent, Path(sysconfig.get_path("stdlib")))


@lru_cache(maxsize=4096)
def is_students(filename: str) -> bool:
    path = Path(filename)
    return not (
        filename.startswith("<frozen")
        or path.suffix in (".pyx", ".pxi")  # compiled libraries report their source's name
        or {"site-packages", "dist-packages"} & set(path.parts)
        or any(path.is_relative_to(folder) for folder in _LIBRARY_FOLDERS)
    )


@dataclass
class Calls:
    helpers: set[str] = field(default_factory=set)  # the student's own functions
    borrowed: bool = False


@contextmanager
def watch(off_limits: list[str]) -> Iterator[Calls]:
    """Record the student's functions that run, and any `off_limits` that do their work."""
    calls = Calls()
    prefixes = tuple(f"{name}." for name in off_limits)

    def note(frame: FrameType, event: str, _: object) -> None:
        if event != "call":
            return
        code = frame.f_code
        if is_students(code.co_filename):
            calls.helpers.add(code.co_qualname)
        elif f"{frame.f_globals.get('__name__')}.{code.co_qualname}.".startswith(prefixes):
            calls.borrowed = calls.borrowed or not _is_only_compared(frame)

    earlier = sys.getprofile()
    if earlier is None:  # a profiler that is already running keeps its place
        sys.setprofile(note)
    try:
        yield calls
    finally:
        if earlier is None:
            sys.setprofile(None)


def _is_only_compared(frame: FrameType | None) -> bool:
    """Whether the student's line merely asserts or prints the result, as a careful one would."""
    while frame is not None and not is_students(frame.f_code.co_filename):
        if frame.f_globals.get("__package__") == __package__:
            return False  # back in the checker, with no line of the student's on the way
        frame = frame.f_back
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno) if frame else ""
    return line.lstrip().startswith(("assert ", "print(", "np.testing."))
