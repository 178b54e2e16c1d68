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


def _card_pictures(root: Path) -> Iterator[tuple[Path, bytes]]:
    """Redrawn only when the scene changes, so that another matplotlib makes no difference."""
    from svmref.figures.card_pictures import PICTURES, is_current

    for name, draw in PICTURES.items():
        path = root / "flashcards" / "pictures" / name
        current = path.is_file() and is_current(name, path.read_bytes())
        yield path, path.read_bytes() if current else draw()


def _deck(root: Path) -> Iterator[tuple[Path, bytes]]:
    from svmref.cards.anki.exporting import generated_files
    from svmref.cards.auditing import require_true_roles

    if any(root.glob("flashcards/[0-9]*.md")):
        require_true_roles(root / "flashcards")
    yield from generated_files(root)


# In this order, for the deck is made from the pictures on disk.
PRODUCTS = (
    Product(_notebooks, owns=("solutions/[0-9]*.ipynb", "exercises/[0-9]*.ipynb")),
    Product(_card_pictures, owns=("flashcards/pictures/*.png",)),
    Product(_deck, owns=("flashcards/deck.tsv", "flashcards/changes.json")),
)


def checkout() -> Path:
    root = bundled.folder("solutions").parent
    if not (root / "pyproject.toml").is_file():
        raise InputError(
            "this command is for authors: clone the repository and install it with "
            "`pip install -e .`. To get the notebooks, run `svmref start`."
        )
    return root


def stale_files(root: Path) -> Iterator[tuple[Path, bytes | None]]:
    """Each generated file that is out of date, with what it should hold; None if left over."""
    for product in PRODUCTS:
        wanted: dict[Path, bytes | None] = {
            path: None for pattern in product.owns for path in root.glob(pattern)
        }
        wanted |= product.make(root)
        for path, content in sorted(wanted.items()):
            if not path.is_file() or path.read_bytes() != content:
                yield path, content


def build(root: Path) -> Iterator[tuple[Path, bytes | None]]:
    """Bring each stale file up to date as it is found, since a later product may read it."""
    for path, content in stale_files(root):
        if content is None:
            path.unlink()
        else:
            write_whole(path, content)
        yield path, content
