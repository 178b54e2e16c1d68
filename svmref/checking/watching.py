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
    borrowed: set[str] = field(default_factory=set)  # full names, from the watched packages


@contextmanager
def watch(packages: tuple[str, ...]) -> Iterator[Calls]:
    """Record the student's functions that run, and those of `packages` that do their work."""
    calls = Calls()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event != "call":
            return
        code, module = frame.f_code, str(frame.f_globals.get("__name__"))
        if is_students(code.co_filename):
            calls.helpers.add(code.co_qualname)
        elif module.startswith(packages) and not _is_only_compared(frame):
            calls.borrowed.add(f"{module}.{code.co_qualname}")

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
        frame = frame.f_back
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno) if frame else ""
    return line.lstrip().startswith(("assert ", "print(", "np.testing."))
