"""Reads the pictures that notes refer to, and nothing else on the disk."""

import base64
import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from svmref.errors import InputError
from svmref.textfiles import MEGABYTE, read_bytes

LARGEST_PICTURE = 10 * MEGABYTE

_SIGNATURES = {"png": b"\x89PNG", "jpeg": b"\xff\xd8\xff", "gif": b"GIF8", "webp": b"RIFF"}
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")


@dataclass(frozen=True)
class Picture:
    content: bytes
    format: str

    @property
    def flat_name(self) -> str:
        """Anki keeps all media in one folder, so the name comes from the content."""
        return f"svmref-{hashlib.sha256(self.content).hexdigest()[:16]}.{self.format}"

    @property
    def data_uri(self) -> str:
        media_type = "svg+xml" if self.format == "svg" else self.format
        return f"data:image/{media_type};base64,{base64.b64encode(self.content).decode()}"


def read_picture(address: str, file: Path, root: Path) -> Picture:
    """The picture at `address`, which is relative to the notes `file` or to their `root`."""
    if ":" in address or address.startswith("//"):
        raise InputError("pictures are read only from the notes' folder")
    name = unquote(address).replace("\\", "/")
    if not name.lower().endswith(_SUFFIXES) or "\0" in name:
        raise InputError("not a PNG, JPEG, GIF, WebP or SVG file")
    try:
        path = _locate(name, file, root.resolve())
        content = read_bytes(path, LARGEST_PICTURE)
    except (OSError, RuntimeError) as error:  # a name too long, or a loop of links
        raise InputError("no such file") from error
    for format, signature in _SIGNATURES.items():
        if content.startswith(signature):
            return Picture(content, format)
    if path.suffix.lower() == ".svg" and b"<svg" in content[:2000]:
        return Picture(content, "svg")  # inert, for it is only ever the source of an <img>
    raise InputError("the file is not a picture")


def forget_pictures() -> None:
    """Notes that are read again may come with new attachments."""
    _pictures_by_name.cache_clear()


def _locate(name: str, file: Path, root: Path) -> Path:
    beside = file.parent / name
    for path in (beside, root / name.removeprefix("@").lstrip("/")):
        if path.resolve().is_relative_to(root) and path.is_file():
            return path
    anywhere = _pictures_by_name(root).get(name)  # as Obsidian finds its attachments
    if anywhere and anywhere.resolve().is_relative_to(root) and anywhere.is_file():
        return anywhere
    inside = beside.resolve().is_relative_to(root)
    raise InputError("no such file" if inside else "it is outside the notes' folder")


@lru_cache(maxsize=8)
def _pictures_by_name(root: Path) -> dict[str, Path]:
    near = (path for depth in range(1, 4) for path in sorted(root.glob("*/" * depth + "*.*")))
    return {path.name: path for path in near if path.suffix.lower() in _SUFFIXES}
