"""Turns what a student's process says it printed into valid, bounded notebook outputs."""

import re
from typing import Any

from svmref.running import limits
from svmref.running.reading import encodable

Output = dict[str, Any]

_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")
_MOST_ITEMS = 120


def error_output(name: str, message: str) -> Output:
    lines = [f"{name}: {message}"]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": lines}


def stream_output(text: str, name: str = "stdout") -> Output:
    return {"output_type": "stream", "name": name, "text": text}


def as_plain_text(outputs: list[Output]) -> str:
    parts = []
    for output in outputs:
        if "traceback" in output:
            parts += output["traceback"]
        else:
            parts.append(output["text"] if "text" in output else output["data"]["text/plain"])
    return "\n".join(part.rstrip("\n") for part in parts)


class OutputBudget:
    """One notebook's allowance. Past it, outputs keep their kind and lose their bulk."""

    def __init__(self) -> None:
        self._left = limits.NOTEBOOK_OUTPUT_CHARACTERS

    def admit(self, claimed: object) -> list[Output]:
        outputs = []
        for item in claimed[:_MOST_ITEMS] if isinstance(claimed, list) else ():
            match item:
                case {"name": "stdout" | "stderr" as name, "text": str(text)}:
                    outputs.append(stream_output(self._text(text), name))
                case {"ename": str(name), "evalue": str(value), "traceback": list(lines)}:
                    shown = [self._text(line) for line in lines[-20:] if isinstance(line, str)]
                    error = error_output(self._text(name), self._text(value))
                    outputs.append(error | {"traceback": shown})
                case {"output_type": "display_data" | "execute_result" as kind, "data": dict(data)}:
                    outputs.append({"output_type": kind, "data": self._data(data), "metadata": {}})
        return outputs

    def _text(self, text: str) -> str:
        kept = text[: min(limits.CELL_OUTPUT_CHARACTERS, max(self._left, 80))]
        self._left -= len(kept)
        return encodable(kept)

    def _data(self, data: dict[str, Any]) -> dict[str, str]:
        kept = {"text/plain": self._text(str(data.get("text/plain", "")))}
        for media in ("image/png", "image/jpeg"):
            picture = data.get(media)
            if (
                isinstance(picture, str)
                and len(picture) <= self._left
                and _BASE64.fullmatch(picture)
            ):
                kept[media] = picture
                self._left -= len(picture)
        return kept
