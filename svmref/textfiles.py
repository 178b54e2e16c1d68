"""Reads text files as people really save them, and writes files whole or not at all."""

import codecs
import os
from contextlib import suppress
from pathlib import Path

from svmref.errors import InputError

MEGABYTE = 1_000_000

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, refused unread if it is larger than `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"the file is larger than the limit of {limit / MEGABYTE:g} MB.", path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", path) from error


def encoding_of(data: bytes) -> str:
    """The codec that decodes `data` and encodes it back unchanged, byte order mark included."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    for encoding in ("utf-8", "cp1252"):
        try:
            data.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return "latin-1"


def decode(data: bytes, name: Path | str) -> str:
    """Text with no byte order mark and with \\n for every line end."""
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"starts as {encoding} text but is damaged.", name) from error
    if "\0" in text:
        raise InputError("is not a text file; save it as UTF-8 text.", name)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = 20 * MEGABYTE) -> str:
    """The file's text, the same whichever encoding and line ends it was saved with."""
    return decode(read_bytes(path, limit), path)


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a killed process leaves no half of it."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}.", path) from error
    finally:
        with suppress(OSError):
            partial.unlink()
