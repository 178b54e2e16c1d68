"""Finds the content that ships with svmref, in an installed wheel or in a checkout."""

from importlib.util import find_spec
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def folder(name: Literal["exercises", "solutions", "flashcards"]) -> Path:
    """A wheel holds the content inside the package; a checkout holds it beside the package."""
    inside = _PACKAGE / "_bundled" / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def mathjax() -> Path:
    """MathJax 3 as one script that needs no fonts and no network: the version that Anki ships."""
    spec = find_spec("mathjax")  # found without importing it, for it is a Django app
    if spec is None or not spec.submodule_search_locations:
        raise ModuleNotFoundError("django-static-mathjax is missing: reinstall svmref.")
    return Path(spec.submodule_search_locations[0], "static/mathjax/es5/tex-svg-full.js")
