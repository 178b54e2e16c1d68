"""Regenerates the files that are derived from the authored Markdown and committed beside it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from svmref import bundled
from svmref.errors import InputError
from svmref.textfiles import write_whole


@dataclass(frozen=True)
class Product:
    """One kind of generated file. A file that `owns` matches and `make` omits is left over."""

    make: Callable[[Path], Iterator[tuple[Path, bytes]]]
    owns: tuple[str, ...]


def _notebooks(root: Path) -> Iterator[tuple[Path, bytes]]:
    from svmref.chapters import CHAPTERS
    from svmref.grading.authoring import source_notebook
    from svmref.grading.release import as_bytes, student_version

    for file in sorted(root.glob("solutions/[0-9]*.md")):
        if file.stem not in CHAPTERS:
            raise InputError(f"svmref.chapters declares no chapter called {file.stem}.", file)
        source = source_notebook(file, CHAPTERS[file.stem])
        yield root / "solutions" / f"{file.stem}.ipynb", as_bytes(source)
        yield root / "exercises" / f"{file.stem}.ipynb", as_bytes(student_version(source))


PRODUCTS = (Product(_notebooks, owns=("solutions/[0-9]*.ipynb", "exercises/[0-9]*.ipynb")),)


def checkout() -> Path:
    root = bundled.folder("solutions").parent
    if not (root / "pyproject.toml").is_file():
        raise InputError(
            "this command is for authors: clone the repository and install it with "
            "`pip install -e .`. To get the notebooks, run `svmref start`."
        )
    return root


def stale_files(root: Path) -> dict[Path, bytes | None]:
    """Each generated file that is out of date, with what it should hold; None if left over."""
    wanted: dict[Path, bytes | None] = {}
    for product in PRODUCTS:
        wanted |= {path: None for pattern in product.owns for path in root.glob(pattern)}
        wanted |= product.make(root)
    return {
        path: content
        for path, content in sorted(wanted.items())
        if not path.is_file() or path.read_bytes() != content
    }


def build(root: Path) -> dict[Path, bytes | None]:
    """Bring every generated file up to date, or none if a source has an error."""
    changes = stale_files(root)
    for path, content in changes.items():
        if content is None:
            path.unlink()
        else:
            write_whole(path, content)
    return changes
